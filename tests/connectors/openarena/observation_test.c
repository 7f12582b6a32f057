// What a bot is shown of the level and of a snapshot.
#include "tests/connectors/openarena/mock.h"

#include <stdlib.h>

static struct oa_entity *show_rival(struct mock *mock)
{
    mock->entities[MOCK_RIVAL_SLOT] =
        (struct oa_entity){.type = OA_TYPE_PLAYER,
                           .motion = {.base = {60, 70, 24}, .delta = {0, 320, 0}},
                           .weapon = 5};
    return &mock->entities[MOCK_RIVAL_SLOT];
}

FSM_TEST(the_bot_sees_itself_with_pitch_positive_upwards)
{
    struct mock *mock = mock_create();
    mock->player.pitch = -30;
    mock->player.yaw = 270;
    const bot_self *self = &mock_join(mock)->seen.self;
    ck_assert(self->alive && self->on_ground && !self->in_water && self->health == 125);
    ck_assert(self->facing.pitch == 30 && self->facing.yaw == -90);
    ASSERT_VEC(self->eye, 0, 0, 50);
    ck_assert(self->has_weapon[2] && !self->has_weapon[3] && self->ammo[1] == -1);
}

FSM_TEST(the_level_has_walls_ways_and_weapons)
{
    const bot_observation *seen = &mock_join(mock_create())->seen;
    const bot_level *level = seen->level;
    ck_assert_str_eq(level->name, "room");
    ck_assert(seen->features & BOT_FEATURE_ROUTES && !(seen->features & BOT_FEATURE_TEAMS));
    ck_assert_uint_eq(level->locate(level->user, level->items[0].position), 1);
    ASSERT_NEAR(level->trace(level->user, seen->self.eye, (bot_vec){200, 0, 50}), 0.5F);
    ck_assert_str_eq(level->weapons[5].name, "rocketlauncher");
}

FSM_TEST(a_map_without_an_area_file_has_no_routes)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\bare";
    const bot_observation *seen = &mock_join(mock)->seen;
    ck_assert(!(seen->features & BOT_FEATURE_ROUTES));
    ck_assert_uint_eq(seen->level->locate(seen->level->user, seen->self.position), 0);
}

FSM_TEST(an_area_file_made_for_another_version_of_its_map_is_refused)
{
    struct mock *mock = mock_create();
    struct oa_file bsp = map_bsp_with("{ classname light }");
    map_pack("pak2.pk3", "maps/room.bsp", bsp.bytes, bsp.size);
    free(bsp.bytes);
    ASSERT_FAILS(mock_admit(mock), mock->error, BOT_ERROR_FORMAT,
                 "maps/room.aas in pak1.pk3: it was made for another version of the map than "
                 "maps/room.bsp in pak2.pk3");
}

FSM_TEST(a_map_sets_whole_seconds_of_respawn_time_and_no_amount_of_armour)
{
    const bot_item *armour = &mock_join(mock_create())->seen.level->items[0];
    ck_assert(armour->kind == BOT_ITEM_ARMOUR && armour->amount == 50 && armour->limit == 200);
    ck_assert_int_eq(armour->respawn, FSM_SECONDS(7));
    ASSERT_VEC(armour->position, -50, 0, 24);
}

FSM_TEST(the_powerups_of_this_kind_of_match_are_known_before_they_appear)
{
    struct mock *mock = mock_join(mock_create());
    const bot_level *level = mock->seen.level;
    ck_assert_uint_eq(level->item_count, 2);
    ASSERT_VEC(level->items[1].position, 50, -20.5F, 24);
    mock->entities[99] =
        (struct oa_entity){.type = OA_TYPE_ITEM, .model = 28, .motion.base = {50, -20, 15}};
    ck_assert(bot_id_equal(mock_tick(mock)->items[0].id, level->items[1].id));
}

FSM_TEST(powerups_are_due_from_the_start_of_the_round_however_late_the_bot_came)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_START] = "1000";
    mock->time = 41000;
    const bot_item *items = mock_join(mock)->seen.level->items, *quad = &items[1];
    fsm_time age = FSM_MS(mock->time - 1000) - mock->seen.time;
    ck_assert(quad->first_from == 0 && quad->first_until == FSM_MS(60250) - age);
    ck_assert_int_eq(items[0].first_until, 0);

    mock->time = 200000;
    mock_tell(mock, "cs 21 \"199650\"");
    mock->flags ^= OA_SNAPSHOT_ROUND;
    mock_tick(mock);
    ck_assert_int_eq(quad->first_from, mock->seen.time + FSM_MS(29600));
}

