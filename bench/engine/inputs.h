// Seeded inputs for the workloads.
#ifndef BENCH_ENGINE_INPUTS_H
#define BENCH_ENGINE_INPUTS_H

#include "bench/engine/workloads.h"

struct inputs {
    struct frame frame;
    uint64_t seed;
    size_t width; ///< Inputs an agent.
    float *rows, *floats;
    bool *bools;
};

/// Zeroed memory that starts a cache line, or the program ends.
void *take(size_t count, size_t size);

/// The guard's if `width` is GUARD_INPUTS, and otherwise the wide machine's.
struct inputs inputs_create(size_t agents, size_t width);
void inputs_destroy(struct inputs *inputs);
void inputs_draw_frame(struct inputs *inputs);

/// Reads one layout of the frame, so that it is as well cached as if a game had just made it,
/// whatever the contender before has pushed out.
void inputs_touch(const struct inputs *inputs, bool columns);

void draw_events(uint8_t *events, size_t count);

#endif
