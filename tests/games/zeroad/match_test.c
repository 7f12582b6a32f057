// Scenarios, opponents and results in the real game.
#include "tests/support/scratch.h"
#include "tests/support/zeroad.h"

struct outcome {
    fsm_time time;
    int promotions;
};

/// The bot gives no orders. No id may appear that was not there at first, and none go unannounced.
static struct outcome watch_fight(const char *url, bot_team team, uint64_t seed)
{
    const char *log = scratch_path("log");
    struct general us = general_join(
        url, (bot_join_options){.team = team, .game = {.seed = seed, .log_path = log}});
    size_t living = us.seen.unit_count;
    bot_id last = us.seen.units[living - 1].id;
    int promotions = 0;
    while (!us.seen.over) {
        general_turn(&us, NULL, 0);
        for (size_t i = 0; i < us.seen.event_count; i++) {
            living -= us.seen.events[i].kind == BOT_EVENT_UNIT_DIED;
            promotions += us.seen.events[i].kind == BOT_EVENT_UNIT_PROMOTED;
        }
        ck_assert_uint_eq(us.seen.unit_count, living);
        ck_assert(!living || us.seen.units[living - 1].id.index <= last.index);
    }
    ck_assert_int_eq(us.seen.result, general_find(&us, BOT_SIDE_OWN, "", 0).index
                                         ? BOT_RESULT_WON
                                         : BOT_RESULT_LOST);
    general_leave(&us);
    ck_assert_ptr_null(strstr(scratch_read(log, NULL), "ERROR"));
    return (struct outcome){us.seen.time, promotions};
}

FSM_TEST_WITHIN(a_fight_repeats_with_its_seed_and_ids_outlast_promotions, 60)
{
    struct outcome first = watch_fight("zeroad:archers", BOT_TEAM_RED, 1);
    ck_assert_int_gt(first.promotions, 0);
    ck_assert_int_eq(watch_fight("zeroad:archers", BOT_TEAM_RED, 1).time, first.time);
    ck_assert_int_ne(watch_fight("zeroad:archers", BOT_TEAM_RED, 2).time, first.time);
}

FSM_TEST_WITHIN(the_other_fights_are_decided_too, 60)
{
    ck_assert_int_gt(watch_fight("zeroad:mixed", BOT_TEAM_BLUE, 3).promotions, 0);
    ck_assert_int_lt(watch_fight("zeroad:cavalry", BOT_TEAM_BLUE, UINT64_MAX).time,
                     FSM_SECONDS(30));
}

FSM_TEST_WITHIN(armies_that_never_meet_draw_after_900_turns, 60)
{
    struct general us =
        general_join("zeroad:archers", (bot_join_options){.game.opponents = "idle"});
    while (!us.seen.over) {
        general_turn(&us, NULL, 0);
    }
    ck_assert(us.seen.result == BOT_RESULT_DRAW && us.seen.time == FSM_SECONDS(180));
    general_leave(&us);
}

FSM_TEST_WITHIN(petra_grows_its_village, 60)
{
    struct general us = general_join(
        "zeroad:village",
        (bot_join_options){.game = {.opponents = "petra:5", .time_limit = FSM_SECONDS(60)}});
    while (!us.seen.over) {
        general_turn(&us, NULL, 0);
    }
    ck_assert(general_find(&us, BOT_SIDE_ENEMY, "units/", 6).index);
    general_leave(&us);
}

FSM_TEST_WITHIN(a_map_of_the_games_own_is_loaded_by_name, 60)
{
    struct general us = general_join("zeroad:arcadia", (bot_join_options){0});
    ck_assert_uint_gt(us.seen.unit_count, 1000);
    ck_assert(general_find(&us, BOT_SIDE_OWN, "civil_centre", 0).index);
    general_leave(&us);
    ck_assert_int_eq(bot_connect("zeroad:atlantis", NULL, &us.connector, &us.error),
                     BOT_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(us.error.message, "maps/scenarios/atlantis.xml");
}

FSM_TEST_WITHIN(a_running_game_is_joined_as_it_stands_and_left_running, 60)
{
    struct running_game game = running_game_start();
    char url[64];
    snprintf(url, sizeof url, "zeroad://127.0.0.1:%u", za_server_port(game.server));
    struct general us = general_join(url, (bot_join_options){0});
    ck_assert_uint_eq(us.seen.unit_count, 69);
    bot_id soldier = general_find(&us, BOT_SIDE_OWN, "", 0);
    running_game_call(&game, soldier.index, "Health", "Reduce(1000)");
    general_leave(&us);

    us = general_join(url, (bot_join_options){0});
    ck_assert(us.seen.unit_count == 68 && us.seen.time == 0);
    general_leave(&us);
    running_game_stop(&game);
}
