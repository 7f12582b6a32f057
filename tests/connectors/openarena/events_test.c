// What a bot is told has happened to it.
#include "tests/connectors/openarena/mock.h"
#include "tests/support/text.h"

#define ASSERT_TICK_TELLS(mock, events)              \
    do {                                             \
        mock_tick(mock);                             \
        ck_assert_str_eq(mock_events(mock), events); \
    } while (0)

static void add_own_event(struct mock *mock, int32_t event, int32_t parameter)
{
    struct oa_player *player = &mock->player;
    player->events[player->event_count & 1] = event;
    player->event_parameters[player->event_count & 1] = parameter;
    player->event_count = (player->event_count + 1) & 0xffff;
}

static void add_obituary(struct mock *mock, int32_t killer, int32_t victim)
{
    mock->entities[100] =
        (struct oa_entity){.type = OA_TYPE_OBITUARY, .other = victim, .other2 = killer};
}

static struct mock *join_beside_armour(void)
{
    struct mock *mock = mock_create();
    mock->entities[MOCK_ARMOUR] = mock->baselines[MOCK_ARMOUR];
    mock->player.event_count = 0xffff;
    mock_join(mock)->entities[MOCK_ARMOUR].type = 0;
    return mock;
}

FSM_TEST(the_first_spawn_is_told_once)
{
    struct mock *mock = mock_join(mock_create());
    ck_assert_str_eq(mock_events(mock), "spawned::0");
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(a_pickup_names_the_item_that_vanished)
{
    struct mock *mock = join_beside_armour();
    add_own_event(mock, OA_EVENT_PICKUP, 2);
    ASSERT_TICK_TELLS(mock, "picked_up:item_armor_combat:50");
    ck_assert(bot_id_equal(mock->seen.events[0].other, mock->seen.level->items[0].id));
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(an_item_that_another_takes_is_no_pickup)
{
    struct mock *mock = join_beside_armour();
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(a_pickup_crowded_out_by_other_events_is_still_told)
{
    struct mock *mock = join_beside_armour();
    add_own_event(mock, OA_EVENT_PICKUP, 2);
    add_own_event(mock, 1, 0);
    add_own_event(mock, 1, 0);
    ASSERT_TICK_TELLS(mock, "picked_up:item_armor_combat:50");
}

FSM_TEST(an_item_taken_as_it_respawns_is_known_by_its_place)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.outside_event = 0x100 | OA_EVENT_PICKUP;
    mock->player.outside_parameter = 28;
    ASSERT_TICK_TELLS(mock, "picked_up:item_quad:30");
    ck_assert(bot_id_equal(mock->seen.events[0].other, mock->seen.level->items[1].id));
}

FSM_TEST(surplus_health_wearing_off_is_not_damage)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.stats[OA_STAT_HEALTH]--;
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(damage_counts_health_and_armour_and_names_the_attacker)
{
    struct mock *mock = mock_create();
    mock->player.stats[OA_STAT_ARMOUR] = 50;
    mock_join(mock)->player.stats[OA_STAT_ARMOUR] -= 20;
    mock->player.stats[OA_STAT_HEALTH] -= 10;
    mock->player.tallies[OA_TALLY_ATTACKER] = MOCK_RIVAL_SLOT;
    mock->player.damage_yaw = 64; // the shot went along +y, and level
    ASSERT_TICK_TELLS(mock, "damaged:Rival:30");
    ck_assert_float_le(bot_distance(mock->seen.events->direction, (bot_vec){0, -1, 0}), 0.001);
}

FSM_TEST(a_kill_is_told_once_although_its_obituary_lingers)
{
    struct mock *mock = mock_join(mock_create());
    add_obituary(mock, MOCK_OWN_SLOT, MOCK_RIVAL_SLOT);
    ASSERT_TICK_TELLS(mock, "killed:Rival:0");
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(a_death_at_the_worlds_hands_is_told_once_and_names_no_killer)
{
    struct mock *mock = mock_join(mock_create());
    add_obituary(mock, OA_ENTITY_WORLD, MOCK_RIVAL_SLOT);
    ASSERT_TICK_TELLS(mock, "other_died:Rival:0");
    ck_assert(!mock->seen.events->by.index && !*mock->seen.events->text);
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(a_hit_is_told_when_the_counter_rises_within_a_round)
{
    struct mock *mock = mock_create();
    mock->player.tallies[OA_TALLY_HITS] = INT16_MAX;
    mock_join(mock)->player.tallies[OA_TALLY_HITS] = INT16_MIN;
    ASSERT_TICK_TELLS(mock, "hit:Rival:0");
    mock->player.tallies[OA_TALLY_HITS] = -100;
    mock->flags ^= OA_SNAPSHOT_ROUND;
    ASSERT_TICK_TELLS(mock, "spawned::0");
    mock->player.tallies[OA_TALLY_HITS]--;
    ASSERT_TICK_TELLS(mock, "");
}

FSM_TEST(a_move_that_the_server_has_yet_to_carry_out_is_no_bump)
{
    struct mock *mock = mock_join(mock_create());
    int32_t idle = mock_act(mock, (bot_command){0})->time;
    mock->player.move_time = idle - 50;
    mock_tick(mock);
    int32_t running = mock_act(mock, (bot_command){.move.y = 1})->time;
    mock->player.move_time = idle;
    ASSERT_TICK_TELLS(mock, "");
    mock->player.move_time = running; // And still it stands.
    ASSERT_TICK_TELLS(mock, "bumped::0");
    ASSERT_VEC(mock->seen.events->direction, 0, 1, 0);
}

FSM_TEST(a_bot_that_falls_behind_skips_ticks_and_keeps_their_events)
{
    struct mock *mock = mock_join(mock_create());
    fsm_time before = mock->seen.time;
    mock->player.stats[OA_STAT_HEALTH] = -40;
    mock->player.tallies[OA_TALLY_ATTACKER] = MOCK_RIVAL_SLOT;
    add_obituary(mock, MOCK_RIVAL_SLOT, MOCK_OWN_SLOT);
    mock_send_snapshot(mock);
    mock->player.stats[OA_STAT_HEALTH] = 125;
    ASSERT_TICK_TELLS(mock, "damaged:Rival:125 died:Rival:0 spawned::0");
    ck_assert_int_eq(mock->seen.time, before + FSM_MS(100));
}

FSM_TEST(a_death_whose_snapshots_were_all_lost_is_still_told)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.tallies[OA_TALLY_DEATHS]++;
    mock->player.tallies[OA_TALLY_SPAWNS]++;
    ASSERT_TICK_TELLS(mock, "died::0 spawned::0");
}

FSM_TEST(chat_of_every_kind_has_a_speaker_and_a_text)
{
    struct mock *mock = mock_join(mock_create());
    mock_tell(mock, "chat \"^1Ri^2val^7\x19: ^2note: this\"");
    mock_tell(mock, "chat \"\x19[Rival^7\x19]\x19: ^6psst\"");
    mock_tell(mock, "tchat \"\x19(Rival^7\x19) (Yard)\x19: ^5here\"");
    mock_tell(mock, "chat \"console: \x1b[2J\"");
    ASSERT_TICK_TELLS(mock, "chat:Rival:0 chat:Rival:0 chat:Rival:0 chat:console:0");
    const bot_event *events = mock->seen.events;
    ck_assert_str_eq(events[0].text, "note: this");
    ck_assert_str_eq(events[2].text, "here");
    ck_assert_str_eq(events[3].text, "?[2J");
    ck_assert(bot_id_equal(events[1].other, mock->seen.scores[1].id) && !events[3].other.index);
}

FSM_TEST(a_bot_hears_its_namesake_but_not_itself)
{
    struct mock *mock = mock_join(mock_create());
    mock_act(mock, (bot_command){.say = "mine"});
    mock_tell(mock, "cs 549 \"n\\Botwright\\t\\0\"");
    mock_tell(mock, "chat \"Botwright^7\x19: ^2mine\"");
    mock_tell(mock, "chat \"Botwright^7\x19: ^2theirs\"");
    ASSERT_TICK_TELLS(mock, "chat:Botwright:0");
    ck_assert_str_eq(mock->seen.events[0].text, "theirs");
}

FSM_TEST(a_tick_has_256_events_at_most)
{
    struct mock *mock = mock_join(mock_create());
    for (int line = 1; line <= 257; line++) {
        mock_tell(mock, text_format("chat \"console: %d\"", line));
        if (line % 32 == 0) {
            mock_send_snapshot(mock);
        }
    }
    const bot_observation *seen = mock_tick(mock);
    ck_assert_uint_eq(seen->event_count, 256);
    ck_assert_str_eq(seen->events[255].text, "256");
}
