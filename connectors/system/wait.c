#include "connectors/system/wait.h"

#include <time.h>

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
