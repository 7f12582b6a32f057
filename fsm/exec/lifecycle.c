// Taking states through their phases.
#include "fsm/exec/dice.h"
#include "fsm/exec/step.h"

#include <string.h>

static void set_phase(struct step *step, const struct state *state, fsm_phase phase)
{
    struct slot *slot = slot_of(step, state);
    slot->phase = (uint8_t)phase;
    if (state->parent) {
        TRACE(step->exec, FSM_TRACE_PHASE, .state = {state->id}, .phase = phase,
              .outcome = (fsm_outcome)slot->outcome);
    }
}

static const fsm_tick *announce(struct step *step, const struct state *state, fsm_hook hook)
{
    TRACE(step->exec, FSM_TRACE_HOOK, .state = {state->id}, .hook = hook);
    return tick_for(step, state);
}

static void tell(struct step *step, const struct state *state, fsm_hook hook,
                 void (*function)(const fsm_tick *, void *))
{
    if (function) {
        const fsm_tick *tick = announce(step, state, hook);
        function(tick, exec_data(step->exec, state));
    }
}

static void call_back(struct step *step, const struct state *state, fsm_hook hook,
                      void (*function)(const fsm_tick *, void *), const struct slot *slot)
{
    if (function) {
        TRACE(step->exec, FSM_TRACE_HOOK, .state = {state->id}, .hook = hook);
        step->tick.state.index = state->id;
        step->tick.in_state = step->tick.now - slot->entered_at;
        function(&step->tick, state->callbacks.user);
    }
}

/// Whether a wait is over. One that is not is asked no more in this step.
static bool ask(struct step *step, const struct state *state, fsm_hook hook,
                bool (*function)(const fsm_tick *, void *))
{
    struct slot *slot = slot_of(step, state);
    if (!function || step->is_stopping) {
        return true;
    }
    if (!slot->asked) {
        const fsm_tick *tick = announce(step, state, hook);
        slot->asked = !function(tick, exec_data(step->exec, state));
    }
    return !slot->asked;
}

// Winding down

/// Takes one state as far towards being clean as it will go. True if it is there.
static bool wind_down_state(struct step *step, const struct state *state)
{
    const fsm_behaviour *hooks = &state->behaviour;
    struct slot *slot = slot_of(step, state);
    if (slot->phase == FSM_PHASE_READYING || slot->phase == FSM_PHASE_RUNNING) {
        slot->asked = false;
        set_phase(step, state, FSM_PHASE_INTERRUPTING);
        tell(step, state, FSM_HOOK_INTERRUPT, hooks->interrupt);
    }
    if (slot->phase == FSM_PHASE_FINISHING ||
        (slot->phase == FSM_PHASE_INTERRUPTING &&
         ask(step, state, FSM_HOOK_IS_INTERRUPTED, hooks->is_interrupted))) {
        set_phase(step, state, FSM_PHASE_CLEANING);
        tell(step, state, FSM_HOOK_CLEANUP, hooks->cleanup);
    }
    if (slot->phase == FSM_PHASE_CLEANING &&
        (step->urgent || ask(step, state, FSM_HOOK_IS_CLEANED, hooks->is_cleaned))) {
        set_phase(step, state, slot->outcome ? FSM_PHASE_RESTING : FSM_PHASE_STOPPED);
    }
    return slot->phase >= FSM_PHASE_STOPPED;
}

bool wind_down(struct step *step, uint32_t first, uint32_t end)
{
    uint32_t waiting = end; // the lowest slot that is not clean, which holds up its ancestors
    for (uint32_t i = end; i-- > first;) {
        const struct state *state = state_in(step, i);
        if (slot_is_active(&step->exec->slots[i]) &&
            (waiting < state->slot_end || !wind_down_state(step, state))) {
            waiting = i;
        }
    }
    return waiting == end;
}

void clean_up_ended(struct step *step)
{
    for (uint32_t i = 0; i < states_of(step)->slot_end; i++) {
        if (slot_is_ending(&step->exec->slots[i])) {
            uint32_t end = state_in(step, i)->slot_end;
            wind_down(step, i, end);
            i = end - 1;
        }
    }
}

static void exit_state(struct step *step, const struct slot *slot)
{
    const struct state *state = &states_of(step)[slot->state];
    if (IS_TRACED(step->exec, TRACE_PARTS)) {
        trace_parts_left(step, state);
    }
    TRACE(step->exec, FSM_TRACE_EXIT, .state = {state->id});
    call_back(step, state, FSM_HOOK_EXIT, state->callbacks.exit, slot);
    script_act(step, state, state->exit_script);
}

void exit_states(struct step *step, uint32_t first, uint32_t end)
{
    struct slot *slots = step->exec->slots;
    for (uint32_t i = first; i < end; i++) {
        if (slot_is_active(&slots[i]) && state_in(step, i)->history_size) {
            history_save(step->exec, state_in(step, i));
        }
    }
    for (struct slot *slot = slots + end; slot-- > slots + first;) {
        if (slot_is_active(slot)) {
            exit_state(step, slot);
        }
        *slot = (struct slot){0};
    }
}

// Finishing

/// How the regions of a parallel state have finished, taken together.
static fsm_outcome outcome_of_regions(const struct step *step, const struct state *parallel)
{
    fsm_outcome outcome = FSM_DONE;
    FOR_EACH_CHILD(region, parallel) {
        if (kind_is_history(region->kind)) {
            continue;
        }
        fsm_outcome own = (fsm_outcome)slot_of(step, region)->outcome;
        if (own == FSM_CONTINUE) {
            return FSM_CONTINUE;
        }
        outcome = own == FSM_FAILED ? own : outcome;
    }
    return outcome;
}

