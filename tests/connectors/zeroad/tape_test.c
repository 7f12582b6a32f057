// The connector against what the real game said. Each test has a tape of its own.
#include "tests/connectors/zeroad/mock.h"
#include "tests/support/locale.h"

static void expect_rider(const bot_unit *rider)
{
    ck_assert_str_eq(rider->type, "units/athen/cavalry_javelineer_b");
    ck_assert(rider->kind == BOT_UNIT_MOBILE && rider->ranged);
    ck_assert(rider->health == 100 && rider->max_health == 100);
    ck_assert(fabsf(rider->speed - 16.2F) < 0.01F && rider->sight == 80 && rider->range == 30);
    ck_assert_float_eq_tol(rider->position.x, 512 - 35, 3);
}

static void expect_rising_ids(const bot_observation *seen)
{
    for (size_t i = 1; i < seen->unit_count; i++) {
        ck_assert_uint_lt(seen->units[i - 1].id.index, seen->units[i].id.index);
    }
}

FSM_TEST(follows_a_fight_through_wounds_promotions_deaths_and_victory)
{
    struct mock *mock = mock_start("fight", (struct fault){0});
    struct general us = general_join(mock_url(mock, "cavalry"), (bot_join_options){0});
    ck_assert(us.seen.time == 0 && us.seen.features == BOT_FEATURE_UNITS && !us.seen.event_count);
    ck_assert_str_eq(us.seen.level->name, "cavalry");
    ck_assert(us.seen.level->min.x == 12 && us.seen.level->max.y == 1012);
    ck_assert_uint_eq(us.seen.unit_count, 7);
    bot_id rider = general_find(&us, BOT_SIDE_OWN, "", 0), foes[4];
    for (int i = 0; i < 4; i++) {
        foes[i] = general_find(&us, BOT_SIDE_ENEMY, "spearman", i);
    }
    expect_rider(general_unit(&us, rider));
    ck_assert(general_unit(&us, foes[0])->range == 4 && !general_unit(&us, foes[0])->ranged);

    mock_meddle(mock, rider.index, "Health", "Reduce(19.5)");
    GENERAL_ORDER(&us, {rider, BOT_TASK_ATTACK, .target = foes[1]});
    ck_assert(us.seen.time == FSM_MS(200) && us.seen.event_count == 1);
    ck_assert_int_eq(general_event(&us, BOT_EVENT_UNIT_DAMAGED, rider)->amount, 20);

    mock_meddle(mock, rider.index, "Promotion", "IncreaseXp(200)");
    mock_meddle(mock, foes[0].index, "Health", "Reduce(100)");
    mock_meddle(mock, foes[1].index, "Promotion", "IncreaseXp(110)");
    general_turn(&us, NULL, 0);
    ck_assert_uint_eq(us.seen.event_count, 3);
    ck_assert_str_eq(general_event(&us, BOT_EVENT_UNIT_PROMOTED, rider)->name,
                     "units/athen/cavalry_javelineer_a");
    ck_assert(general_event(&us, BOT_EVENT_UNIT_PROMOTED, foes[1]));
    ck_assert(general_event(&us, BOT_EVENT_UNIT_DIED, foes[0]));
    ck_assert_float_eq(general_unit(&us, rider)->max_health, 125);
    expect_rising_ids(&us.seen);

    // The game has new numbers for both, and the bot goes on with the old.
    GENERAL_ORDER(&us, {rider, BOT_TASK_ATTACK, .target = foes[1]});
    ASSERT_CONTAINS(mock_orders(mock), "1;{\"type\":\"attack\",\"entities\":[12],\"target\":13,");
    ck_assert_int_eq(general_unit(&us, rider)->activity, BOT_ACTIVITY_FIGHTING);
    ck_assert(bot_id_equal(general_unit(&us, rider)->target, foes[1]));

    mock_meddle(mock, 13, "Health", "Reduce(200)");
    mock_meddle(mock, foes[2].index, "Health", "Reduce(100)");
    mock_meddle(mock, foes[3].index, "Health", "Reduce(100)");
    general_turn(&us, NULL, 0);
    ck_assert(general_event(&us, BOT_EVENT_UNIT_DIED, foes[1]));
    ck_assert(us.seen.result == BOT_RESULT_WON && us.seen.over);
    general_turn(&us, NULL, 0);
    ck_assert(us.seen.over && !us.seen.event_count);
    general_leave(&us);
    mock_stop(mock);
}

FSM_TEST(plays_the_opponent_and_sees_a_beaten_army_pass_to_nature)
{
    struct mock *mock = mock_start("defeat", (struct fault){0});
    struct general us = general_join(mock_url(mock, "archers"),
                                     (bot_join_options){.team = BOT_TEAM_BLUE, .game.seed = 7});
    bot_id archer = general_find(&us, BOT_SIDE_OWN, "", 0);
    ck_assert_float_eq_tol(general_unit(&us, archer)->position.x, 512 + 45, 2.01);
    general_turn(&us, NULL, 0);
    ASSERT_CONTAINS(mock_orders(mock), "1;{\"type\":\"attack-walk\",\"entities\":[10],\"x\":55");

    mock_meddle(mock, 4, "Player", "SetState('defeated')"); // Player 2 is entity 4.
    general_turn(&us, NULL, 0);
    ck_assert_str_eq(mock_orders(mock), "");
    ck_assert(us.seen.result == BOT_RESULT_LOST && us.seen.over);
    ck_assert_int_eq(general_unit(&us, archer)->side, BOT_SIDE_NEUTRAL);
    ck_assert_uint_eq(us.seen.event_count, 0);
    general_leave(&us);
    mock_stop(mock);
}

