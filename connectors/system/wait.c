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
