// Real time, which is only for giving up and for keeping pace: bots take theirs from the game.
#ifndef CONNECTORS_SYSTEM_WAIT_H
#define CONNECTORS_SYSTEM_WAIT_H

#include <botwright/connectors.h>

/// The monotonic clock.
fsm_time wait_clock(void);

/// Whether the caller has asked to stop waiting.
bool wait_is_cancelled(const bot_join_options *options);

#endif
