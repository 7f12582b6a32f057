// The calls that drive an executor, each of which does no more than the executor's pace asks.
#include "fsm/exec/screen.h"
#include "fsm/exec/step.h"

#include <botwright/fsm/params.h>

#include <string.h>

static bool can_pass(const fsm_exec *exec, fsm_time elapsed)
{
    return (int64_t)(((uint64_t)exec->now + (uint64_t)elapsed) | (uint64_t)elapsed) >= 0;
}

/// Lets the time pass, if that is all that a step would do. With `values`, which are whole vectors,
/// it sets the parameters on the way.
static inline __attribute__((always_inline)) bool pass_calmly(fsm_exec *exec, fsm_time elapsed,
                                                              const floats *values)
{
    const fsm_machine *machine = exec->machine;
    const struct screen *screen = screen_of(machine, exec->leaf);
    fsm_time now = exec->now + elapsed;
    const struct mesh *mesh =
        &screen->meshes[0][now - exec->slots[screen->slot].entered_at >= screen->late];
    floats *params = (floats *)exec_params(exec);
    for (int32_t left = (int32_t)machine->param_count;; mesh += 2, params++) {
        floats four = values ? *values++ : *params;
        if (values) {
            *params = four =
                (floats)(((lanes)four & mesh->is_float) | ((four != 0) & (lanes)mesh->one));
        }
        if (!all_lanes((mesh->low <= four) & (four <= mesh->high))) {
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
    if (will_any_run_out(exec) || !pass_calmly(exec, elapsed, NULL)) {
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
    return exec->pace & PACE_CALM && pass_calmly(exec, elapsed, NULL) ? FSM_OK
                                                                      : step_at_pace(exec, elapsed);
}

static __attribute__((noinline)) fsm_status set_and_step(fsm_exec *exec, fsm_time elapsed,
                                                         const float *values)
{
    if (exec_is_busy(exec) || !can_pass(exec, elapsed)) {
        return fsm_exec_step(exec, elapsed);
    }
    set_params(exec, values);
    return exec->machine->has_whole_vectors ? step_at_pace(exec, elapsed)
                                            : fsm_exec_step(exec, elapsed);
}

fsm_status fsm_exec_step_with(fsm_exec *exec, fsm_time elapsed, const float *values)
{
    bool is_whole = exec->machine->has_whole_vectors && values;
    return exec->pace & PACE_CALM && is_whole && can_pass(exec, elapsed) &&
                   pass_calmly(exec, elapsed, (const floats *)values)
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
    if (!(exec->pace & PACE_PROMPT)) {
        return queue_and_take(exec, event.index);
    }
    const struct option *options =
        shortlist_for(machine, exec->leaf, SHORTLIST_EVENTS + event.index);
    return options ? step_event_plain(exec, options) : FSM_OK;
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
