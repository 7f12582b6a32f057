// Links that are closed: by order, or because they keep failing.
#include "tests/bot/navigation/body.h"

static struct world *world;
static const bot_link *gap, *detour;

/// Two ways lead east: over a gap of this width, and by a long walk round it.
static void begin(float width)
{
    world = world_create();
    world_floor(world, -100, 200, 0);
    world_block(world, -100, 1000, 100, 9000, 0);
    world_floor(world, 200 + width, 1000, 0);
    gap = world_link(world, 1, 3, BOT_LINK_GAP, (bot_vec){214, 0, 0}, (bot_vec){186 + width, 0, 0});
    detour = world_link(world, 1, 2, BOT_LINK_WALK, (bot_vec){0, 100, 0}, (bot_vec){0, 105, 0});
    world_link(world, 2, 3, BOT_LINK_WALK, (bot_vec){950, 100, 0}, (bot_vec){950, 95, 0});
    world->links[1].seconds = 60;
    world->goal = (bot_vec){950, 0, 0};
    world_step(world);
}

static const bot_link *link_taken(void)
{
    world_step(world);
    return bot_route_link(world->me, 0);
}

FSM_TEST(the_route_can_be_read_to_its_end)
{
    begin(100);
    ck_assert_ptr_eq(bot_route_link(world->me, 0), gap);
    ck_assert_ptr_null(bot_route_link(world->me, 1));
    ck_assert_ptr_null(bot_route_link(world->me, SIZE_MAX));
}

FSM_TEST(a_closed_link_is_left_at_once_and_opens_when_its_time_is_up)
{
    begin(100);
    bot_close_link(world->me, gap, FSM_MS(200));
    ck_assert_ptr_eq(link_taken(), detour);
    ck_assert(!bot_link_is_open(world->me, gap) && bot_link_is_open(world->me, detour));
    ck_assert_float_gt(bot_travel_seconds(world->me, world->goal), 60);
    for (int i = 0; i < 3; i++) {
        world_step(world);
    }
    ck_assert(bot_link_is_open(world->me, gap));
    ck_assert_float_lt(bot_travel_seconds(world->me, world->goal), 5);
}

FSM_TEST(asking_again_in_the_same_tick_heeds_what_has_changed)
{
    begin(100);
    ck_assert(bot_client_think(world->client, (fsm_state_id){1}));
    bot_set_link_cost(world->me, gap, 100);
    ck_assert_int_eq(bot_go_to(world->me, world->goal), BOT_NAV_MOVING);
    ck_assert_ptr_eq(bot_route_link(world->me, 0), detour);
    bot_close_link(world->me, detour, INT64_MAX);
    ck_assert_int_eq(bot_go_to(world->me, world->goal), BOT_NAV_MOVING);
    ck_assert_ptr_eq(bot_route_link(world->me, 0), gap);
    ck_assert_int_eq(bot_go_to(world->me, world->me->view->self.position), BOT_NAV_ARRIVED);
}

FSM_TEST(a_duration_of_zero_opens_a_link)
{
    begin(100);
    bot_close_link(world->me, gap, INT64_MAX);
    ck_assert(!bot_link_is_open(world->me, gap));
    bot_close_link(world->me, gap, 0);
    ck_assert_ptr_eq(link_taken(), gap);
}

FSM_TEST(a_kind_of_link_can_be_closed_and_with_all_closed_there_is_no_route)
{
    begin(100);
    bot_close_link_kind(world->me, BOT_LINK_GAP, true);
    ck_assert_ptr_eq(link_taken(), detour);
    bot_close_link_kind(world->me, BOT_LINK_WALK, true);
    ck_assert_int_eq(world_step(world), BOT_NAV_FAILED);
    bot_close_link_kind(world->me, BOT_LINK_GAP, false);
    world_expect_trip(world, world->goal, 5);
}

FSM_TEST(a_link_that_is_not_the_levels_is_ignored)
{
    begin(100);
    bot_link copy = *gap;
    bot_close_link(world->me, &copy, FSM_SECONDS(9));
    bot_close_link(world->me, NULL, FSM_SECONDS(9));
    bot_close_link_kind(world->me, (bot_link_kind)99, true);
    ck_assert(!bot_link_is_open(world->me, &copy) && !bot_link_is_open(world->me, NULL));
    ck_assert_ptr_eq(link_taken(), gap);
}

FSM_TEST(a_gap_that_has_killed_the_bot_three_times_is_closed_for_good)
{
    begin(700);
    while (world_step(world) != BOT_NAV_ARRIVED) {
        ck_assert_int_le(world->deaths, 3);
    }
    ck_assert_int_eq(world->deaths, 3);
    world->time += FSM_SECONDS(3600);
    world_step(world);
    ck_assert(!bot_link_is_open(world->me, gap));
}

FSM_TEST(a_link_that_works_between_its_failures_stays_open)
{
    begin(100);
    for (int round = 1; round <= 4; round++) {
        world->nodes[3].min.x = 900;
        while (world->deaths < round) {
            world_step(world);
        }
        world->nodes[3].min.x = 300;
        world_expect_trip(world, world->goal, 5);
        world->self = (bot_self){.alive = true, .on_ground = true};
    }
    ck_assert(bot_link_is_open(world->me, gap));
    ck_assert_int_eq(world->jumps, 8);
}

FSM_TEST(routes_keep_out_of_lava_but_lead_out_of_it)
{
    begin(100);
    world->nodes[2].harmful = true;
    bot_close_link_kind(world->me, BOT_LINK_GAP, true);
    ck_assert_int_eq(world_step(world), BOT_NAV_FAILED);
    world->self.position = (bot_vec){500, 300, 0};
    world_expect_trip(world, world->goal, 3);
}
