// Real time, in microseconds. It is only for timeouts and for slowing a game down: bots take their
// time from the game.
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/// The monotonic clock.
int64_t clock_now(void);

/// Sleeps until clock_now() reaches `moment`. False if `is_cancelled`, which may be NULL and is
/// asked twenty times a second, ends that early.
bool clock_sleep_until(int64_t moment, bool (*is_cancelled)(void *user), void *user);

/// Makes a condition for clock_wait_until().
void clock_init_condition(pthread_cond_t *condition);

/// Waits for a signal, until clock_now() reaches `moment` at the latest.
void clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t moment);

#endif
