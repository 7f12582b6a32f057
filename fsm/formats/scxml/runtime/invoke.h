// <invoke>: child charts, each an ordinary executor on the parent's host.
#ifndef FSM_FORMATS_SCXML_RUNTIME_INVOKE_H
#define FSM_FORMATS_SCXML_RUNTIME_INVOKE_H

#include "fsm/formats/scxml/runtime/session.h"

#define INVOKE_MAX_DEPTH 32
#define INVOKE_MAX_SESSIONS 1000 ///< Running at once below one chart.
#define INVOKE_MAX_STALLS 100    ///< A child's loop, which its parent's caller cannot see.

/// As a state is entered: the child starts when the parent next comes to rest.
run_step invoke_schedule;

/// As a state is left.
run_step invoke_cancel_state;

void invoke_cancel_all(struct session *session);

/// Starts the children that are due, and brings all up to the parent's time.
void invoke_settle(struct run *run);

/// How long ago, by its parent's clock, a running child's present moment was.
fsm_time invoke_ago(const struct invocation *invocation);

/// Runs <finalize> and forwards, for the external event that has just been bound.
void invoke_show_event(struct run *run, const char *invoke_id);

fsm_time invoke_time_to_timer(const struct session *session, fsm_time now);

#endif
