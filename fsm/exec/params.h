// Setting an executor's parameters.
#ifndef FSM_EXEC_PARAMS_H
#define FSM_EXEC_PARAMS_H

#include "fsm/exec/exec.h"

static inline void set_trigger(fsm_exec *exec, float *trigger)
{
    bool set = *trigger >= TRIGGER_SET || !exec_is_busy(exec);
    bool posted = trigger_is_posted(*trigger) || exec_is_busy(exec);
    *trigger = (set ? TRIGGER_SET : 0) + (posted ? TRIGGER_POSTED : 0);
    exec->triggered = true;
    exec_note_work(exec);
}

/// As fsm_exec_step_with() does.
INLINED void set_params(fsm_exec *exec, const float *values)
{
    const uint8_t *types = exec->machine->param_types;
    float *params = exec_params(exec);
    size_t i = 0, count = exec->machine->param_count;
#ifdef HAS_SSE2
    // Four at a time, for as long as no trigger is set or to be set.
    for (; i + 4 <= count && !RARELY(exec->chores & CHORE_NEWS); i += 4) {
        const struct four_params *four = &exec->machine->fours[i / 4];
        __m128 given = _mm_loadu_ps(values + i), is_true = _mm_cmpneq_ps(given, _mm_setzero_ps());
        if (RARELY(_mm_movemask_ps(is_true) & four->triggers)) {
            break;
        }
        _mm_storeu_ps(params + i,
                      _mm_or_ps(_mm_and_ps(given, _mm_loadu_ps((const float *)four->float_bits)),
                                _mm_and_ps(is_true, _mm_loadu_ps(four->bool_ones))));
    }
#endif
    for (; RARELY(i < count); i++) {
        if (types[i] != FSM_PARAM_TRIGGER) {
            params[i] = types[i] == FSM_PARAM_BOOL ? (float)(values[i] != 0) : values[i];
        } else if (values[i] != 0) {
            set_trigger(exec, &params[i]);
        }
    }
}

#endif
