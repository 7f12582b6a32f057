#include "os/clock.h"

#include <time.h>

#define NAP 50000 // short, since a signal that cancels may go to another thread

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool clock_sleep_until(int64_t moment, bool (*is_cancelled)(void *user), void *user)
{
    for (int64_t left; (left = moment - clock_now()) > 0;) {
        if (is_cancelled && is_cancelled(user)) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = (left < NAP ? left : NAP) * 1000}, NULL);
    }
    return true;
}

void clock_init_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t moment)
{
    struct timespec until = {moment / 1000000, moment % 1000000 * 1000};
    pthread_cond_timedwait(condition, lock, &until);
}
