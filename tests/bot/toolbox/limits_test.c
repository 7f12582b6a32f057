// The limits that an experiment can set.
#include "tests/bot/toolbox/world.h"

#include <string.h>

FSM_TEST(the_view_and_the_turning_can_be_narrowed)
{
    bot_rig *rig = rig_limited(NULL, "limit.view", 40);
    bot_rig_add_player(rig, "Aside", AT(1000, 400));
    ck_assert(!bot_rig_holds(rig, &bot_sees_enemy));

    rig = rig_limited(&bot_shoot_state, "limit.turn", 20);
    bot_rig_add_player(rig, "Aside", AT(1000, 1000, 22));
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_float_eq_tol(rig->self.facing.yaw, 20, 0.01);
    ck_assert(!rig->orders.firing);
}

FSM_TEST(with_a_reaction_delay_it_sees_the_past)
{
    bot_rig *rig = rig_limited(NULL, "limit.reaction", 0.2);
    bot_player *runner = bot_rig_add_player(rig, "Runner", AT(500));
    bot_rig_add_projectile(rig, AT(300), AT(0));
    const bot_view *view = rig->me->view;
    for (int tick = 0; tick < 10; tick++) {
        runner->position.y = (float)tick;
        bot_rig_step(rig);
        ck_assert_uint_eq(view->player_count, tick >= 4);
        ck_assert_uint_eq(view->projectile_count, tick >= 4);
    }
    ck_assert(view->players->visible && view->players->position.y == 5);
    ck_assert_int_eq(view->time - view->players->seen_at, FSM_MS(200));

    runner->position.x = -500;
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(view->players->visible);
    bot_rig_step(rig);
    ck_assert(!view->players->visible);
}

FSM_TEST(one_that_was_killed_does_not_come_back_out_of_the_delay)
{
    bot_rig *rig = rig_limited(NULL, "limit.reaction", 0.2);
    bot_player *foe = bot_rig_add_player(rig, "Foe", AT(500));
    bot_rig_run(rig, FSM_SECONDS(1));
    foe->position.x = -500;
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_KILLED, foe->id});
    for (int tick = 0; tick < 6; tick++) {
        bot_rig_step(rig);
        ck_assert_uint_eq(rig->me->view->player_count, 0);
    }
}

FSM_TEST(the_aim_strays_by_as_much_as_is_asked)
{
    bot_rig *rig = rig_limited(&bot_shoot_state, "limit.aim_error", 3);
    bot_rig_add_player(rig, "Foe", AT(500));
    double sum = 0, squares = 0;
    for (int tick = 0; tick < 8000; tick++) {
        bot_rig_step(rig);
        sum += rig->self.facing.yaw;
        squares += rig->self.facing.yaw * rig->self.facing.yaw;
    }
    ck_assert_double_eq_tol(sum / 8000, 0, 0.4);
    ck_assert_double_eq_tol(sqrt(squares / 8000), 3, 0.3);
}

FSM_TEST(a_limit_that_makes_no_sense_is_refused)
{
    const bot_setting settings[] = {
        {"limit.view", 0}, {"limit.reaction", 2.01}, {"limit.speed", 1}};
    const char *messages[] = {"limit.view must be from 1 to 360", "from 0 to 2",
                              "the limits are limit.view"};
    for (int i = 0; i < 3; i++) {
        bot_client *client;
        bot_error error;
        bot_client_create(&(bot_def){"bot"}, &(bot_client_options){.settings = settings + i, 1},
                          &client, &error);
        ck_assert_msg(!client && strstr(error.message, messages[i]), "%s", error.message);
    }
}
