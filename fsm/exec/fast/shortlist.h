// What a plain machine can do in each leaf, worked out beforehand.
//
// With one region and no history, the innermost state says which others are active; and with no
// behaviours nothing waits. So the walks through the tree that choose.c and fire_transitions.c make
// for any other machine are made once, and a step only asks the guards and follows the calls.
#ifndef FSM_EXEC_FAST_SHORTLIST_H
#define FSM_EXEC_FAST_SHORTLIST_H

#include "fsm/exec/exec.h"

/// What a shortlist is for. Each event's key has one of its own.
enum {
    SHORTLIST_POLL,
    SHORTLIST_ALWAYS,
    SHORTLIST_EVENTS,
};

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

/// A transition that could fire. The strongest come first, and the last has no calls.
struct option {
    /// NULL if it has no guard. This is a guard's own C, if that is all there is to it.
    bool (*test)(const fsm_tick *tick, const void *user);
    const void *user;
    const struct planned_call *calls;
    uint32_t subject, subject_slot;
    uint32_t leaf;  ///< Afterwards.
    uint16_t swaps; ///< The slot, if its calls are only one exit from that and one entry into it.
    bool moves;     ///< It has a target.
    const fsm_event *event; ///< The one whose shortlist it is on, if any.
    const struct guard *guard;
};

/// NULL if nothing could fire.
static inline const struct option *shortlist_for(const fsm_machine *machine, uint32_t leaf,
                                                 uint32_t purpose)
{
    return machine->shortlists[leaf * machine->shortlist_width + purpose];
}

/// Gives the machine its shortlists if it is plain, and they would not be too many.
void plan_shortlists(fsm_machine *machine);

#endif
