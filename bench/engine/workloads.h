// The workloads of docs/performance.md, and what a contender must do with each.
//
// The inputs of a round are made before it is timed, in every layout that a contender might like.
#ifndef BENCH_ENGINE_WORKLOADS_H
#define BENCH_ENGINE_WORKLOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FRAME_MICROSECONDS 125000

/// States are numbered from 1, as they are declared.
enum guard_state {
    PATROL = 1,
    CHASE,
    ATTACK,
    FLEE,
};

/// The guard's parameters, in the order they are declared.
enum guard_input {
    DISTANCE,
    CAN_SEE,
    HEALTH,
    WAS_HIT,
    GUARD_INPUTS,
};

#define WIDE_STATES 64
#define WIDE_INPUTS 8

/// One frame of a population.
struct frame {
    size_t agents;
    const float *rows;                ///< All of an agent's inputs together.
    const float *floats[WIDE_INPUTS]; ///< By input; each in this or the next.
    const bool *bools[WIDE_INPUTS];
};

/// Laid out as fsm_change is.
struct change {
    uint32_t agent, from, to;
};

enum player_state {
    ALIVE = 1,
    IDLE,
    WALK,
    RUN,
    DEAD,
};

/// Numbered as the engine numbers them, so that nobody has to translate.
enum player_event {
    DAMAGE = 1,
    RESPAWN,
    SPEED_UP,
    STOP,
};

struct player {
    int health;
    uint64_t calls, hash;
};

/// The player's callbacks, which every contender calls and none can inline.
void player_enter(struct player *player, unsigned state);
void player_exit(struct player *player, unsigned state);
void player_hurt(struct player *player);

static inline void player_note(struct player *player, unsigned what)
{
    player->calls++;
    player->hash = player->hash * 31 + what;
}

struct contender {
    const char *name;
    /// For a population, or for one player, which it starts.
    void *(*open)(size_t agents, struct player *player);
    void (*close)(void *self);
    /// One of these two. The first lists the agents that changed state, and returns their number.
    size_t (*step)(void *self, const struct frame *frame, struct change *changes);
    void (*send)(void *self, const uint8_t *events, size_t count);
    bool reads_columns;
    bool is_slow; ///< So slow that it is timed only once.
};

extern const struct contender guard_switch, guard_executor, guard_executor_5, guard_executor_9,
    guard_executor_row, guard_crowd, guard_crowd_portable, guard_crowd_threads, guard_columns,
    guard_msm;
extern const struct contender lifecycle_switch, lifecycle_executor, lifecycle_msm;
extern const struct contender roles_switch, roles_executor, roles_msm;
extern const struct contender wide_switch, wide_executor, wide_crowd, wide_crowd_portable;
extern const struct contender events_switch, events_executor, events_msm, events_qt;

/// The wide machine, as constants that a compiler can make a switch of. Each of a state's three
/// transitions compares two inputs, and holds for about one agent in forty.
#define WIDE_MIX(x) (((x) ^ (x) >> 15) * 0x85EBCA6BU >> 12)
#define WIDE_ROLL(state, transition, what) \
    WIDE_MIX((((state)*3U + (transition)) * 8U + (what)) * 0x9E3779B1U)
#define WIDE_LOW_INPUT(s, t) (WIDE_ROLL(s, t, 0) % WIDE_INPUTS)
#define WIDE_HIGH_INPUT(s, t) ((WIDE_LOW_INPUT(s, t) + 1 + WIDE_ROLL(s, t, 1) % 7) % WIDE_INPUTS)
#define WIDE_BELOW(s, t) ((float)(5 + WIDE_ROLL(s, t, 2) % 21) / 100)
#define WIDE_ABOVE(s, t) ((float)(95 - WIDE_ROLL(s, t, 3) % 21) / 100)
#define WIDE_TARGET(s, t) (((s) + WIDE_ROLL(s, t, 4) % (WIDE_STATES - 1)) % WIDE_STATES + 1)

#ifdef __cplusplus
}
#endif

#endif
