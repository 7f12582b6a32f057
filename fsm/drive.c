// The calls that drive an executor, each of which does no more than the executor's pace asks.
#include "fsm/screen.h"
#include "fsm/step.h"

#include <botwright/fsm/params.h>

#include <string.h>

static bool can_pass(const fsm_exec *exec, fsm_time elapsed)
{
    return (uint64_t)elapsed <= (uint64_t)(INT64_MAX - exec->now);
}

/// Lets the time pass, if that is all that a step would do.
static inline bool pass_calmly(fsm_exec *exec, fsm_time elapsed)
{
    const struct screen *screen = &exec->machine->screens[exec->leaf];
    fsm_time in_state = exec->now + elapsed - exec->slots[screen->slot].entered_at;
    if (screen_lets_through(screen, exec_params(exec), in_state)) {
        return false;
    }
    exec->now += elapsed;
    return true;
}

static __attribute__((noinline)) fsm_status age_or_step(fsm_exec *exec, fsm_time elapsed)
{
    if (will_any_run_out(exec) || !pass_calmly(exec, elapsed)) {
        return step_whole(exec, elapsed);
    }
    age_requests(exec);
    return FSM_OK;
}

static fsm_status step_at_pace(fsm_exec *exec, fsm_time elapsed)
{
    return exec->pace & PACE_PLAIN    ? step_whole_plain(exec, elapsed)
           : exec->pace & PACE_AGEING ? age_or_step(exec, elapsed)
                                      : step_whole(exec, elapsed);
}

fsm_status fsm_exec_step(fsm_exec *exec, fsm_time elapsed)
{
    if (exec_is_busy(exec) || !can_pass(exec, elapsed)) {
        return exec_is_busy(exec) ? FSM_ERROR_BUSY : FSM_ERROR_ARGUMENT;
    }
    return exec->pace & PACE_CALM && pass_calmly(exec, elapsed) ? FSM_OK
                                                                : step_at_pace(exec, elapsed);
}

/// Copies the values, unless one sets a trigger or is no bool's proper value.
static inline bool copy_calmly(fsm_exec *exec, const float *values)
{
    const fsm_machine *machine = exec->machine;
    float *params = exec_params(exec);
    uint32_t i = 0;
    for (; i + LANES <= machine->param_count; i += LANES) {
        const struct usual *usual = &machine->usual[i / LANES];
        floats given;
        memcpy(&given, &values[i], sizeof given);
        if (any_lane(usual->is_switch & (given != 0) & (given != usual->on))) {
            return false;
        }
        memcpy(&params[i], &given, sizeof given);
    }
    for (; i < machine->param_count; i++) {
        const struct usual *usual = &machine->usual[i / LANES];
        if (usual->is_switch[i % LANES] & (values[i] != 0) & (values[i] != usual->on[i % LANES])) {
            return false;
        }
        params[i] = values[i];
    }
    return true;
}

static __attribute__((noinline)) fsm_status set_and_step(fsm_exec *exec, fsm_time elapsed,
                                                         const float *values)
{
    if (!exec_is_busy(exec) && can_pass(exec, elapsed)) {
        set_params(exec, values);
    }
    return fsm_exec_step(exec, elapsed);
}

fsm_status fsm_exec_step_with(fsm_exec *exec, fsm_time elapsed, const float *values)
{
    if (!(exec->pace & PACE_CALM && can_pass(exec, elapsed) && copy_calmly(exec, values))) {
        return set_and_step(exec, elapsed, values);
    }
    return pass_calmly(exec, elapsed) ? FSM_OK : step_at_pace(exec, elapsed);
}

static __attribute__((noinline)) fsm_status queue_and_take(fsm_exec *exec, uint32_t key)
{
    fsm_status status = fsm_exec_post(exec, &exec->machine->events[key]);
    return status || exec_is_busy(exec) ? status : step_event(exec, key);
}

fsm_status fsm_exec_send(fsm_exec *exec, fsm_event_id event)
{
    const fsm_machine *machine = exec->machine;
    if (event.index - 1 >= machine->event_count) {
        return FSM_ERROR_UNKNOWN;
    }
    const struct inbox *inbox = exec_part(exec, machine->layout.inbox);
    bool is_next = exec->pace & PACE_PLAIN && !inbox->waiting && !(machine->causes & CAUSE_ALWAYS);
    return is_next ? step_event_plain(exec, event.index) : queue_and_take(exec, event.index);
}

static fsm_status drive(fsm_exec *exec, void (*part)(struct step *step))
{
    if (exec_is_busy(exec)) {
        return FSM_ERROR_BUSY;
    }
    struct step step;
    step_begin(&step, exec, 0);
    part(&step);
    return step_end(&step, false);
}

fsm_status fsm_exec_start(fsm_exec *exec)
{
    return drive(exec, step_start);
}

fsm_status fsm_exec_stop(fsm_exec *exec)
{
    return drive(exec, step_stop);
}

fsm_status fsm_exec_reset(fsm_exec *exec)
{
    fsm_status status = fsm_exec_stop(exec);
    if (status == FSM_OK) {
        memset(exec->slots, 0, exec->machine->layout.params - sizeof *exec);
        script_close(exec);
        clear_triggers(exec);
        exec->stage = EXEC_NEW;
    }
    return status;
}
