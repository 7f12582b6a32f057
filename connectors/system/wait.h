// Real time, which is only for giving up and for keeping pace: bots take theirs from the game.
#ifndef CONNECTORS_SYSTEM_WAIT_H
#define CONNECTORS_SYSTEM_WAIT_H

#include <botwright/connectors.h>

#include <pthread.h>

/// The monotonic clock.
fsm_time wait_clock(void);

/// Whether the caller has asked to stop waiting.
bool wait_is_cancelled(const bot_join_options *options);

/// Makes a condition for wait_on_condition().
void wait_init_condition(pthread_cond_t *condition);

/// Waits for a signal, until `moment` on the wait_clock() at the latest.
void wait_on_condition(pthread_cond_t *condition, pthread_mutex_t *lock, fsm_time moment);

#endif
