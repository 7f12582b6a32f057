// The step once more, compiled for plain machines: see step.h. Their shortlists stand in for
// choose.c and fire_transitions.c.
#define STEP_IS_PLAIN

#include "fsm/exec/fast/shortlist.h"
#include "fsm/exec/step.c"

/// The first option whose guard holds, or NULL.
static inline const struct option *first_open(fsm_exec *exec, fsm_tick *tick,
                                              const struct option *option)
{
    while (__builtin_expect(option->test != NULL, false)) {
        tick->state.index = option->subject;
        tick->in_state = tick->now - exec->slots[option->subject_slot].entered_at;
        if (option->test(tick, option->user)) {
            return option;
        }
        if (!(++option)->calls) {
            return NULL;
        }
    }
    return option;
}

static inline void follow(fsm_tick *tick, struct slot *slot, const struct planned_call *planned,
                          fsm_time in_state)
{
    slot->packed = planned->during;
    tick->state.index = planned->state;
    tick->in_state = in_state;
    planned->call(tick, planned->user);
}

static inline void follow_calls(fsm_exec *exec, fsm_tick *tick, const struct option *option)
{
    const struct planned_call *planned = option->calls;
    exec->leaf = option->leaf;
    if (__builtin_expect(option->swaps != 0,
                         true)) { // the commonest move, which is worth a straight line
        struct slot *slot = exec_part(exec, option->swaps);
        follow(tick, slot, planned, tick->now - slot->entered_at);
        slot->entered_at = tick->now;
        follow(tick, slot, planned + 1, 0);
        slot->packed = planned[1].after;
        return;
    }
    do {
        struct slot *slot = exec_part(exec, planned->slot);
        fsm_time in_state = (tick->now - slot->entered_at) & planned->keeps_time;
        slot->entered_at = tick->now - in_state;
        follow(tick, slot, planned, in_state);
        slot->packed = planned->after;
    } while (!planned++->is_last);
}

bool choose_transitions(struct step *step, unsigned causes)
{
    uint32_t purpose = causes == CAUSE_POLL     ? SHORTLIST_POLL
                       : causes == CAUSE_ALWAYS ? SHORTLIST_ALWAYS
                                                : SHORTLIST_EVENTS + step->event_key;
    const struct option *options = shortlist_for(step->machine, step->exec->leaf, purpose);
    step->option = options ? first_open(step->exec, &step->tick, options) : NULL;
    return step->option;
}

bool poll_transitions(struct step *step)
{
    return choose_transitions(step, CAUSE_POLL);
}

void make_moves(struct step *step)
{
    step->exec->moved |= step->option->moves;
    follow_calls(step->exec, &step->tick, step->option);
}

__attribute__((flatten)) fsm_status step_whole_plain(fsm_exec *exec, fsm_time elapsed)
{
    return step_whole(exec, elapsed, NULL);
}

static __attribute__((noinline)) fsm_status take_the_rest(fsm_exec *exec)
{
    return step_events(exec);
}

__attribute__((aligned(64))) fsm_status step_event_plain(fsm_exec *exec,
                                                         const struct option *option)
{
    fsm_tick tick; // the state and its time are set before each call
    tick.context = exec->context;
    tick.exec = exec;
    tick.now = exec->now;
    tick.elapsed = 0;
    tick.event = option->event;
    exec->shortcuts = IN_STEP | IN_STEP_NO_NEW_WORK;
    if ((option = first_open(exec, &tick, option))) {
        follow_calls(exec, &tick, option);
    }
    if (!(exec->shortcuts & IN_STEP_NO_NEW_WORK)) {
        return take_the_rest(exec);
    }
    exec->shortcuts =
        SHORTCUT_PLAIN |
        SHORTCUT_DIRECT_EVENT; // idleness is not worth looking for until the next step
    return FSM_OK;
}
