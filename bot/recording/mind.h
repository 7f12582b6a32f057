// One executor's part of a tick: where it stands, and why.
#ifndef BOT_RECORDING_MIND_H
#define BOT_RECORDING_MIND_H

#include "bot/recording/sheet.h"

#include <botwright/fsm/trace.h>

/// Starts as zeros.
struct mind {
    fsm_observer observer;
    struct sheet candidates, fired;             ///< This tick's, so far.
    struct sheet states, values, why, requests; ///< As they were last written.
};

/// The mind must then stay in place for as long as the executor steps.
void mind_watch(struct mind *mind, fsm_exec *exec);
void mind_free(struct mind *mind);

/// Writes the keys that have changed, or with `is_key` all, and begins the next tick.
void mind_write(struct mind *mind, const fsm_exec *exec, bool is_key, struct sheet *line);

#endif
