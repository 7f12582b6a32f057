#include "connectors/system/wait.h"

#include <time.h>

#define MOST_ARREARS FSM_MS(100) // a game that has stood still does not race to catch up
#define NAP FSM_MS(50)

fsm_time wait_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (fsm_time)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool wait_is_cancelled(const bot_join_options *options)
{
    return options->cancelled && options->cancelled(options->user);
}

bool pace_keep(struct pace *pace, fsm_time game_time, const bot_join_options *options)
{
    if (pace->speed <= 0) {
        return true;
    }
    fsm_time due = (fsm_time)fmin((double)game_time / pace->speed, (double)(INT64_MAX / 4));
    fsm_time now = wait_clock();
    if (!pace->began || now - (pace->began + due) > MOST_ARREARS) {
        pace->began = now - due;
    }
    for (fsm_time left; (left = pace->began + due - wait_clock()) > 0;) {
        if (options && wait_is_cancelled(options)) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = (left < NAP ? left : NAP) * 1000}, NULL);
    }
    return true;
}

void wait_init_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void wait_on_condition(pthread_cond_t *condition, pthread_mutex_t *lock, fsm_time moment)
{
    struct timespec until = {moment / FSM_SECONDS(1), moment % FSM_SECONDS(1) * 1000};
    pthread_cond_timedwait(condition, lock, &until);
}