FSM_TEST(a_dropped_item_keeps_its_id_out_of_sight_and_its_successor_gets_another)
{
    struct mock *mock = mock_join(mock_create());
    struct oa_entity dropped = {
        .type = OA_TYPE_ITEM, .model = 9, .dropped = 1, .motion.base.x = 900};
    mock->entities[80] = dropped;
    bot_item first = mock_tick(mock)->items[0];
    ck_assert(first.kind == BOT_ITEM_WEAPON && first.weapon == 3 && first.respawn == 0);
    for (int moved = 0; moved <= 1; moved++) {
        mock->entities[80].type = 0;
        mock_tick(mock);
        mock->entities[80] = dropped;
        mock->entities[80].motion.base.y = (float)(300 * moved);
        ck_assert(bot_id_equal(mock_tick(mock)->items[0].id, first.id) == !moved);
    }
}

FSM_TEST(a_player_has_a_name_without_colours)
{
    struct mock *mock = mock_join(mock_create());
    show_rival(mock)->flags = OA_ENTITY_FIRING;
    const bot_player *rival = mock_tick(mock)->players;
    ck_assert_str_eq(rival->name, "Rival");
    ASSERT_VEC(rival->velocity, 0, 320, 0);
    ck_assert(rival->firing && rival->weapon == 5);
}

FSM_TEST(corpses_and_invisible_players_are_not_shown)
{
    struct mock *mock = mock_join(mock_create());
    mock->entities[OA_PLAYER_NUMBERS] = *show_rival(mock);
    show_rival(mock)->flags = OA_ENTITY_DEAD;
    ck_assert_uint_eq(mock_tick(mock)->player_count, 0);
    show_rival(mock)->powerups = 1 << OA_POWERUP_INVISIBILITY;
    ck_assert_uint_eq(mock_tick(mock)->player_count, 0);
}

FSM_TEST(a_newcomer_in_an_old_slot_is_another_player)
{
    struct mock *mock = mock_join(mock_create());
    show_rival(mock);
    bot_id old = mock_tick(mock)->players[0].id;
    mock_tell(mock, "cs 549 \"n\\Renamed\\t\\0\"\n");
    ck_assert(bot_id_equal(mock_tick(mock)->players[0].id, old));
    mock_tell(mock, "cs 549 \"\"\n");
    mock_tell(mock, "cs 549 \"n\\Newcomer\\t\\0\"\n");
    ck_assert(!bot_id_equal(mock_tick(mock)->players[0].id, old));
}

FSM_TEST(a_grenade_is_where_it_has_fallen_to_by_now)
{
    struct mock *mock = mock_join(mock_create());
    mock->entities[90] = (struct oa_entity){
        .type = OA_TYPE_MISSILE,
        .weapon = 4,
        .other = MOCK_OWN_SLOT,
        .motion = {OA_MOTION_FALLING, mock->time + 50 - 500, 0, {0, 0, 200}, {700, 0, 0}}};
    const bot_projectile *grenade = mock_tick(mock)->projectiles;
    ASSERT_VEC(grenade->position, 350, 0, 100);
    ASSERT_VEC(grenade->velocity, 700, 0, -400);
    ck_assert(bot_id_equal(grenade->owner, mock->seen.self.id));
}

static struct mock *flag_game(void)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\room\\g_gametype\\4";
    mock->configs[OA_CONFIG_PLAYERS + MOCK_OWN_SLOT] = "n\\Botwright\\t\\2";
    mock->baselines[71] =
        (struct oa_entity){.type = OA_TYPE_ITEM, .model = 34, .motion.base = {1, 2, 15}};
    mock->baselines[72] =
        (struct oa_entity){.type = OA_TYPE_ITEM, .model = 35, .motion.base = {150, 2, 15}};
    return mock_join(mock);
}

FSM_TEST(a_flag_is_located_at_home_on_its_carrier_and_where_it_fell)
{
    struct mock *mock = flag_game();
    ck_assert(mock->seen.flags[0].team == BOT_TEAM_RED && mock->seen.flags[0].located);
    ASSERT_VEC(mock->seen.flags[0].base, 1, 2, 24);
    mock_tell(mock, "cs 23 \"10\"");
    ck_assert(!mock_tick(mock)->flags[0].located && mock->seen.flags[0].state == BOT_FLAG_CARRIED);
    show_rival(mock)->powerups = 1 << OA_POWERUP_RED_FLAG;
    mock_tick(mock);
    ck_assert(bot_id_equal(mock->seen.flags[0].carrier, mock->seen.players[0].id));
    mock_tell(mock, "cs 23 \"20\"");
    mock->entities[80] = (struct oa_entity){
        .type = OA_TYPE_ITEM, .model = 34, .dropped = 1, .motion.base = {7, 8, 15}};
    ASSERT_VEC(mock_tick(mock)->flags[0].position, 7, 8, 24);
    ck_assert_uint_eq(mock->seen.item_count, 0);
}