/// Finishes a running state, and with it any parent that has been waiting for that.
static void finish(struct step *step, const struct state *state, fsm_outcome outcome)
{
    // What the "done.state" event carries: a final child's result, or else the answer of `run`.
    const char *data = outcome == FSM_DONE ? "\"done\"" : "\"failed\"";
    while (outcome && slot_of(step, state)->phase == FSM_PHASE_RUNNING) {
        const struct state *parent = state->parent;
        bool is_final = state->kind == FSM_STATE_FINAL;
        slot_of(step, state)->outcome = (uint8_t)outcome;
        set_phase(step, state, FSM_PHASE_FINISHING);
        if (!parent) {
            return;
        }
        if (exec_inbox(step->exec) && !is_final) {
            announce_done(step, state, data);
        }
        data = is_final && parent->parent ? script_result(step, state) : NULL;
        outcome = parent->kind == FSM_STATE_PARALLEL ? outcome_of_regions(step, parent)
                  : is_final                         ? outcome
                                                     : FSM_CONTINUE;
        state = parent;
    }
}

void dismiss(struct step *step, const struct state *state)
{
    if (slot_of(step, state)->phase == FSM_PHASE_RUNNING) {
        slot_of(step, state)->answered = true;
        set_phase(step, state, FSM_PHASE_FINISHING);
    }
}

void revive(struct step *step, const struct state *state)
{
    for (; state; state = state->parent) {
        struct slot *slot = slot_of(step, state);
        slot->outcome = FSM_CONTINUE;
        slot->answered = false;
        if (!state->parent) {
            slot->phase = FSM_PHASE_RUNNING; // the top level has nothing to clean up
        } else if (slot->phase == FSM_PHASE_RESTING) {
            set_phase(step, state, FSM_PHASE_STOPPED);
        }
    }
}

// Winding up

static void enter(struct step *step, const struct state *state, struct slot *slot)
{
    struct slot planned = *slot;
    slot->entered_at = step->tick.now;
    slot->phase = FSM_PHASE_STOPPED;
    roll_for_state(step->exec, state);
    if (IS_TRACED(step->exec, TRACE_PARTS)) {
        trace_parts_entered(step, state);
    }
    TRACE(step->exec, FSM_TRACE_ENTER, .state = {state->id});
    script_act(step, state, state->entry_script);
    call_back(step, state, FSM_HOOK_ENTER, state->callbacks.enter, slot);
    script_act(step, state, planned.by_default ? state->initial_script : 0);
    script_act(step, state,
               planned.fallen_back ? states_of(step)[planned.fallen_back].initial_script : 0);
    if (state->timer_count) {
        watch_timers(tick_for(step, state), state, true);
    }
}

void reset_data(fsm_exec *exec, const struct state *state)
{
    size_t size = state->behaviour.data_size;
    if (state->starting_data) {
        memcpy(exec_data(exec, state), state->starting_data, size);
    } else if (size) {
        memset(exec_data(exec, state), 0, size);
    }
}

static void init(struct step *step, const struct state *state)
{
    reset_data(step->exec, state);
    set_phase(step, state, FSM_PHASE_READYING);
    tell(step, state, FSM_HOOK_INIT, state->behaviour.init);
}

/// Takes one state as far towards running as it will go. True if it is there.
static bool wind_up_state(struct step *step, const struct state *state)
{
    struct slot *slot = slot_of(step, state);
    if (slot->phase == FSM_PHASE_PENDING) {
        enter(step, state, slot);
    }
    if (slot->phase == FSM_PHASE_STOPPED) {
        init(step, state);
    }
    if (slot->phase == FSM_PHASE_READYING &&
        ask(step, state, FSM_HOOK_IS_READY, state->behaviour.is_ready)) {
        set_phase(step, state, FSM_PHASE_RUNNING);
    }
    return slot->phase == FSM_PHASE_RUNNING;
}

void wind_up(struct step *step)
{
    bool reached_final = false;
    for (uint32_t i = 0; i < states_of(step)->slot_end; i++) {
        const struct state *state = state_in(step, i);
        if (!step->exec->slots[i].phase) {
            continue;
        }
        if (is_leaving(step, i) || !wind_up_state(step, state)) {
            i = state->slot_end - 1;
        } else if (state->kind == FSM_STATE_FINAL) {
            bool fails = step->exec->machine->image.states[state->id].flags & STATE_FAILS;
            finish(step, state, fails ? FSM_FAILED : FSM_DONE);
            reached_final = true;
        }
    }
    if (reached_final) {
        clean_up_ended(step);
    }
}

// Running

void finish_running(struct step *step, const struct state *state, fsm_outcome outcome)
{
    exec_unsettle(step->exec);
    slot_of(step, state)->answered = true;
    drop_moves_within(step, state);
    finish(step, state, outcome == FSM_DONE ? FSM_DONE : FSM_FAILED);
}

void run_states(struct step *step)
{
    for (uint32_t i = 0; i < states_of(step)->slot_end; i++) {
        const struct state *state = state_in(step, i);
        const struct slot *slot = &step->exec->slots[i];
        if (slot->phase == FSM_PHASE_RUNNING && !is_leaving(step, i)) {
            call_back(step, state, FSM_HOOK_UPDATE, state->callbacks.update, slot);
            fsm_outcome outcome = state->behaviour.run
                                      ? state->behaviour.run(announce(step, state, FSM_HOOK_RUN),
                                                             exec_data(step->exec, state))
                                      : FSM_CONTINUE;
            if (outcome) {
                finish_running(step, state, outcome);
            }
        }
        if (slot->phase && slot->phase != FSM_PHASE_RUNNING) {
            i = state->slot_end - 1;
        }
    }
}
