// What a gravity other than the usual does to the level.
#include "tests/connectors/openarena/mock.h"

/// A pad about (-118, 132, 8), aimed at a point 100 further west and 100 higher.
static struct mock *pad_game(float aimed_for)
{
    struct mock *mock = mock_create();
    map_install_room_with("{ classname trigger_push model *3 target apex }"
                          "{ targetname apex origin \"-218 132 108\" }");
    mock->baselines[80] = (struct oa_entity){
        .type = OA_TYPE_JUMP_PAD, .model = MAP_SLAB, .lift = sqrtf(2 * aimed_for * 100)};
    return mock;
}

/// Where the pad's throw ends, or 0 if it has no link.
static float landing(const bot_observation *seen)
{
    for (size_t i = 0; i < seen->level->link_count; i++) {
        if (seen->level->links[i].kind == BOT_LINK_JUMP_PAD) {
            return seen->level->links[i].end.x;
        }
    }
    return 0;
}

FSM_TEST(a_change_of_gravity_begins_a_round_but_no_new_life)
{
    struct mock *mock = mock_join(mock_create());
    bot_observation before = *mock_tick(mock);
    ck_assert(before.level->gravity == 800);
    mock->player.gravity = 200;
    ck_assert(mock_tick(mock)->level->gravity == 200 && mock->seen.round != before.round);
    ck_assert(mock->seen.event_count == 0 && mock->seen.time == before.time + FSM_MS(50));
    before = mock->seen;
    ck_assert_uint_eq(mock_tick(mock)->round, before.round);
}

FSM_TEST(a_spectator_and_a_body_that_has_not_moved_yet_are_told_nothing_of_gravity)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.gravity = mock->player.run_speed = 0;
    ck_assert(mock_tick(mock)->level->gravity == 800);
    mock->player.body = OA_BODY_SPECTATOR;
    mock->player.run_speed = 400;
    ck_assert(mock_tick(mock)->level->gravity == 800);
}

FSM_TEST(a_pad_throws_further_under_less_gravity_until_a_restart_aims_it_anew)
{
    struct mock *mock = mock_join(pad_game(800));
    float usual = landing(&mock->seen);
    ck_assert_float_eq_tol(usual, -350, 30);
    mock->player.gravity = 400;
    ck_assert_float_lt(landing(mock_tick(mock)), usual - 150);
    mock->flags ^= OA_SNAPSHOT_ROUND;
    ck_assert_float_eq_tol(landing(mock_tick(mock)), usual, 10);
}

FSM_TEST(a_latecomer_learns_from_the_pads_what_they_were_aimed_for)
{
    struct mock *mock = pad_game(1600);
    ck_assert_float_eq_tol(landing(&mock_join(mock)->seen), -550, 30);
}
