// Each kind of link, travelled by a simulated body that looks somewhere else.
#include "tests/bot/navigation/body.h"

#define AT(...) ((bot_vec){__VA_ARGS__})

static struct world *begin(void)
{
    struct world *world = world_create();
    world->faces_away = true;
    world_floor(world, -100, 200, 0);
    return world;
}

FSM_TEST(a_wide_border_is_crossed_on_the_straight_line)
{
    struct world *world = world_create();
    world_block(world, -100, 200, -100, 900, 0);
    world_block(world, 200, 500, -100, 900, 0);
    bot_link *link = world_link(world, 1, 2, BOT_LINK_WALK, AT(200, 400, 0), AT(205, 400, 0));
    link->left = link->right = 480;
    world_expect_trip(world, AT(400, 0, 0), 1.5);
}

FSM_TEST(a_bend_in_a_narrow_bridge_is_taken_without_a_fall)
{
    for (int tick = 25; tick <= 100; tick += 25) {
        struct world *world = world_create();
        world->tick = FSM_MS(tick);
        world_block(world, -100, 400, -4, 4, 0);
        world_block(world, 392, 400, 4, 400, 0);
        world_link(world, 1, 2, BOT_LINK_WALK, AT(396, 4, 0), AT(396, 9, 0))->brink = true;
        world_expect_trip(world, AT(396, 390, 0), 4);
    }
}

FSM_TEST(a_bot_that_arrives_at_the_brink_stays_on_it)
{
    struct world *world = begin();
    world_expect_trip(world, AT(212, 0, 0), 1.5);
    world->halts = true;
    while (world->time < FSM_SECONDS(3)) {
        world_step(world);
    }
    ck_assert(world->self.on_ground && world->deaths == 0);
}

FSM_TEST(a_long_gap_is_jumped_from_afar_from_the_side_and_from_its_very_edge)
{
    const bot_vec places[] = {{0, 0, 0}, {195, 90, 0}, {210, 0, 0}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        struct world *world = begin();
        world->self.position = places[i];
        world_floor(world, 420, 600, 0);
        world_link(world, 1, 2, BOT_LINK_GAP, AT(214, 0, 0), AT(406, 0, 0));
        world_expect_trip(world, AT(500, 0, 0), 3);
        ck_assert_int_eq(world->jumps, 1);
    }
}

FSM_TEST(one_who_walks_or_crouches_runs_and_jumps_only_for_a_gap)
{
    for (bot_gait gait = BOT_GAIT_WALK; gait <= BOT_GAIT_CROUCH; gait++) {
        struct world *world = begin();
        world->gait = gait;
        world_floor(world, 420, 900, 0);
        world_link(world, 1, 2, BOT_LINK_GAP, AT(214, 0, 0), AT(406, 0, 0));
        world_expect_trip(world, AT(850, 0, 0), 9);
        ck_assert_int_eq(world->jumps, 1);
        ck_assert_int_gt(world->time, FSM_SECONDS(3.5));
    }
}

FSM_TEST(a_short_gap_does_not_carry_the_bot_over_a_small_platform)
{
    struct world *world = begin();
    world_floor(world, 270, 300, 0);
    world_link(world, 1, 2, BOT_LINK_GAP, AT(214, 0, 0), AT(256, 0, 0));
    world_expect_trip(world, AT(285, 80, 0), 3);
}

FSM_TEST(a_leap_is_seen_through_although_the_order_ends_in_mid_air)
{
    struct world *world = begin();
    world_floor(world, 450, 600, -40);
    world_link(world, 1, 2, BOT_LINK_GAP, AT(214, 0, 0), AT(436, 0, -40));
    world->goal = AT(500, 0, -40);
    while (world->time < FSM_SECONDS(3)) {
        world_step(world);
        world->halts = world->jumps > 0;
    }
    ck_assert(world->self.position.x > 435 && world->self.on_ground);
}

FSM_TEST(a_barrier_is_jumped_onto)
{
    struct world *world = begin();
    world_floor(world, 200, 400, 40);
    world_link(world, 1, 2, BOT_LINK_BARRIER, AT(184, 0, 0), AT(189, 0, 40));
    world_expect_trip(world, AT(300, 0, 40), 2);
    ck_assert_int_eq(world->jumps, 1);
}

FSM_TEST(a_ledge_above_a_narrow_shelf_is_left_slowly)
{
    struct world *world = begin();
    world_floor(world, 200, 250, -300);
    world_link(world, 1, 2, BOT_LINK_LEDGE, AT(215, 0, 0), AT(217, 0, -300));
    world_expect_trip(world, AT(230, 60, -300), 3);
}

FSM_TEST(a_teleporter_is_walked_into)
{
    struct world *world = begin();
    world_floor(world, 2000, 2400, 500);
    world_link(world, 1, 2, BOT_LINK_TELEPORT, AT(150, 50, 0), AT(2100, 0, 500));
    world_expect_trip(world, AT(2300, 0, 500), 2);
}

FSM_TEST(a_throw_straight_up_is_steered_onto_the_landing)
{
    struct world *world = begin();
    world->throw = AT(0, 0, 800);
    world_floor(world, 260, 500, 250);
    world_link(world, 1, 2, BOT_LINK_JUMP_PAD, AT(100, 0, 0), AT(270, 0, 250));
    world_expect_trip(world, AT(450, 0, 250), 3.5);
}

