// Holding a game back to a speed in real time.
#include "connectors/pace.h"

#define MOST_ARREARS FSM_MS(100) // a game that has stood still does not race to catch up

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
    fsm_time now = clock_now();
    if (!pace->began || now - (pace->began + due) > MOST_ARREARS) {
        pace->began = now - due;
    }
    return clock_sleep_until(pace->began + due, options ? options->cancelled : NULL,
                             options ? options->user : NULL);
}
