// The questions that an executor answers.
#include "fsm/exec/step.h"

/// The slot of the state with this id, if there is such a state and it has one.
static const struct slot *find(const fsm_exec *exec, fsm_state_id state)
{
    bool exists = state.index - 1 < fsm_machine_state_count(exec->machine);
    return exists ? exec_find(exec, &exec->machine->states[state.index]) : NULL;
}

fsm_machine *fsm_exec_machine(const fsm_exec *exec)
{
    return exec->machine;
}

fsm_time fsm_exec_now(const fsm_exec *exec)
{
    return exec->now;
}

fsm_phase fsm_exec_phase(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot ? (fsm_phase)slot->phase : FSM_PHASE_INACTIVE;
}

bool fsm_exec_is_active(const fsm_exec *exec, fsm_state_id state)
{
    return fsm_exec_phase(exec, state) > FSM_PHASE_PENDING;
}

fsm_time fsm_exec_time_in_state(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot && slot_is_active(slot) ? exec->now - slot->entered_at : 0;
}

fsm_outcome fsm_exec_outcome(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *slot = find(exec, state);
    return slot ? (fsm_outcome)slot->outcome : FSM_CONTINUE;
}

void *fsm_exec_data(fsm_exec *exec, fsm_state_id state)
{
    return fsm_exec_is_active(exec, state) ? exec_data(exec, &exec->machine->states[state.index])
                                           : NULL;
}

fsm_state_id fsm_exec_next_active(const fsm_exec *exec, fsm_state_id state)
{
    const struct slot *from = find(exec, state);
    const struct slot *end = &exec->slots[exec->machine->states->slot_end];
    for (const struct slot *slot = from ? from : exec->slots; slot < end; slot++) {
        if (slot_is_active(slot) && slot->state > state.index) {
            return (fsm_state_id){slot->state};
        }
    }
    return (fsm_state_id){0};
}

fsm_state_id fsm_exec_final_state(const fsm_exec *exec)
{
    return (fsm_state_id){exec->stage == EXEC_FINISHED ? exec->slots[1].state : 0};
}

size_t fsm_exec_describe(const fsm_exec *exec, char *text, size_t size)
{
    struct text line = text_begin(text, size);
    text_add(&line, "%s", fsm_machine_state_name(exec->machine, fsm_exec_final_state(exec)));
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        text_add(&line, line.length ? " %s" : "%s", fsm_machine_state_name(exec->machine, state));
    }
    return line.length;
}

/// The sooner of `soonest` and the end of a wait of `length` that began at `start`, both from now.
static fsm_time sooner(const fsm_exec *exec, fsm_time soonest, fsm_time start, fsm_time length)
{
    fsm_time left = start == NOT_HOLDING ? 0 : length - (exec->now - start);
    return left > 0 && (soonest < 0 || left < soonest) ? left : soonest;
}

/// `source` has the guards, and `subject` the time in state.
static fsm_time soonest_of(const fsm_exec *exec, fsm_time soonest, const struct state *source,
                           const struct slot *subject)
{
    for (uint32_t t = 0; t < source->transition_count; t++) {
        const struct guard *guard = source->transitions[t].guard;
        for (uint32_t i = 0; guard && i < guard->span; i++) {
            if (guard[i].op == GUARD_IN_STATE) {
                soonest = sooner(exec, soonest, subject->entered_at, guard[i].value);
            } else if (guard[i].op == GUARD_HELD) {
                soonest = sooner(exec, soonest, exec_timers(exec)[guard[i].timer], guard[i].value);
            }
        }
    }
    return soonest;
}

static fsm_time time_to_event(const fsm_exec *exec)
{
    const struct queue *queues = exec_inbox(exec)->queues;
    const struct letter *delayed = queues[QUEUE_DELAYED].first;
    if (queues[QUEUE_INTERNAL].first || queues[QUEUE_EXTERNAL].first ||
        (delayed && delayed->due <= exec->now)) {
        return 0;
    }
    fsm_time soonest = script_time_to_timer(exec);
    return delayed ? sooner(exec, soonest, exec->now, delayed->due - exec->now) : soonest;
}

fsm_time fsm_exec_time_to_timer(const fsm_exec *exec)
{
    const struct state *states = exec->machine->states;
    if (exec->stage != EXEC_RUNNING || exec->deferred) {
        return exec->stage <= EXEC_RUNNING ? 0 : -1;
    }
    fsm_time soonest = exec_inbox(exec) ? time_to_event(exec) : -1;
    for (const struct slot *slot = exec->slots + 1; slot < exec->slots + states->slot_end; slot++) {
        if (slot_is_active(slot)) {
            soonest = soonest_of(exec, soonest, &states[slot->state], slot);
            soonest = soonest_of(exec, soonest, states, slot);
        }
    }
    return soonest;
}