static struct world *begin_with_lift(void)
{
    struct world *world = begin();
    world_floor(world, 300, 500, 300);
    world->mover = (bot_mover){
        BOT_MOVER_LIFT, {200, -50, -40}, {300, 50, -24}, {0, 0, 300}, BOT_OPENER_APPROACH};
    world_link(world, 1, 2, BOT_LINK_LIFT, AT(180, 0, 0), AT(310, 0, 300))->mover = 1;
    return world;
}

FSM_TEST(a_lift_is_ridden_to_the_top)
{
    world_expect_trip(begin_with_lift(), AT(450, 0, 300), 3);
}

FSM_TEST(a_lift_that_is_away_is_waited_for)
{
    struct world *world = begin_with_lift();
    world->moved_at = FSM_MS(1);
    world_expect_trip(world, AT(450, 0, 300), 9);
    ck_assert_int_gt(world->time, FSM_SECONDS(7));
    ck_assert_int_eq(world->jumps, 0);
}

FSM_TEST(a_platform_is_boarded_when_it_comes_and_left_at_the_far_side)
{
    struct world *world = begin();
    world_floor(world, 800, 1000, 0);
    world->mover = (bot_mover){BOT_MOVER_PLATFORM, {450, -50, -40}, {550, 50, -24}, {250, 0, 0}};
    world_link(world, 1, 2, BOT_LINK_LIFT, AT(195, 0, 0), AT(805, 0, 0))->mover = 1;
    world_expect_trip(world, AT(900, 0, 0), 10);
}

FSM_TEST(a_ladder_is_climbed_with_the_eyes_on_it)
{
    struct world *world = begin();
    world_floor(world, 200, 400, 300);
    world_link(world, 1, 2, BOT_LINK_LADDER, AT(184, 0, 0), AT(210, 0, 300));
    world_expect_trip(world, AT(350, 0, 300), 5);
    world_step(world);
    world_step(world);
    ck_assert_float_eq_tol(world->self.facing.yaw, -90, 5);
}

FSM_TEST(a_pool_is_swum_through_and_left_facing_the_bank)
{
    struct world *world = begin();
    world->nodes[world_floor(world, 200, 400, -200)].water = true;
    world->nodes[world_floor(world, 400, 600, -200)].water = true;
    world_floor(world, 600, 800, 40);
    world_link(world, 1, 2, BOT_LINK_LEDGE, AT(215, 0, 0), AT(217, 0, -20));
    world_link(world, 2, 3, BOT_LINK_SWIM, AT(400, 0, -100), AT(402, 0, -100));
    world_link(world, 3, 4, BOT_LINK_SHORE, AT(584, 0, 20), AT(600, 0, 40));
    world_expect_trip(world, AT(700, 0, 40), 7);
    ck_assert_int_gt(world->longest_under_water, 0);
}

FSM_TEST(a_long_swim_is_broken_to_breathe)
{
    struct world *world = world_create();
    world_floor(world, -100, 4000, -300); // The air above the water.
    bot_node *sea = &world->nodes[world_floor(world, -100, 4000, -300)];
    sea->water = true;
    sea->max.z = 0;
    world_link(world, 1, 2, BOT_LINK_SWIM, AT(0, 0, 0), AT(0, 0, -10));
    world->self.position.z = -200;
    world->goal = AT(3500, 0, -200);
    while (world_step(world) != BOT_NAV_ARRIVED) {
        ck_assert_int_lt(world->time, FSM_SECONDS(90));
    }
    ck_assert_int_gt(world->longest_under_water, FSM_SECONDS(7));
    ck_assert_int_lt(world->longest_under_water, FSM_SECONDS(10));
}

/// It sinks into the floor between two rooms. A third lies to the north of the first.
static struct world *begin_with_door(bot_opener opener, bot_vec button)
{
    struct world *world = begin();
    world_floor(world, 200, 500, 0);
    world_block(world, -100, 100, 100, 500, 0);
    world->mover = (bot_mover){BOT_MOVER_DOOR, {215, -100, -24}, {225, 100, 100},
                               {0, 0, -124},   opener,           button};
    world_link(world, 1, 2, BOT_LINK_WALK, AT(200, 0, 0), AT(205, 0, 0))->mover = 1;
    world_link(world, 1, 3, BOT_LINK_WALK, AT(0, 100, 0), AT(0, 105, 0));
    world_link(world, 3, 1, BOT_LINK_WALK, AT(0, 100, 0), AT(0, 95, 0));
    return world;
}

FSM_TEST(a_door_that_opens_by_itself_is_given_the_time)
{
    struct world *world = begin_with_door(BOT_OPENER_APPROACH, AT(0));
    world_expect_trip(world, AT(400, 0, 0), 3);
    ck_assert_int_eq(world->jumps, 0);
}

FSM_TEST(a_button_in_another_room_is_pressed_on_the_way)
{
    world_expect_trip(begin_with_door(BOT_OPENER_TOUCH, AT(0, 400, 0)), AT(400, 0, 0), 5);
}

FSM_TEST(a_button_is_shot_at_until_the_door_opens)
{
    struct world *world = begin_with_door(BOT_OPENER_SHOT, AT(0, 400, 60));
    world_expect_trip(world, AT(400, 0, 0), 3.5);
    ck_assert(!bot_client_decide(world->client)->fire);
}

FSM_TEST(a_door_whose_button_lies_behind_it_leaves_no_route)
{
    struct world *world = begin_with_door(BOT_OPENER_TOUCH, AT(300, 0, 0));
    world->goal = AT(400, 0, 0);
    ck_assert_int_eq(world_step(world), BOT_NAV_FAILED);
    world->moved_at = world->time; // Someone else opens it.
    world_step(world);
    world_expect_trip(world, AT(400, 0, 0), 3);
}
