// Firing a transition of a settled executor, where nothing can wait and all is known beforehand.
//
// What fire_transitions.c and lifecycle.c would do then comes down to a list of calls, each with
// the value that one slot has meanwhile. No hook can tell the two apart.
#ifndef FSM_EXEC_PLANNED_CALLS_H
#define FSM_EXEC_PLANNED_CALLS_H

#include "fsm/exec/step.h"

/// The records that planned calls do not give.
#define UNPLANNED_TRACES \
    (FSM_TRACE_ENTER | FSM_TRACE_EXIT | FSM_TRACE_PHASE | FSM_TRACE_HOOK | TRACE_PARTS)

/// They are all alike, so that following them takes no branch.
struct planned_call {
    void (*call)(const fsm_tick *tick, void *user);
    void *user;
    uint64_t during, after; ///< The slot's `packed`.
    fsm_time keeps_time;    ///< All ones; or zero if time in the slot starts now.
    uint32_t state;         ///< For the tick.
    uint32_t slot;          ///< In bytes from the executor's start.
};

struct call_list {
    const struct planned_call *first;
    uint16_t count;
    uint16_t before_firing; ///< So many of them come before the record of the transition.
    bool is_swap;           ///< There are two: out of a slot, and into the same.
};

INLINED void follow(fsm_tick *tick, struct slot *slot, const struct planned_call *planned,
                    fsm_time in_state)
{
    slot->packed = planned->during;
    tick->state.index = planned->state;
    tick->in_state = in_state;
    planned->call(tick, planned->user);
}

INLINED void follow_some(fsm_exec *exec, fsm_tick *tick, const struct planned_call *planned,
                         const struct planned_call *end)
{
    for (; planned < end; planned++) {
        struct slot *slot = exec_part(exec, planned->slot);
        fsm_time in_state = (tick->now - slot->entered_at) & planned->keeps_time;
        slot->entered_at = tick->now - in_state;
        follow(tick, slot, planned, in_state);
        slot->packed = planned->after;
    }
}

INLINED void follow_calls(fsm_exec *exec, fsm_tick *tick, const struct call_list *calls)
{
    const struct planned_call *planned = calls->first;
    if (RARELY(!calls->is_swap)) {
        follow_some(exec, tick, planned, planned + calls->count);
        return;
    }
    struct slot *slot =
        exec_part(exec, planned->slot); // The commonest move is worth a straight line.
    follow(tick, slot, planned, tick->now - slot->entered_at);
    slot->entered_at = tick->now;
    follow(tick, slot, planned + 1, 0);
    slot->packed = planned[1].after;
}

/// The same, for an executor whose observers want to be told of the move.
void follow_calls_openly(fsm_exec *exec, fsm_tick *tick, const struct call_list *calls,
                         const struct move *move);

/// Only counts while the machine has no `calls`, and otherwise fills them in.
struct call_planner {
    const fsm_machine *machine;
    size_t count, first;      ///< Of all so far, and before the list at hand.
    struct planned_call last; ///< Its `call` may be NULL.
};

/// Returns the leaf afterwards, or NULL if firing the transition takes more than calls.
const struct state *plan_calls(struct call_planner *planner, const struct state *leaf,
                               const struct transition *transition, const struct state *domain,
                               struct call_list *calls);

#endif
