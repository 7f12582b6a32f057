// A bot whose body has inertia and weight, in a world of blocks that a test puts together.
#ifndef TESTS_BOT_NAVIGATION_BODY_H
#define TESTS_BOT_NAVIGATION_BODY_H

#include <botwright/bot/client.h>
#include <botwright/bot/navigation.h>
#include <botwright/bot/orders.h>
#include <botwright/fsm/check.h>

/// All heights are those of a standing player's position.
struct world {
    bot_level level;
    bot_node nodes[16]; ///< Each is the top of a block. One that is `water` is flooded up to 0.
    bot_link links[32];
    bot_mover mover; ///< The level has it once it has a kind.
    bot_mover_state state;
    fsm_time moved_at; ///< When it was last set going, or 0.
    bot_vec throw;     ///< The velocity that jump pads give.

    fsm_time time, tick;
    bot_self self;
    bot_vec spawn, goal;
    bool faces_away; ///< The bot looks far to the south, whichever way it goes.
    bool halts;
    bot_gait gait;
    int deaths, jumps;
    fsm_time under_water, longest_under_water;

    bot_client *client;
    bot_agent *me;
};

/// The world lasts as long as the test. The body begins at the origin.
struct world *world_create(void);

/// Adds a block from x to x and y to y, and returns its node. The last added is found first.
uint32_t world_block(struct world *world, float x0, float x1, float y0, float y1, float height);

/// A block that is 200 wide, along the x axis.
uint32_t world_floor(struct world *world, float x0, float x1, float height);

/// Links must be added in the order of the nodes that they leave.
bot_link *world_link(struct world *world, uint32_t from, uint32_t to, bot_link_kind kind,
                     bot_vec start, bot_vec end);

/// One tick. Returns how the way to `goal` is going.
bot_nav world_step(struct world *world);

/// Fails the test unless the bot gets there in time, and is neither stuck nor killed on the way.
void world_expect_trip(struct world *world, bot_vec goal, double seconds);

#endif
