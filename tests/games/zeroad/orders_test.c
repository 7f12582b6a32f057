// Every order takes effect in the real game.
#include "tests/support/zeroad.h"

#define HOUSE "structures/athen/house"
#define WORKER "units/athen/support_"

#define PLAY_UNTIL(general, condition)                              \
    for (int turns = 0; !(condition); turns++) {                    \
        ck_assert_msg(turns < 900, "never came to %s", #condition); \
        general_turn(general, NULL, 0);                             \
    }

static float distance_to(const struct general *us, bot_id id, bot_vec point)
{
    return bot_distance(general_unit(us, id)->position, point);
}

FSM_TEST_WITHIN(soldiers_walk_stop_advance_and_attack, 60)
{
    struct general us =
        general_join("zeroad:archers", (bot_join_options){.game.opponents = "idle"});
    bot_id archer = general_find(&us, BOT_SIDE_OWN, "", 0);
    GENERAL_ORDER(&us, {archer, BOT_TASK_WALK, .point = {40, 60}});
    PLAY_UNTIL(&us, distance_to(&us, archer, (bot_vec){40, 60}) < 1);

    GENERAL_ORDER(&us, {archer, BOT_TASK_WALK, .point = {40, 200}});
    PLAY_UNTIL(&us, general_unit(&us, archer)->position.y > 80);
    ck_assert_float_eq_tol(general_unit(&us, archer)->yaw, 90, 3);
    GENERAL_ORDER(&us, {archer, BOT_TASK_STOP});
    bot_vec stopped_at = general_unit(&us, archer)->position;
    general_turn(&us, NULL, 0);
    ck_assert_float_eq(distance_to(&us, archer, stopped_at), 0);

    GENERAL_ORDER(&us, {archer, BOT_TASK_ADVANCE, .point = {240, 128}});
    PLAY_UNTIL(&us, general_unit(&us, archer)->activity == BOT_ACTIVITY_FIGHTING);
    bot_id foe = general_find(&us, BOT_SIDE_ENEMY, "", 1);
    PLAY_UNTIL(&us, distance_to(&us, archer, general_unit(&us, foe)->position) < 75);
    GENERAL_ORDER(&us, {archer, BOT_TASK_ATTACK, .target = foe});
    ck_assert(bot_id_equal(general_unit(&us, archer)->target, foe));
    PLAY_UNTIL(&us, general_event(&us, BOT_EVENT_UNIT_DAMAGED, foe));
    general_leave(&us);
}

FSM_TEST_WITHIN(workers_gather_and_a_building_trains, 60)
{
    struct general us = general_join("zeroad:village", (bot_join_options){0});
    bot_id centre = general_find(&us, BOT_SIDE_OWN, "civil_centre", 0);
    bot_unit_command train = {centre, BOT_TASK_TRAIN, .count = 2};
    bot_text_copy(train.type, sizeof train.type,
                  general_unit(&us, general_find(&us, BOT_SIDE_OWN, WORKER, 0))->type);
    GENERAL_ORDER(&us, train,
                  {general_find(&us, BOT_SIDE_OWN, WORKER, 0), BOT_TASK_GATHER,
                   .target = general_find(&us, BOT_SIDE_NEUTRAL, "oak", 0)},
                  {general_find(&us, BOT_SIDE_OWN, WORKER, 1), BOT_TASK_GATHER,
                   .target = general_find(&us, BOT_SIDE_NEUTRAL, "berry", 0)});
    ck_assert_float_eq(general_stock(&us, "food"), 200);
    PLAY_UNTIL(&us, general_stock(&us, "wood") > 300 && general_stock(&us, "food") > 200);
    PLAY_UNTIL(&us, general_find(&us, BOT_SIDE_OWN, WORKER, 5).index);
    general_leave(&us);
}

FSM_TEST_WITHIN(a_purchase_that_the_game_ignores_is_told, 60)
{
    struct general us = general_join("zeroad:village", (bot_join_options){0});
    general_try_purchases(&us);
    general_leave(&us);
}

FSM_TEST_WITHIN(the_workers_of_old_are_trained_or_else_the_bot_learns_of_the_new, 60)
{
    struct general us = general_join("zeroad:village", (bot_join_options){0});
    bot_id centre = general_find(&us, BOT_SIDE_OWN, "civil_centre", 0);
    GENERAL_ORDER(&us, {centre, BOT_TASK_TRAIN, .type = WORKER "female_citizen", .count = 1});
    if (general_find(&us, BOT_SIDE_OWN, "female_citizen", 0).index) {
        ck_assert(general_stock(&us, "food") == 250 && !us.seen.event_count);
    } else {
        general_expect_drop(&us, centre, "such as " WORKER "civilian");
    }
    general_leave(&us);
}

FSM_TEST_WITHIN(a_site_keeps_its_id_as_a_building, 60)
{
    struct general us = general_join("zeroad:village", (bot_join_options){.team = BOT_TEAM_BLUE});
    GENERAL_ORDER(&us, {general_find(&us, BOT_SIDE_OWN, WORKER, 0), BOT_TASK_CONSTRUCT,
                        .point = {170, 128}, .type = HOUSE});
    bot_id house = general_find(&us, BOT_SIDE_OWN, HOUSE, 0);
    bot_id helper = general_find(&us, BOT_SIDE_OWN, WORKER, 1);
    GENERAL_ORDER(&us, {helper, BOT_TASK_REPAIR, .target = house});
    ck_assert_int_eq(general_unit(&us, helper)->activity, BOT_ACTIVITY_BUILDING);
    while (general_unit(&us, house)->kind == BOT_UNIT_SITE) {
        general_turn(&us, NULL, 0);
        ck_assert_uint_eq(us.seen.event_count, 0);
    }
    ck_assert_str_eq(general_unit(&us, house)->type, HOUSE);
    general_leave(&us);
}

FSM_TEST_WITHIN(a_garrison_stays_in_until_it_is_sent_somewhere, 60)
{
    struct general us = general_join("zeroad:village", (bot_join_options){0});
    bot_id centre = general_find(&us, BOT_SIDE_OWN, "civil_centre", 0);
    bot_id worker = general_find(&us, BOT_SIDE_OWN, WORKER, 0);
    GENERAL_ORDER(&us, {worker, BOT_TASK_GARRISON, .target = centre});
    PLAY_UNTIL(&us, bot_id_equal(general_unit(&us, worker)->holder, centre));
    GENERAL_ORDER(&us, {worker, BOT_TASK_STOP});
    ck_assert_float_eq(distance_to(&us, worker, general_unit(&us, centre)->position), 0);
    GENERAL_ORDER(&us, {worker, BOT_TASK_WALK, .point = {100, 128}});
    PLAY_UNTIL(&us, distance_to(&us, worker, (bot_vec){100, 128}) < 1);
    ck_assert_uint_eq(general_unit(&us, worker)->holder.index, 0);
    general_leave(&us);
}

FSM_TEST_WITHIN(a_damaged_building_is_repaired, 60)
{
    struct running_game game = running_game_start();
    char url[64];
    snprintf(url, sizeof url, "zeroad://127.0.0.1:%u/village", za_server_port(game.server));
    struct general us = general_join(url, (bot_join_options){0});
    bot_id centre = general_find(&us, BOT_SIDE_OWN, "civil_centre", 0);
    running_game_call(&game, centre.index, "Health", "Reduce(20)");
    general_turn(&us, NULL, 0);
    ck_assert_int_eq(general_event(&us, BOT_EVENT_UNIT_DAMAGED, centre)->amount, 20);
    GENERAL_ORDER(&us,
                  {general_find(&us, BOT_SIDE_OWN, WORKER, 0), BOT_TASK_REPAIR, .target = centre});
    PLAY_UNTIL(&us, general_unit(&us, centre)->health == general_unit(&us, centre)->max_health);
    general_leave(&us);
    running_game_stop(&game);
}
