// Real time, which connectors use only to know when to give up.
#ifndef CONNECTORS_WAIT_H
#define CONNECTORS_WAIT_H

#include <botwright/connectors.h>

/// The monotonic clock.
fsm_time wait_clock(void);

/// Whether the caller has asked to stop waiting.
bool wait_is_cancelled(const bot_join_options *options);

#endif
