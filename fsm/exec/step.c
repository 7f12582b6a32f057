// A step, as docs/rules.md lists it.
#include "fsm/exec/step.h"

void step_begin(struct step *step, fsm_exec *exec, fsm_time elapsed)
{
    const fsm_machine *machine = exec->machine;
    struct inbox *inbox = exec_inbox(exec);
    exec->pace = PACE_BUSY;
    exec->now += elapsed;
    step->tick.context = exec->context;
    step->tick.exec = step->exec = exec;
    step->tick.now = exec->now;
    step->tick.elapsed = elapsed;
    step->tick.event = inbox ? inbox->event : NULL;
    step->machine = machine;
    step->states = machine->states;
    step->inbox = inbox;
    if (WITH_LIFECYCLE) {
        step->moves = machine->move_capacity ? exec_moves(exec) : &step->only_move;
        step->parted_from = NULL;
        step->failure = FSM_OK;
        step->hasty = step->urgent = false;
        for (uint32_t i = 0; i < machine->states->slot_end; i++) {
            exec->slots[i].asked = false;
        }
    }
}

/// Leaves every state, and forgets all that was asked of them.
static void leave_everything(struct step *step, const struct state *final)
{
    exit_states(step, 1, step->states->slot_end);
    if (final) {
        script_result(step, final);
    }
    step->exec->slots[0] = (struct slot){0};
    step->exec->move_count = 0;
    step->exec->deferred = false;
    desk_clear(step->exec);
    if (step->inbox) {
        inbox_clear(step->inbox);
    }
}

static void finish_machine(struct step *step)
{
    fsm_exec *exec = step->exec;
    uint32_t final = exec->slots[1].state;
    leave_everything(step, &step->states[final]);
    exec->slots[1].state = final; // for fsm_exec_final_state(); the slot counts as empty
    exec->stage = EXEC_FINISHED;
    TRACE(exec, FSM_TRACE_FINISH, .state = {final});
}

/// Whether it has one region and all its states are running. If so, `leaf` is the last of them.
static bool is_steady(struct step *step)
{
    fsm_exec *exec = step->exec;
    uint32_t i = 0;
    for (; i < step->states->slot_end && exec->slots[i].phase == FSM_PHASE_RUNNING; i++) {
        exec->leaf = exec->slots[i].state;
    }
    return i && !step->machine->has_parallel && state_is_leaf(&step->states[exec->leaf]) &&
           !exec->move_count;
}

static uint8_t next_pace(struct step *step)
{
    const fsm_exec *exec = step->exec;
    const fsm_machine *machine = step->machine;
    if (WITH_LIFECYCLE && !is_steady(step)) {
        return 0;
    }
    bool is_plain = !WITH_EVERYTHING || (machine->shortlists && !exec->traced);
    bool is_quiet = !exec->triggered && !exec->deferred && !(step->inbox && step->inbox->waiting);
    bool is_calm = is_quiet && step->states[exec->leaf].is_screened &&
                   !IS_TRACED(exec, FSM_TRACE_CANDIDATE | FSM_TRACE_WAITING);
    unsigned calm = !is_calm                                ? 0
                    : WITH_REQUESTS && machine->layout.desk ? desk_pace(exec)
                                                            : PACE_CALM;
    bool is_prompt = is_plain && is_quiet && !(machine->causes & CAUSE_ALWAYS) && step->inbox &&
                     !step->inbox->event;
    return (uint8_t)((is_plain ? PACE_PLAIN : 0) | (is_prompt ? PACE_PROMPT : 0) | calm);
}

fsm_status step_end(struct step *step, bool polled)
{
    fsm_exec *exec = step->exec;
    // The top level rests once it has reached a final state and that is clean.
    if (WITH_LIFECYCLE && exec->slots[0].phase == FSM_PHASE_RESTING) {
        finish_machine(step);
    }
    if (exec->triggered) {
        pass_triggers(exec, polled);
    }
    if (WITH_EVERYTHING && step->inbox && step->inbox->loss) {
        step->failure = step->inbox->loss;
        step->inbox->loss = FSM_OK;
    }
    exec->pace = next_pace(step);
    return WITH_EVERYTHING && step->failure ? step->failure
           : exec->deferred                 ? FSM_WARNING_DEFERRED
                                            : FSM_OK;
}

void step_start(struct step *step)
{
    fsm_exec *exec = step->exec;
    if (exec->stage != EXEC_NEW || !WITH_EVERYTHING) {
        return;
    }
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
    watch_timers(tick_for(step, first_leaf(step, step->states)), step->states, true);
    if (step->inbox) {
        run_to_completion(step, false);
    }
}

void step_stop(struct step *step)
{
    if (step->exec->stage != EXEC_FINISHED) {
        step->hasty = true;
        wind_down(step, 1, step->states->slot_end);
        leave_everything(step, NULL);
        step->exec->stage = EXEC_STOPPED;
    }
}

static bool is_running(const struct step *step)
{
    return !WITH_EVERYTHING || step->exec->stage == EXEC_RUNNING;
}

/// The numbers are those of "A step" in docs/rules.md. 1 is step_begin(), and 9 step_end().
static void take_step(struct step *step)
{
    bool has_desk = WITH_REQUESTS && step->machine->layout.desk;
    if (WITH_LIFECYCLE) {
        clean_up_ended(step); // 2
    }
    if (step->machine->has_timers) {
        watch_all_timers(step); // 3
    }
    bool has_moves = poll_transitions(step); // 4
    if (has_desk) {
        age_requests(step->exec);
        choose_hop(step);
    }
    if (has_moves || WITH_LIFECYCLE) {
        make_moves(step); // 5 and 6
    }
    if (step->inbox || has_desk) {
        run_to_completion(step, true); // 7
    }
    if (IS_TRACED(step->exec, FSM_TRACE_WAITING)) {
        trace_waiting(step->exec);
    }
    if (step->machine->has_runs) {
        run_states(step); // 8
    }
}

fsm_status step_whole(fsm_exec *exec, fsm_time elapsed)
{
    struct step step;
    step_begin(&step, exec, elapsed);
    step_start(&step);
    if (is_running(&step)) {
        take_step(&step);
    }
    return step_end(&step, true);
}

fsm_status step_events(fsm_exec *exec)
{
    struct step step;
    step_begin(&step, exec, 0);
    step_start(&step);
    if (is_running(&step)) {
        run_to_completion(&step, true);
    }
    step.inbox->event = NULL;
    return step_end(&step, false);
}
