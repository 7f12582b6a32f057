// Ruling out, with no branch, that any polled transition of a state or of those around it can fire.
//
// Each transition has a lane, or one for each way in which its guard can hold. A lane tests
// something that the guard needs: a parameter in a range, and a time in the state. What gets
// through is then judged in full, so a screen may let too much through, but never too little.
#ifndef FSM_SCREEN_H
#define FSM_SCREEN_H

#include "fsm/machine.h"

#define LANES 4

typedef float floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4)));

struct screen {
    floats low, high;
    floats after; ///< In microseconds. Rounding both sides alike keeps "at least" true.
    uint16_t params[LANES];
    uint32_t slot; ///< The state's.
    uint32_t more; ///< How far on the screen with its further lanes is, if it has one.
};

/// Which values of four parameters leave an executor calm: any float, and of the others 0 and `on`.
struct usual {
    lanes is_switch;
    floats on; ///< 1 for a bool, 0 for a trigger.
};

static inline bool any_lane(lanes set)
{
#ifdef __SSE__
    return __builtin_ia32_movmskps((floats)set);
#else
    return set[0] | set[1] | set[2] | set[3];
#endif
}

static inline bool screen_lets_through(const struct screen *screen, const float *params,
                                       fsm_time in_state)
{
    for (;; screen += screen->more) {
        const uint16_t *at = screen->params;
        floats values = {params[at[0]], params[at[1]], params[at[2]], params[at[3]]};
        // Put this way round, NaN is in every range.
        lanes outside = (values < screen->low) | (values > screen->high);
        if (any_lane(~outside & (screen->after <= (float)in_state))) {
            return true;
        }
        if (!screen->more) {
            return false;
        }
    }
}

/// Screens the leaves in which time alone gives a step nothing to do.
void plan_screens(fsm_machine *machine);

#endif
