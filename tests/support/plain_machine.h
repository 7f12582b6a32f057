// Seeded random plain machines, and inputs for them that are often on an edge.
#ifndef TESTS_SUPPORT_PLAIN_MACHINE_H
#define TESTS_SUPPORT_PLAIN_MACHINE_H

#include <botwright/fsm.h>

#define PLAIN_MAX_PARAMS 18

/// A number below `bound`.
uint32_t roll(uint64_t *seed, uint32_t bound);

struct plain_sketch {
    uint64_t seed;
    bool is_for_crowds; ///< It has nothing that the fast paths lack.
    /// With these the context is a uint64_t, to which each adds all that it can see.
    bool has_callbacks;
    fsm_allocator allocator;
};

/// Every fourth is wide, with many states and few comparisons in each. Its events are "a", "a.b"
/// and "c".
fsm_machine *plain_machine(struct plain_sketch sketch);

/// For a float, NaN, the infinities, both zeros, and the guards' own numbers and their neighbours.
float plain_value(uint64_t *seed, fsm_param_type type);

/// Mostly a few microseconds, and now and then up to an hour.
fsm_time plain_elapsed(uint64_t *seed);

#endif
