// Which of a snapshot's events become sounds, and that each does so once.
#include "tests/connectors/openarena/mock.h"

#include <stdio.h>

#define STEP 1
#define SHOT 23
#define ITEM_BACK 40
#define TELEPORT_IN 42
#define GLOBAL_SOUND 46
#define PAIN 56
#define AGAIN 0x100

#define ASSERT_TICK_SOUNDS(mock, sounds) ck_assert_str_eq(names_of(mock_tick(mock)), sounds)

static const char *names_of(const bot_observation *seen)
{
    static char text[256];
    size_t used = 0;
    *text = '\0';
    for (size_t i = 0; i < seen->sound_count && used < sizeof text; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", i ? " " : "",
                                 bot_sound_name(seen->sounds[i].kind));
    }
    return text;
}

static struct mock *mock;
static struct oa_entity *rival;

static void join_beside_rival(void)
{
    mock = mock_create();
    rival = &mock->entities[MOCK_RIVAL_SLOT];
    *rival = (struct oa_entity){.type = OA_TYPE_PLAYER, .motion.base = {60, 70, 24}, .weapon = 5};
    mock_join(mock);
}

static bool is_rivals(const bot_sound *sound)
{
    return bot_id_equal(sound->source, mock->seen.scores[1].id);
}

FSM_TEST(a_players_event_sounds_once_and_again_when_it_repeats)
{
    join_beside_rival();
    rival->event = SHOT;
    ASSERT_TICK_SOUNDS(mock, "shot");
    ck_assert(is_rivals(mock->seen.sounds) && mock->seen.sounds->weapon == 5);
    ASSERT_VEC(mock->seen.sounds->position, 60, 70, 24);
    ASSERT_TICK_SOUNDS(mock, "");
    rival->event = SHOT | AGAIN;
    ASSERT_TICK_SOUNDS(mock, "shot");
}

FSM_TEST(an_event_that_a_player_brings_into_the_snapshot_is_silent)
{
    join_beside_rival();
    rival->type = 0;
    mock_tick(mock);
    rival->type = OA_TYPE_PLAYER;
    rival->event = PAIN;
    ASSERT_TICK_SOUNDS(mock, "");
    ASSERT_TICK_SOUNDS(mock, "");
}

FSM_TEST(so_is_one_from_some_time_in_a_long_silence_of_the_server)
{
    join_beside_rival();
    mock->time += 2000;
    rival->event = PAIN;
    ASSERT_TICK_SOUNDS(mock, "");
}

FSM_TEST(an_event_entity_sounds_once_even_if_it_drops_out_of_a_snapshot)
{
    join_beside_rival();
    struct oa_entity step = {.type = OA_TYPE_EVENT + STEP,
                             .flags = OA_ENTITY_PLAYERS_EVENT,
                             .other = MOCK_RIVAL_SLOT,
                             .event = STEP};
    mock->entities[100] = step;
    ASSERT_TICK_SOUNDS(mock, "step");
    ck_assert(is_rivals(mock->seen.sounds));
    mock->entities[100].type = 0;
    ASSERT_TICK_SOUNDS(mock, "");
    mock->entities[100] = step;
    ASSERT_TICK_SOUNDS(mock, "");
    mock->time += 2000; // Its number has been used anew.
    ASSERT_TICK_SOUNDS(mock, "step");
}

FSM_TEST(pain_does_not_tell_health)
{
    join_beside_rival();
    rival->event = PAIN;
    rival->parameter = 3;
    ASSERT_TICK_SOUNDS(mock, "pain");
    ck_assert(!mock->seen.sounds->weapon && !*mock->seen.sounds->name);
}

FSM_TEST(a_pickup_has_the_items_name_and_its_return_has_none)
{
    join_beside_rival();
    rival->event = OA_EVENT_PICKUP;
    rival->parameter = 2;
    ASSERT_TICK_SOUNDS(mock, "pickup");
    ck_assert_str_eq(mock->seen.sounds->name, "item_armor_combat");
    mock->entities[MOCK_ARMOUR] = mock->baselines[MOCK_ARMOUR];
    mock->entities[MOCK_ARMOUR].event = ITEM_BACK;
    ASSERT_TICK_SOUNDS(mock, "item_back");
    ck_assert(!*mock->seen.sounds->name && !mock->seen.sounds->source.index);
    ASSERT_TICK_SOUNDS(mock, "");
}

FSM_TEST(of_the_sounds_played_to_all_only_a_powerups_is_told)
{
    join_beside_rival();
    mock_tell(mock, "cs 289 \"sound/items/poweruprespawn.wav\"");
    mock->entities[100] =
        (struct oa_entity){.type = OA_TYPE_EVENT + GLOBAL_SOUND, .parameter = 255};
    mock->entities[101] = (struct oa_entity){
        .type = OA_TYPE_EVENT + GLOBAL_SOUND, .parameter = 1, .motion.base = {9, 9, 9}};
    ASSERT_TICK_SOUNDS(mock, "item_back");
    ck_assert(mock->seen.sounds->is_everywhere);
    ASSERT_VEC(mock->seen.sounds->position, 0, 0, 0);
}

FSM_TEST(a_bot_that_falls_behind_keeps_the_sounds_of_the_ticks_that_it_skips)
{
    join_beside_rival();
    rival->event = STEP;
    mock_send_snapshot(mock);
    rival->event = SHOT;
    ASSERT_TICK_SOUNDS(mock, "step shot");
}

FSM_TEST(a_new_round_has_its_arrivals_and_nothing_of_the_old_one)
{
    join_beside_rival();
    rival->event = STEP;
    mock_send_snapshot(mock);
    rival->event = SHOT;
    mock->flags ^= OA_SNAPSHOT_ROUND;
    mock->entities[100] =
        (struct oa_entity){.type = OA_TYPE_EVENT + TELEPORT_IN, .player = MOCK_RIVAL_SLOT};
    ASSERT_TICK_SOUNDS(mock, "arrival");
    ck_assert(is_rivals(mock->seen.sounds));
}

FSM_TEST(a_spectator_hears_nothing)
{
    join_beside_rival();
    mock->player.body_flags = OA_BODY_FOLLOWING;
    rival->event = SHOT;
    ASSERT_TICK_SOUNDS(mock, "");
}

FSM_TEST(a_tick_has_256_sounds_at_most)
{
    join_beside_rival();
    for (int32_t number = 100; number < 400; number++) {
        mock->entities[number].type = OA_TYPE_EVENT + TELEPORT_IN;
        if (number % 10 == 9) {
            mock_send_snapshot(mock);
            memset(&mock->entities[number - 9], 0, 10 * sizeof *mock->entities);
        }
    }
    ck_assert_uint_eq(mock_tick(mock)->sound_count, 256);
}
