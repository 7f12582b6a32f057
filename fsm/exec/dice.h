// Chances and random durations.
//
// Asking a guard must change nothing, since it may be asked any number of times. So numbers are
// drawn beforehand: one as a state is entered, and one for each event and each step with a trigger.
// A guard mixes one of those with its own place in the machine.
#ifndef FSM_EXEC_DICE_H
#define FSM_EXEC_DICE_H

#include "base/random.h"
#include "fsm/exec/exec.h"

struct dice {
    struct rng rng;
    uint64_t of_occasion; ///< For the event or the triggers at hand.
    uint64_t of_slots[];
};

/// NULL unless the machine has a chance or a random duration.
static inline struct dice *exec_dice(const fsm_exec *exec)
{
    return RARELY(exec->machine->layout.dice) ? exec_part(exec, exec->machine->layout.dice) : NULL;
}

static inline void roll_for_state(const fsm_exec *exec, const struct state *state)
{
    struct dice *dice = exec_dice(exec);
    if (dice) {
        dice->of_slots[state->slot] = rng_u64(&dice->rng);
    }
}

static inline void roll_for_occasion(const fsm_exec *exec)
{
    struct dice *dice = exec_dice(exec);
    if (dice) {
        dice->of_occasion = rng_u64(&dice->rng);
    }
}

/// From 0 up to 1. `subject` is the state whose time counts for the guard.
float drawn_fraction(const fsm_exec *exec, const struct guard *guard, const struct state *subject);

/// How long a GUARD_IN_STATE_RANGE waits this time.
fsm_time drawn_time(const fsm_exec *exec, const struct guard *range, const struct state *subject);

/// Finds out whether the machine has dice, and which chances are drawn for each occasion.
void plan_dice(fsm_machine *machine);

#endif
