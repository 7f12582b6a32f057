// What bot_go_to() reports.
#include <botwright/bot/rig.h>

static void set_out(const fsm_tick *tick, void *data)
{
    bot_go_to(tick->context, *(bot_vec *)data);
}

static bot_rig *head_for(bot_vec goal)
{
    static const fsm_behaviour walk = {"walk", sizeof(bot_vec), .init = set_out};
    return bot_rig_create_with(&(bot_rig_options){.state = &walk, .data = &goal});
}

FSM_TEST(it_moves_then_arrives_and_stands)
{
    bot_rig *rig = head_for((bot_vec){0, 640, 0});
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_MOVING);
    ck_assert_float_eq_tol(bot_travel_seconds(rig->me, (bot_vec){0, 640, 0}), 1, 0.25);
    bot_rig_run(rig, FSM_SECONDS(1.2));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_ARRIVED);
    ck_assert_float_eq(rig->self.velocity.y, 0);
    bot_rig_destroy(rig);
}

FSM_TEST(it_fails_where_no_route_leads)
{
    bot_rig *rig = head_for((bot_vec){500, 0, 0});
    bot_rig_add_wall(rig, (bot_vec){400, -99, -99}, (bot_vec){600, 99, 99});
    bot_rig_step(rig);
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_FAILED);
    ck_assert_float_infinite(bot_travel_seconds(rig->me, (bot_vec){500, 0, 0}));
    bot_rig_destroy(rig);
}

FSM_TEST(it_is_stuck_for_as_long_as_it_gets_no_closer)
{
    bot_rig *rig = head_for((bot_vec){5000, 0, 0});
    rig->pinned = true;
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_MOVING);
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_STUCK);
    rig->pinned = false;
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_int_eq(rig->orders.nav, BOT_NAV_MOVING);
    bot_rig_destroy(rig);
}
