// What can fire in each leaf of a settled executor, worked out with the machine.
//
// A leaf says which states around it are active, and in a settled executor none of them has
// finished. So the walk through the tree that choose.c makes is made once, and leaves a list of
// guards to ask.
#ifndef FSM_EXEC_SHORTLIST_H
#define FSM_EXEC_SHORTLIST_H

#include "fsm/exec/planned_calls.h"

/// What a shortlist is for. Each event's key has one of its own.
enum {
    SHORTLIST_POLL,
    SHORTLIST_ALWAYS,
    SHORTLIST_EVENTS,
};

/// A transition that could fire. The strongest come first, and a list ends with all zeros. Those
/// for polling begin with one for each timer: it has no transition, and only looks at that.
struct option {
    guard_test *test; ///< NULL if it has no guard. A guard's own C, if that is all there is to it.
    const void *user;
    fsm_time least; ///< The time in state that it needs too, if `test` does not see to that.
    uint32_t subject;
    uint32_t subject_slot; ///< In bytes from the executor's start.
    const struct transition *transition;
    const struct state *domain;
    const struct routine *routine; ///< After the calls. NULL if firing it takes more than calls.
    struct call_list calls;
    bool is_c; ///< Its `test` is a condition's.
};

/// A state that has something to run. A list of them ends with all zeros.
struct runner {
    fsm_outcome (*run)(const fsm_tick *tick, void *data);
    uint32_t data; ///< In bytes from the executor's start, or 0.
    uint32_t state, slot;
};

/// All that a step needs to know of a leaf. Its shortlists lie just after it, and pointers to them
/// just before, since a step or an event waits for each load that leads to its first guard.
struct routine {
    const struct runner *runners; ///< Outermost first.
    const struct sieve *sieves;
    uint32_t leaf;
    uint16_t chores, sieve_count;
    struct option polls[]; ///< Then the other shortlists.
};

/// It holds NULL for an empty shortlist, but for polling.
static inline const struct option **shortlist_place(const struct routine *routine, size_t purpose)
{
    return (const struct option **)routine - 1 - purpose;
}

/// The first option whose guard holds, or NULL. `openly` tells the observers of each condition.
INLINED const struct option *first_open(fsm_exec *exec, fsm_tick *tick, const struct option *option,
                                        bool openly)
{
    for (fsm_time now = tick->now; option->test; option++) {
        const struct slot *slot = exec_part(exec, option->subject_slot);
        tick->state.index = option->subject;
        tick->in_state = now - slot->entered_at;
        bool holds = openly && option->is_c ? guard_holds(tick, option->transition->guard)
                                            : option->test(tick, option->user);
        if (RARELY(holds & (tick->in_state >= option->least))) { // one branch is easier to foresee
            return option;
        }
    }
    return RARELY(option->transition) ? option : NULL;
}

/// Gives the machine its shortlists, unless they would be too many or would depend on other
/// regions.
void plan_shortlists(fsm_machine *machine);

#endif
