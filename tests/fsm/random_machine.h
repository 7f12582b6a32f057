// Seeded random machines that use every feature, with hooks and conditions that answer by chance.
#ifndef TESTS_FSM_RANDOM_MACHINE_H
#define TESTS_FSM_RANDOM_MACHINE_H

#include "tests/support/plain_machine.h"

#define RANDOM_MAX_STATES 24

/// The context that a random machine's executors need. Every answer is a function of `luck`, the
/// state and the hook, so it is the same however often it is asked.
struct rng {
    uint64_t luck;
    uint64_t log; ///< A digest of all that a brisk machine's hooks have seen.
};

/// Each of its states that has a behaviour has all seven hooks. An odd seed gives a chart: one with
/// events, eventless transitions, and transitions with no target or several. Every third has
/// requests.
fsm_machine *random_machine(uint64_t seed);

/// One whose transitions can be planned as calls: nothing in it waits, and it has no regions and no
/// requests. It has callbacks, actions, chances and random durations.
fsm_machine *brisk_machine(uint64_t seed);

/// Adds `what`, and the phase and age of every state, to the log.
void log_sight(const fsm_exec *exec, struct rng *rng, uint64_t what);

/// For loading such a machine's image.
extern const fsm_bindings random_bindings;

/// Rolls the rng and the parameters for the next step.
void random_inputs(fsm_exec *exec, struct rng *rng, uint64_t *seed);

#endif
