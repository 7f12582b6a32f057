// The lines of a step's request. The game dies of a malformed one, so all are written here.
#ifndef CONNECTORS_ZEROAD_ORDERS_H
#define CONNECTORS_ZEROAD_ORDERS_H

#include "connectors/zeroad/world.h"

/// The most units that one order may train.
#define ZA_MAX_BATCH 100

/// Where orders go, and what they are checked against.
struct za_orders {
    FILE *lines;
    struct za_world *world;
    const struct za_remote *remote;
    bool is_opponents; ///< So the bot is not told of those that are dropped.
};

/// Writes the order's line, unless it makes no sense or the unit is not `player`'s. The order may
/// hold any values. It may ask the game whether a type exists. If the order is at fault,
/// the world's next turn has an event that says so.
bot_status za_orders_give(const struct za_orders *orders, int player, const bot_unit_command *order,
                          bot_error *error);

#endif
