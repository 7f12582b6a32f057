// Seeded random machines that use every feature, with hooks and conditions that answer by chance.
#ifndef TESTS_FSM_RANDOM_MACHINE_H
#define TESTS_FSM_RANDOM_MACHINE_H

#include "tests/support/plain_machine.h"

#define RANDOM_MAX_STATES 24

/// The context that a random machine's executors need. Every answer is a function of `luck`, the
/// state and the hook, so it is the same however often it is asked.
struct rng {
    uint64_t luck;
};

/// Each of its states that has a behaviour has all seven hooks. An odd seed gives a chart: one with
/// events, eventless transitions, and transitions with no target or several. Every third has
/// requests.
fsm_machine *random_machine(uint64_t seed);

/// For loading such a machine's image.
extern const fsm_bindings random_bindings;

/// Rolls the rng and the parameters for the next step.
void random_inputs(fsm_exec *exec, struct rng *rng, uint64_t *seed);

#endif