FSM_TEST(a_team_match_is_judged_by_the_teams_scores)
{
    struct mock *mock = flag_game();
    mock_tell(mock, "cs 6 \"1\"");
    mock_tell(mock, "cs 7 \"3\"");
    ck_assert_int_eq(mock_tick(mock)->result, BOT_RESULT_UNFINISHED);
    mock_tell(mock, "cs 22 \"1\"");
    ck_assert_int_eq(mock_tick(mock)->result, BOT_RESULT_WON);
    ck_assert_int_eq(mock->seen.team_scores[BOT_TEAM_RED], 1);
}

FSM_TEST(a_deathmatch_is_judged_by_the_two_best_scores_and_the_server_plays_on)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.body = OA_BODY_INTERMISSION;
    mock->player.tallies[OA_TALLY_SCORE] = 4;
    mock_tell(mock, "cs 6 \"5\"");
    mock_tell(mock, "cs 7 \"4\"");
    ck_assert_int_eq(mock_tick(mock)->result, BOT_RESULT_LOST);
    mock->player.tallies[OA_TALLY_SCORE] = 5;
    ck_assert_int_eq(mock_tick(mock)->result, BOT_RESULT_WON);
    mock_tell(mock, "cs 7 \"5\"");
    ck_assert_int_eq(mock_tick(mock)->result, BOT_RESULT_DRAW);
    ck_assert(!mock->seen.over);
}

FSM_TEST(the_scoreboard_lists_everyone)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.tallies[OA_TALLY_SCORE] = -1;
    mock_tell(mock,
              "scores 2 0 0 0  2 0 0 0 0 0 0 0 0 0 0 0 0 0 0  5 12 1 1 1 1 1 1 1 1 1 1 1 1 1");
    ck_assert_uint_eq(mock_tick(mock)->score_count, 2);
    ck_assert(mock->seen.scores[0].score == -1 && mock->seen.scores[1].score == 12);
}

FSM_TEST(a_restart_begins_a_round_and_brings_a_new_server_id)
{
    struct mock *mock = mock_join(mock_create());
    uint32_t round = mock->seen.round;
    mock_tell(mock, "cs 1 \"\\sv_serverid\\78\"");
    mock->flags ^= OA_SNAPSHOT_ROUND;
    ck_assert_uint_ne(mock_tick(mock)->round, round);
    ck_assert_str_eq(mock_events(mock), "spawned::0");
    mock_act(mock, (bot_command){0});
    ck_assert_uint_eq(mock->server_id, 78);
}

FSM_TEST(time_runs_on_across_a_change_of_map)
{
    struct mock *mock = mock_join(mock_create());
    bot_observation before = *mock_tick(mock);
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\bare";
    mock->time = 0;
    mock_send_gamestate(mock);
    ck_assert_str_eq(mock_tick(mock)->level->name, "bare");
    ck_assert(mock->seen.round != before.round && mock->seen.time == before.time + FSM_MS(50));
    ck_assert_int_eq(mock_act(mock, (bot_command){0})->time, 50);
}

FSM_TEST(snapshots_from_outside_the_game_are_passed_over)
{
    struct mock *mock = mock_join(mock_create());
    mock_send_snapshot(mock);
    mock->flags = OA_SNAPSHOT_INACTIVE;
    mock->player.stats[OA_STAT_HEALTH] = 0;
    ck_assert(mock_tick(mock)->self.alive);
}

FSM_TEST(the_old_level_outlasts_a_failure_that_follows_a_change_of_map)
{
    struct mock *mock = mock_join(mock_create());
    const bot_level *old = mock->seen.level;
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\bare";
    mock_send_gamestate(mock);
    mock_send_snapshot(mock);
    mock_tell(mock, "disconnect");
    mock_send_snapshot(mock);
    ck_assert_int_eq(mock_sense(mock), BOT_ERROR_CLOSED);
    ck_assert_str_eq(old->name, "room");
}
