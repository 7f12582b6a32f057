// How a worker shows whose code it is running, so that a crash or a hang is blamed on the right
// bot.
#ifndef LAB_MATCH_HEARTBEAT_H
#define LAB_MATCH_HEARTBEAT_H

#include "lab/match/experiment.h"

#include <stdatomic.h>

#define MAX_PLAYERS (2 * MAX_TEAM_SIZE)

/// It lies in memory that the worker shares with the runner. Players count from 0, side by side.
struct heartbeat {
    /// Rises as a player's code is entered, and as it is left: so it is odd in between.
    _Alignas(64) atomic_uint beats[MAX_PLAYERS];
    atomic_int culprit; ///< From 1: the player on whose thread the worker met its end, if known.
    _Atomic fsm_time times[MAX_PLAYERS]; ///< The game time of each one's latest tick.
};

/// From now on a crash or an exit() in this process notes its culprit.
void heartbeat_begin(struct heartbeat *heartbeat);

void heartbeat_enter(struct heartbeat *heartbeat, size_t player);
void heartbeat_leave(struct heartbeat *heartbeat, size_t player);

#endif
