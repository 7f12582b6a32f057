// fsm_exec_step() and fsm_exec_send(): each takes a shortcut if one applies, and otherwise the
// general step.
#include "fsm/exec/fast/idle_check.h"
#include "fsm/exec/fast/shortlist.h"
#include "fsm/exec/step.h"

#include <botwright/fsm/params.h>

#include <string.h>

static bool can_pass(const fsm_exec *exec, fsm_time elapsed)
{
    return (int64_t)(((uint64_t)exec->now + (uint64_t)elapsed) | (uint64_t)elapsed) >= 0;
}

/// Lets the time pass, if that is all that a step would do. With `values`, which are whole vectors,
/// it sets the parameters on the way.
static inline __attribute__((always_inline)) bool pass_idly(fsm_exec *exec, fsm_time elapsed,
                                                            const floats *values)
{
    const fsm_machine *machine = exec->machine;
    const struct idle_check *idle_check = idle_check_of(machine, exec->leaf);
    fsm_time now = exec->now + elapsed;
    const struct idle_range *range =
        &idle_check->ranges[0][now - exec->slots[idle_check->slot].entered_at >= idle_check->late];
    floats *params = (floats *)exec_params(exec);
    for (int32_t left = (int32_t)machine->param_count;; range += 2, params++) {
        floats four = values ? *values++ : *params;
        if (values) {
            *params = four =
                (floats)(((lanes)four & range->is_float) | ((four != 0) & (lanes)range->one));
        }
        if (!all_lanes((range->low <= four) & (four <= range->high))) {
            return false;
        }
        if ((left -= LANES) <= 0) {
            exec->now = now;
            return true;
        }
    }
}

static __attribute__((noinline)) fsm_status age_or_step(fsm_exec *exec, fsm_time elapsed)
{
    if (will_any_run_out(exec) || !pass_idly(exec, elapsed, NULL)) {
        return step_whole(exec, elapsed, NULL);
    }
    age_requests(exec);
    return FSM_OK;
}

static fsm_status step_by_shortcut(fsm_exec *exec, fsm_time elapsed)
{
    return exec->shortcuts & SHORTCUT_PLAIN         ? step_whole_plain(exec, elapsed)
           : exec->shortcuts & SHORTCUT_IDLE_AGEING ? age_or_step(exec, elapsed)
                                                    : step_whole(exec, elapsed, NULL);
}

fsm_status fsm_exec_step(fsm_exec *exec, fsm_time elapsed)
{
    if (exec_is_busy(exec) || !can_pass(exec, elapsed)) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    return exec->shortcuts & SHORTCUT_IDLE && pass_idly(exec, elapsed, NULL)
               ? FSM_OK
               : step_by_shortcut(exec, elapsed);
}

fsm_status fsm_exec_step_forcing(fsm_exec *exec, fsm_time elapsed, fsm_transition_id transition)
{
    fsm_transition_info info = fsm_machine_transition(exec->machine, transition);
    if (exec_is_busy(exec) || !can_pass(exec, elapsed) || !info.to.index || info.on_request) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    return step_whole(exec, elapsed, exec->machine->declared[transition.index]);
}

static __attribute__((noinline)) fsm_status set_and_step(fsm_exec *exec, fsm_time elapsed,
                                                         const float *values)
{
    if (exec_is_busy(exec) || !can_pass(exec, elapsed)) {
        return fsm_exec_step(exec, elapsed);
    }
    set_params(exec, values);
    return exec->machine->has_whole_vectors ? step_by_shortcut(exec, elapsed)
                                            : fsm_exec_step(exec, elapsed);
}

fsm_status fsm_exec_step_with(fsm_exec *exec, fsm_time elapsed, const float *values)
{
    bool is_whole = exec->machine->has_whole_vectors && values;
    return exec->shortcuts & SHORTCUT_IDLE && is_whole && can_pass(exec, elapsed) &&
                   pass_idly(exec, elapsed, (const floats *)values)
               ? FSM_OK
               : set_and_step(exec, elapsed, values);
}

static __attribute__((noinline)) fsm_status queue_and_take(fsm_exec *exec, uint32_t key)
{
    fsm_status status = fsm_exec_post(exec, &exec->machine->events[key]);
    return status || exec_is_busy(exec) ? status : step_events(exec);
}

__attribute__((aligned(64))) fsm_status fsm_exec_send(fsm_exec *exec, fsm_event_id event)
{
    const fsm_machine *machine = exec->machine;
    if (event.index - 1 >= machine->event_count) {
        return FSM_ERROR_UNKNOWN;
    }
    if (!(exec->shortcuts & SHORTCUT_DIRECT_EVENT)) {
        return queue_and_take(exec, event.index);
    }
    const struct option *options =
        shortlist_for(machine, exec->leaf, SHORTLIST_EVENTS + event.index);
    return options ? step_event_plain(exec, options) : FSM_OK;
}
