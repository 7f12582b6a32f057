// Waiting in real time: holding a game back to a speed, and giving up when the caller asks.
#ifndef CONNECTORS_PACE_H
#define CONNECTORS_PACE_H

#include "os/clock.h"

#include <botwright/connectors.h>

/// Whether the caller has asked to stop waiting.
bool wait_is_cancelled(const bot_join_options *options);

/// Holds a game back to a speed. All zeros but for that is one that has not begun.
struct pace {
    double speed; ///< Game seconds a second. Zero: as fast as it goes.
    fsm_time began;
};

/// Sleeps until it is time for `game_time`. False if the options, which may be NULL, cancel that.
bool pace_keep(struct pace *pace, fsm_time game_time, const bot_join_options *options);

#endif
