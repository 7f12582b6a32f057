// What holds a bot's turning and aiming back. This is the referee's side of its orders.
#ifndef BOT_ORDERS_TURN_LIMITS_H
#define BOT_ORDERS_TURN_LIMITS_H

#include "base/random.h"

#include <botwright/bot/world.h>

struct turn_limits {
    float turn_rate, aim_error; ///< In degrees a second, and in degrees.
    struct rng rng;   ///< Its own, so that a bot draws the same numbers with any aim error.
    bot_angles drift; ///< The present error of aim, in standard deviations.
};

/// Where a bot that wants to face `wanted` does face after `elapsed`. The aim error applies only
/// if it was told to face there, and is not just looking where it walks.
bot_angles limit_turn(struct turn_limits *limits, bot_angles from, bot_angles wanted,
                      bool is_ordered, fsm_time elapsed);

#endif
