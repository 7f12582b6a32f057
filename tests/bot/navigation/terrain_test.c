// What real levels ask of navigation: shut doors, pockets, stairs, lifts, inertia and flight.
#include "bot/navigation/navigator.h"

#include <botwright/fsm/check.h>

// Two ways lead from node 1, round the origin, to node 3: a direct one, and a detour by node 2.
enum {
    DIRECT,
    DETOUR,
    ONWARDS
};
static bot_link links[60] = {
    [DIRECT] = {3, BOT_LINK_WALK, {100, 0, 0}, {105, 0, 0}},
    [DETOUR] = {2, BOT_LINK_WALK, {0, 300, 0}, {0, 305, 0}},
    [ONWARDS] = {3, BOT_LINK_WALK, {100, 400, 0}, {105, 400, 0}},
};
static bot_node nodes[] = {{{0}},
                           {.first_link = DIRECT, .link_count = 2},
                           {.first_link = ONWARDS, .link_count = 1},
                           {{0}}};

static uint32_t locate(const void *user, bot_vec point)
{
    (void)user;
    return point.x > 100 ? 3 : point.y > 300 ? 2 : 1;
}

static bot_level level = {.run_speed = 320,
                          .gravity = 800,
                          .nodes = nodes,
                          .node_count = 4,
                          .links = links,
                          .link_count = 3,
                          .locate = locate};
static bot_view view = {.level = &level, .self = {.alive = true, .on_ground = true}};
static struct navigator navigator;
static bot_command command;
static bot_vec goal = {400, 0, 0};

/// The body moves only if the test moves it.
static bot_nav step(void)
{
    ck_assert(navigator.path || navigator_open(&navigator, &level));
    view.time += FSM_MS(50);
    navigator_locate(&navigator, &view);
    bot_nav status = navigator_go(&navigator, &view, goal);
    command = (bot_command){0};
    navigator_steer(&navigator, &view, &command);
    return status;
}

static uint32_t link_taken(void)
{
    return navigator.path[navigator.next];
}

FSM_TEST(a_link_that_holds_the_bot_up_is_shunned_for_a_while)
{
    while (view.time < FSM_SECONDS(1.4)) {
        step();
        ck_assert_uint_eq(link_taken(), DIRECT);
    }
    while (view.time < FSM_SECONDS(1.7)) {
        ck_assert_int_eq(step(), BOT_NAV_MOVING);
    }
    ck_assert_uint_eq(link_taken(), DETOUR);
    navigator_stop(&navigator);
    while (view.time < FSM_SECONDS(200)) {
        view.time += FSM_SECONDS(1);
        navigator_locate(&navigator, &view);
    }
    step();
    ck_assert_uint_eq(link_taken(), DIRECT);
}

FSM_TEST(trying_other_ways_does_not_hide_being_stuck)
{
    while (view.time < FSM_SECONDS(5) && step() == BOT_NAV_MOVING) {
    }
    ck_assert_int_eq(view.time, FSM_MS(3050));
}

FSM_TEST(a_bot_that_keeps_being_thrown_back_is_stuck_although_it_moves)
{
    links[DETOUR].to = 1;
    int attempts = 0;
    for (; step() == BOT_NAV_MOVING && attempts < 10; attempts++) {
        for (int x = 0; x < 100; x += 10) {
            view.self.position = (bot_vec){(float)x, 0, 0};
            step();
        }
        view.self.position = (bot_vec){-500, 400, 0};
    }
    ck_assert_int_eq(attempts, 3);
}

FSM_TEST(from_a_pocket_with_no_way_out_the_bot_heads_straight_for_its_goal)
{
    level.link_count = sizeof links / sizeof *links;
    view.self.position = goal;
    goal = (bot_vec){0};
    ck_assert_int_eq(step(), BOT_NAV_MOVING);
    ck_assert_float_eq(command.move.x, -1);
    ck_assert_float_eq(navigator_seconds_to(&navigator, &view, goal, INFINITY), 1.25F);
}

FSM_TEST(a_runner_in_the_air_above_stairs_does_not_turn_back)
{
    step();
    view.self = (bot_self){.alive = true, .position = {130, 0, 0}};
    step();
    ck_assert_float_eq(command.move.x, 1);
}

FSM_TEST(a_short_detour_beats_waiting_for_a_lift)
{
    links[DIRECT].kind = BOT_LINK_LIFT;
    step();
    ck_assert_uint_eq(link_taken(), DETOUR);
}

FSM_TEST(a_lift_is_left_only_at_the_top)
{
    links[DIRECT] = (bot_link){3, BOT_LINK_LIFT, {50, 0, 0}, {150, 0, 200}};
    nodes[1].link_count = 1;
    view.self.position = (bot_vec){60, 0, 100};
    step();
    ck_assert_float_lt(command.move.x, 0);
    view.self.position.z = 195;
    step();
    ck_assert_float_gt(command.move.x, 0);
}

FSM_TEST(water_takes_twice_as_long_to_cross)
{
    nodes[3].water = true;
    view.self.position = goal;
    step();
    ck_assert_float_eq(navigator_seconds_to(&navigator, &view, (bot_vec){720, 0, 0}, INFINITY), 2);
}

FSM_TEST(a_body_that_drifts_sideways_leans_against_it_and_one_that_obeys_does_not)
{
    step();
    view.self.velocity = (bot_vec){320, 0, 0};
    step();
    ck_assert_float_eq(command.move.y, 0);
    view.self.velocity = (bot_vec){0, 320, 0};
    step();
    ck_assert(command.move.x > 0.5F && command.move.y < -0.3F);
}

FSM_TEST(a_bot_thrown_by_a_jump_pad_brakes_before_it_overshoots)
{
    links[DIRECT] = (bot_link){3, BOT_LINK_JUMP_PAD, {0, 0, 0}, {300, 0, 0}};
    step();
    view.self.velocity.z = 800; // It is still on the ground in the tick of the throw.
    step();
    view.self = (bot_self){.alive = true, .position = {50, 0, 400}, .velocity = {200, 0, 0}};
    step();
    ck_assert_float_gt(command.move.x, 0);
    view.self.velocity.x = 400;
    step();
    ck_assert_float_lt(command.move.x, 0);
}

FSM_TEST(a_bot_thrown_by_chance_makes_for_a_landing_and_after_a_bounce_for_another)
{
    links[3] = (bot_link){2, BOT_LINK_JUMP_PAD, {-50, 0, 0}, {-50, 400, 100}};
    links[4] = (bot_link){1, BOT_LINK_JUMP_PAD, {-50, 0, 0}, {-50, -400, 100}};
    level.link_count = 5;
    step();
    view.self = (bot_self){.alive = true, .position = {-50, 0, 30}, .velocity.z = 900};
    step();
    ck_assert_float_eq_tol(command.move.y, 1, 0.01);
    view.self.velocity.z = -900;
    step();
    view.self.velocity.z = 900;
    step();
    ck_assert_float_eq_tol(command.move.y, -1, 0.01);
}
