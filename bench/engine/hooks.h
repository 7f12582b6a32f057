// The hooks and conditions of `lifecycle` and `roles`. Every contender calls these very functions,
// and none can inline them.
#ifndef BENCH_ENGINE_HOOKS_H
#define BENCH_ENGINE_HOOKS_H

#include "bench/engine/workloads.h"

#include <botwright/fsm/trace.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PATIENCE FSM_SECONDS(3)

struct troop {
    const float *rows;
    struct change *next; ///< For a leaf's `init` to fill in.
};

/// A tick's context.
struct soldier {
    struct troop *troop;
    uint32_t agent;
    uint32_t work; ///< A hash of the calls so far, which goes into each change.
};

#define DECLARE_HOOKS(state)                                   \
    void state##_init(const fsm_tick *tick, void *data);       \
    fsm_outcome state##_run(const fsm_tick *tick, void *data); \
    void state##_cleanup(const fsm_tick *tick, void *data)

DECLARE_HOOKS(patrol);
DECLARE_HOOKS(chase);
DECLARE_HOOKS(attack);
DECLARE_HOOKS(flee);
DECLARE_HOOKS(duty); ///< In `roles`, the parent of the first three.

bool is_hurt(const fsm_tick *tick, const void *user);
bool is_healed(const fsm_tick *tick, const void *user);
bool is_alerted(const fsm_tick *tick, const void *user);
bool is_near(const fsm_tick *tick, const void *user);
bool is_far(const fsm_tick *tick, const void *user);
bool sees_nobody(const fsm_tick *tick, const void *user);

/// An observer, with the soldier as `user`.
void note_transition(const fsm_trace *trace, void *user);

#ifdef __cplusplus
}
#endif

#endif
