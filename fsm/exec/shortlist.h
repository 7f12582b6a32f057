// What can fire in each leaf of a settled executor, worked out with the machine.
//
// A leaf says which states around it are active, and in a settled executor none of them has
// finished. So the walk through the tree that choose.c makes is made once, and leaves a list of
// guards to ask. Likewise, where nothing can wait, a transition comes down to a list of calls.
#ifndef FSM_EXEC_SHORTLIST_H
#define FSM_EXEC_SHORTLIST_H

#include "fsm/exec/step.h"

/// What a shortlist is for. Each event's key has one of its own.
enum {
    SHORTLIST_POLL,
    SHORTLIST_ALWAYS,
    SHORTLIST_EVENTS,
};

/// The records that planned calls do not give.
#define UNPLANNED_TRACES                                                                          \
    (FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_PHASE | FSM_TRACE_HOOK | FSM_TRACE_TRANSITION | \
     FSM_TRACE_DEFERRED | TRACE_PARTS)

/// An exit, an action or an entry. They are all alike, so that following them takes no branch.
struct planned_call {
    void (*call)(const fsm_tick *tick, void *user);
    void *user;
    uint64_t during, after; ///< The slot's `packed`.
    fsm_time keeps_time;    ///< All ones; or zero if time in the slot starts now.
    uint32_t state;
    uint16_t slot; ///< In bytes from the executor's start.
    bool is_last;
};

/// A transition that could fire. The strongest come first, and a list ends with all zeros.
struct option {
    guard_test *test; ///< NULL if it has no guard. A guard's own C, if that is all there is to it.
    const void *user;
    uint32_t subject;
    uint32_t subject_slot; ///< In bytes from the executor's start.
    const struct transition *transition;
    const struct state *domain;
    const struct planned_call *calls; ///< NULL if firing it takes more than calls.
    uint32_t leaf;                    ///< After those,
    uint16_t chores;                  ///< and that leaf's.
    uint16_t swaps; ///< The slot, if they are only one exit from that and one entry into it.
};

static inline const struct option *shortlist_for(const fsm_machine *machine, uint32_t leaf,
                                                 uint32_t purpose)
{
    return machine->shortlists[(size_t)leaf * machine->shortlist_width + purpose];
}

/// The first option whose guard holds, or NULL.
INLINED const struct option *first_open(fsm_exec *exec, fsm_tick *tick, const struct option *option)
{
    for (; option->test; option++) {
        const struct slot *slot = exec_part(exec, option->subject_slot);
        tick->state.index = option->subject;
        tick->in_state = tick->now - slot->entered_at;
        if (RARELY(IS_TRACED(exec, FSM_TRACE_CONDITION)
                       ? guard_holds(tick, option->transition->guard)
                       : option->test(tick, option->user))) {
            return option;
        }
    }
    return option->transition ? option : NULL;
}

INLINED void follow(fsm_tick *tick, struct slot *slot, const struct planned_call *planned,
                    fsm_time in_state)
{
    slot->packed = planned->during;
    tick->state.index = planned->state;
    tick->in_state = in_state;
    planned->call(tick, planned->user);
}

INLINED void follow_calls(fsm_exec *exec, fsm_tick *tick, const struct option *option)
{
    const struct planned_call *planned = option->calls;
    exec->leaf = option->leaf;
    exec->chores = (exec->chores & (IS_BUSY | IS_WATCHED | CHORE_NEWS)) | option->chores;
    exec->moved |= option->domain != NULL;
    if (!RARELY(!option->swaps)) { // the commonest move, which is worth a straight line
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

/// Gives the machine its shortlists, unless they would be too many or would depend on other
/// regions.
void plan_shortlists(fsm_machine *machine);

#endif