static void give_senseless_orders(struct general *us, bot_id worker, bot_id centre)
{
    bot_unit_command unterminated = {centre, BOT_TASK_TRAIN, .type = "units/", .count = 1};
    memset(unterminated.type + strlen("units/"), 'a', BOT_TYPE_SIZE - strlen("units/"));
    GENERAL_ORDER(
        us, unterminated, {worker, BOT_TASK_WALK, .point = {NAN, 1}},
        {worker, BOT_TASK_ADVANCE, .point = {1, INFINITY}}, {worker, (bot_task)99},
        {worker, (bot_task)-1}, {worker, BOT_TASK_ATTACK},
        {worker, BOT_TASK_ATTACK, .target = worker}, {worker, BOT_TASK_GATHER, .target = {9999}},
        {worker, BOT_TASK_CONSTRUCT, .type = "structures/x\"}\n;{"},
        {worker, BOT_TASK_CONSTRUCT, .type = "structures/../units/athen/infantry_spearman_b"},
        {worker, BOT_TASK_CONSTRUCT, .type = "structures/athen/huose"},
        {worker, BOT_TASK_CONSTRUCT, .type = "units/athen/infantry_spearman_b"},
        {centre, BOT_TASK_TRAIN, .type = "units/athen/infantry_spearman_b", .count = 0},
        {centre, BOT_TASK_TRAIN, .type = "units/athen/infantry_spearman_b", .count = 101},
        {centre, BOT_TASK_WALK}, {{0}, BOT_TASK_STOP}, {{worker.index, 1}, BOT_TASK_STOP},
        {general_find(us, BOT_SIDE_ENEMY, "citizen", 0), BOT_TASK_STOP});
}

FSM_TEST(sends_a_village_its_orders_but_for_the_senseless)
{
    locale_adopt(GERMAN); // which must not show in the points that are sent
    struct mock *mock = mock_start("village", (struct fault){0});
    struct general us =
        general_join(mock_url(mock, "village"), (bot_join_options){.game.time_limit = FSM_MS(600)});
    bot_id centre = general_find(&us, BOT_SIDE_OWN, "civil_centre", 0);
    bot_id tree = general_find(&us, BOT_SIDE_NEUTRAL, "oak", 0), workers[4];
    for (int i = 0; i < 4; i++) {
        workers[i] = general_find(&us, BOT_SIDE_OWN, "citizen", i);
    }
    ck_assert_int_eq(general_unit(&us, centre)->kind, BOT_UNIT_BUILDING);
    ck_assert(general_unit(&us, tree)->kind == BOT_UNIT_RESOURCE &&
              general_unit(&us, tree)->max_health == 0);

    give_senseless_orders(&us, workers[0], centre);
    ck_assert_str_eq(mock_orders(mock), "");
    ck_assert_uint_eq(us.seen.event_count, 15); // All but the three with a unit or target unknown.
    general_expect_drop(&us, workers[0],
                        "construct \"structures/athen/huose\": the game has no such type");
    general_expect_drop(&us, workers[0], "cannot advance: the point is not finite");
    general_expect_drop(&us, workers[0], "cannot attack: the target is the unit itself");
    general_expect_drop(&us, centre, "the count is not from 1 to 100");
    general_expect_drop(&us, centre, "cannot walk: the unit cannot move");

    GENERAL_ORDER(
        &us, {workers[0], BOT_TASK_GATHER, .target = tree},
        {workers[1], BOT_TASK_CONSTRUCT, .point = {475, 512}, .type = "structures/athen/house"},
        {workers[2], BOT_TASK_GARRISON, .target = centre},
        {workers[3], BOT_TASK_WALK, .point = {1e30F, -0.5F}},
        {centre, BOT_TASK_TRAIN, .type = "units/athen/support_female_citizen", .count = 2});
    ck_assert(!general_event(&us, BOT_EVENT_ORDER_DROPPED, centre));
    ASSERT_CONTAINS(mock_orders(mock), "\"x\":1024.000,\"z\":0.000}\n");
    ck_assert_int_eq(general_unit(&us, workers[0])->activity, BOT_ACTIVITY_GATHERING);
    ck_assert_int_eq(general_unit(&us, workers[1])->activity, BOT_ACTIVITY_BUILDING);
    ck_assert(bot_id_equal(general_unit(&us, workers[2])->target, centre));
    ck_assert_int_eq(general_unit(&us, workers[3])->activity, BOT_ACTIVITY_WALKING);
    ck_assert_int_eq(general_unit(&us, centre)->activity, BOT_ACTIVITY_TRAINING);
    ck_assert(general_stock(&us, "food") == 200 && general_stock(&us, "wood") == 150);
    bot_id site = general_find(&us, BOT_SIDE_OWN, "house", 0);
    ck_assert(general_unit(&us, site)->kind == BOT_UNIT_SITE && !us.seen.over);

    GENERAL_ORDER(&us, {workers[0], BOT_TASK_REPAIR, .target = site}, {workers[3], BOT_TASK_STOP});
    ck_assert(bot_id_equal(general_unit(&us, workers[0])->target, site));
    ck_assert_int_eq(general_unit(&us, workers[3])->activity, BOT_ACTIVITY_IDLE);
    ck_assert(us.seen.over && us.seen.result == BOT_RESULT_UNFINISHED);
    general_leave(&us);
    mock_stop(mock);
}

FSM_TEST(tells_of_each_purchase_that_the_game_ignores)
{
    struct mock *mock = mock_start("purchases", (struct fault){0});
    struct general us = general_join(mock_url(mock, "village"), (bot_join_options){0});
    general_try_purchases(&us);
    general_leave(&us);
    mock_stop(mock);
}
