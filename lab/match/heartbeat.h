// How a worker shows whose code it is running, so that a crash or a hang is blamed on the right
// bot.
#ifndef LAB_MATCH_HEARTBEAT_H
#define LAB_MATCH_HEARTBEAT_H

#include "lab/match/experiment.h"
#include "lab/play/player.h"

#include <stdatomic.h>

#define MAX_PLAYERS (2 * MAX_TEAM_SIZE)

/// It lies in memory that the worker shares with the runner. A game's bots take turns on one
/// thread.
struct heartbeat {
    /// Rises as a bot's code is entered, and as it is left: so it is odd in between.
    atomic_uint beats;
    atomic_size_t side;    ///< Whose code that is.
    _Atomic fsm_time time; ///< The game time of its latest tick.
    /// Those of the game so far, which outlast a worker. As one dies, it notes where its bot was.
    struct forfeit forfeits[MAX_SIDES];
};

/// From now on a crash, a hang or an exit() in this process notes its state and hook.
void heartbeat_begin(struct heartbeat *heartbeat);

void heartbeat_enter(struct heartbeat *heartbeat, size_t side, const struct player *player);
void heartbeat_leave(struct heartbeat *heartbeat);

#endif
