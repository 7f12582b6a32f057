// Real time, which is only for giving up and for keeping pace: bots take theirs from the game.
#ifndef CONNECTORS_SYSTEM_WAIT_H
#define CONNECTORS_SYSTEM_WAIT_H

#include <botwright/connectors.h>

#include <pthread.h>

/// The monotonic clock.
fsm_time wait_clock(void);

/// Whether the caller has asked to stop waiting.
bool wait_is_cancelled(const bot_join_options *options);

/// Holds a game back to a speed. All zeros but for that is one that has not begun.
struct pace {
    double speed; ///< Game seconds a second. Zero: as fast as it goes.
    fsm_time began;
};

/// Sleeps until it is time for `game_time`. False if the options, which may be NULL, cancel that.
bool pace_keep(struct pace *pace, fsm_time game_time, const bot_join_options *options);

/// Makes a condition for wait_on_condition().
void wait_init_condition(pthread_cond_t *condition);

/// Waits for a signal, until `moment` on the wait_clock() at the latest.
void wait_on_condition(pthread_cond_t *condition, pthread_mutex_t *lock, fsm_time moment);

#endif
