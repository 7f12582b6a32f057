// An executor's life and its step.
#include "fsm/desk.h"

#include <assert.h>
#include <string.h>

#define DEFAULT_MICROSTEP_LIMIT 10000
#define DEFAULT_REQUEST_CAPACITY 16

uint32_t exec_capacity(const fsm_machine *machine, const fsm_exec_options *options)
{
    uint32_t most = machine->routing ? machine->routing->request_count : 0;
    return options->request_capacity < most ? options->request_capacity : most;
}

size_t exec_size(const fsm_machine *machine, const fsm_exec_options *options)
{
    return machine->layout.size + exec_capacity(machine, options) * sizeof(struct claim);
}

fsm_status fsm_exec_create(fsm_machine *machine, const fsm_exec_options *options, fsm_exec **exec,
                           fsm_error *error)
{
    struct heap heap = machine->heap;
    *exec = NULL;
    if (machine->unbound) {
        return fsm_fail(error, FSM_ERROR_UNBOUND, "the machine cannot run: no C is bound to \"%s\"",
                        machine->unbound);
    }
    fsm_exec_options given = options ? *options : (fsm_exec_options){0};
    given.microstep_limit = given.microstep_limit ? given.microstep_limit : DEFAULT_MICROSTEP_LIMIT;
    given.request_capacity =
        given.request_capacity ? given.request_capacity : DEFAULT_REQUEST_CAPACITY;
    struct inbox *inbox = fsm_machine_has_events(machine) ? inbox_create(heap) : NULL;
    *exec = inbox || !fsm_machine_has_events(machine)
                ? heap_take(&heap, 1, exec_size(machine, &given))
                : NULL;
    if (!*exec) {
        inbox_destroy(inbox);
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while making an executor");
    }
    (*exec)->machine = fsm_machine_retain(machine);
    (*exec)->options = given;
    (*exec)->inbox = inbox;
    for (uint32_t i = 0; i < machine->image.header->param_count; i++) {
        exec_params(*exec)[i] = machine->image.params[i].initial;
    }
    if (machine->layout.desk) {
        exec_desk(*exec)->subset = machine->routing->initial_subset;
    }
    return FSM_OK;
}

void fsm_exec_destroy(fsm_exec *exec)
{
    if (!exec) {
        return;
    }
    assert(!exec->busy && "an executor was destroyed from its own callback");
    fsm_exec_stop(exec);
    exec_free(exec);
}

void exec_take_over(fsm_exec *heir, const fsm_exec *exec)
{
    heir->options = exec->options;
    heir->observers = exec->observers;
    heir->traced = exec->traced;
}

void exec_free(fsm_exec *exec)
{
    fsm_machine *machine = exec->machine;
    script_close(exec);
    inbox_destroy(exec->inbox);
    heap_free(&machine->heap, exec);
    fsm_machine_release(machine);
}

struct step step_begin(fsm_exec *exec, fsm_time elapsed)
{
    const fsm_machine *machine = exec->machine;
    exec->busy = true;
    exec->now += elapsed;
    for (uint32_t i = 0; i < machine->states->slot_end; i++) {
        exec->slots[i].asked = false;
    }
    return (struct step){
        .exec = exec,
        .states = machine->states,
        .moves = exec_moves(exec),
        .elapsed = elapsed,
    };
}

static void leave_everything(struct step *step, const struct state *final)
{
    exit_states(step, 1, step->states->slot_end);
    if (final) {
        script_result(step, final);
    }
    step->exec->slots[0] = (struct slot){0};
    step->exec->move_count = 0;
}

static void forget_messages(fsm_exec *exec)
{
    exec->deferred = false;
    desk_clear(exec);
    if (exec->inbox) {
        inbox_clear(exec->inbox);
    }
}

/// The top level rests once it has reached a final state and that is clean.
fsm_status step_end(struct step *step)
{
    fsm_exec *exec = step->exec;
    if (exec->slots[0].phase == FSM_PHASE_RESTING) {
        uint32_t final = exec->slots[1].state;
        leave_everything(step, &step->states[final]);
        exec->slots[1].state = final; // for fsm_exec_final_state(); the slot counts as empty
        exec->stage = EXEC_FINISHED;
        forget_messages(exec);
        TRACE(exec, FSM_TRACE_FINISH, .state = {final});
    }
    if (exec->triggered) {
        pass_triggers(exec, step->polled);
    }
    exec->busy = false;
    return step->failure ? step->failure : exec->deferred ? FSM_WARNING_DEFERRED : FSM_OK;
}

static void start(struct step *step)
{
    fsm_exec *exec = step->exec;
    exec->stage = EXEC_RUNNING;
    exec->slots[0] = (struct slot){.entered_at = exec->now, .phase = FSM_PHASE_RUNNING};
    if (!script_open(step)) {
        exec->slots[0] = (struct slot){0};
        exec->stage = EXEC_NEW;
        step->failure = FSM_ERROR_MEMORY;
        return;
    }
    script_act(step, step->states, step->states->entry_script);
    plan_entry(step, step->states, &step->states->initial);
    wind_up(step);
    watch_timers(step, step->states, true);
    if (exec->inbox) {
        run_to_completion(step, false);
    }
}

fsm_status fsm_exec_start(fsm_exec *exec)
{
    if (exec->busy) {
        return FSM_ERROR_BUSY;
    }
    struct step step = step_begin(exec, 0);
    if (exec->stage == EXEC_NEW) {
        start(&step);
    }
    return step_end(&step);
}

static void take_step(struct step *step)
{
    fsm_exec *exec = step->exec;
    bool has_desk = exec->machine->layout.desk;
    clean_up_ended(step);
    watch_all_timers(step);
    poll_transitions(step);
    if (has_desk) {
        age_requests(step);
        choose_hop(step);
    }
    make_moves(step);
    wind_up(step);
    if (exec->inbox || has_desk) {
        run_to_completion(step, true);
    }
    if (exec->traced & FSM_TRACE_WAITING) {
        trace_waiting(exec);
    }
    run_states(step);
}

fsm_status fsm_exec_step(fsm_exec *exec, fsm_time elapsed)
{
    if (exec->busy) {
        return FSM_ERROR_BUSY;
    }
    if (elapsed < 0 || elapsed > INT64_MAX - exec->now) {
        return FSM_ERROR_ARGUMENT;
    }
    struct step step = step_begin(exec, elapsed);
    if (exec->stage == EXEC_NEW) {
        start(&step);
    }
    if (exec->stage == EXEC_RUNNING) {
        take_step(&step);
    }
    step.polled = true;
    return step_end(&step);
}

fsm_status fsm_exec_stop(fsm_exec *exec)
{
    if (exec->busy) {
        return FSM_ERROR_BUSY;
    }
    struct step step = step_begin(exec, 0);
    if (exec->stage == EXEC_RUNNING) {
        step.hasty = true;
        wind_down(&step, 1, step.states->slot_end);
        leave_everything(&step, NULL);
    }
    if (exec->stage != EXEC_FINISHED) {
        exec->stage = EXEC_STOPPED;
    }
    forget_messages(exec);
    return step_end(&step);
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
