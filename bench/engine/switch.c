// The workloads as a game programmer would write them by hand.
#include "bench/engine/inputs.h"

#include <stdlib.h>

struct agent {
    uint8_t state;
    float seconds; ///< In the state.
};

static void *open_agents(size_t count, struct player *player)
{
    (void)player;
    struct agent *agents = take(count, sizeof *agents);
    for (size_t i = 0; i < count; i++) {
        agents[i].state = 1;
    }
    return agents;
}

static unsigned next_for_guard(const struct agent *guard, const float *in)
{
    if (guard->state != FLEE && in[HEALTH] < 20) {
        return FLEE;
    }
    switch (guard->state) {
    case PATROL:
        return in[CAN_SEE] != 0 || in[WAS_HIT] != 0 ? CHASE : 0;
    case CHASE:
        return in[DISTANCE] < 2 ? ATTACK : in[CAN_SEE] == 0 && guard->seconds >= 3 ? PATROL : 0;
    case ATTACK:
        return in[DISTANCE] > 2.5F ? CHASE : 0;
    default:
        return in[HEALTH] >= 50 ? PATROL : 0;
    }
}

static size_t step_guards(void *self, const struct frame *frame, struct change *changes)
{
    struct agent *guards = self;
    const float *rows = frame->rows;
    size_t count = 0;
    for (size_t i = 0, end = frame->agents; i < end; i++) {
        guards[i].seconds += FRAME_MICROSECONDS / 1e6F;
        unsigned next = next_for_guard(&guards[i], rows + i * GUARD_INPUTS);
        if (next) {
            changes[count++] = (struct change){(uint32_t)i, guards[i].state, next};
            guards[i] = (struct agent){(uint8_t)next};
        }
    }
    return count;
}

const struct contender guard_switch = {"switch", open_agents, free, step_guards};

#define HOLDS(s, t) \
    (in[WIDE_LOW_INPUT(s, t)] < WIDE_BELOW(s, t) && in[WIDE_HIGH_INPUT(s, t)] > WIDE_ABOVE(s, t))
#define CASE(s)                                  \
    case s:                                      \
        return HOLDS(s, 0)   ? WIDE_TARGET(s, 0) \
               : HOLDS(s, 1) ? WIDE_TARGET(s, 1) \
               : HOLDS(s, 2) ? WIDE_TARGET(s, 2) \
                             : 0;
#define CASES_4(s) CASE(s) CASE((s) + 1) CASE((s) + 2) CASE((s) + 3)
#define CASES_16(s) CASES_4(s) CASES_4((s) + 4) CASES_4((s) + 8) CASES_4((s) + 12)

static unsigned next_for_wide(unsigned state, const float *in)
{
    switch (state) {
        CASES_16(1U)
        CASES_16(17U)
        CASES_16(33U)
        CASES_16(49U)
    default:
        return 0;
    }
}

static size_t step_wide(void *self, const struct frame *frame, struct change *changes)
{
    struct agent *agents = self;
    const float *rows = frame->rows;
    size_t count = 0;
    for (size_t i = 0, end = frame->agents; i < end; i++) {
        unsigned next = next_for_wide(agents[i].state, rows + i * WIDE_INPUTS);
        if (next) {
            changes[count++] = (struct change){(uint32_t)i, agents[i].state, next};
            agents[i].state = (uint8_t)next;
        }
    }
    return count;
}

const struct contender wide_switch = {"switch", open_agents, free, step_wide};

struct switched_player {
    struct player *player;
    unsigned state;
};

static void spawn(struct switched_player *self)
{
    player_enter(self->player, ALIVE);
    player_enter(self->player, self->state = IDLE);
}

static void *open_player(size_t agents, struct player *player)
{
    (void)agents;
    struct switched_player *self = take(1, sizeof *self);
    self->player = player;
    spawn(self);
    return self;
}

static void go(struct switched_player *self, unsigned to)
{
    player_exit(self->player, self->state);
    player_enter(self->player, self->state = to);
}

static void take_damage(struct switched_player *self)
{
    if (self->player->health > 25) {
        player_hurt(self->player);
        return;
    }
    player_exit(self->player, self->state);
    player_exit(self->player, ALIVE);
    player_enter(self->player, self->state = DEAD);
}

static void handle(struct switched_player *self, unsigned event)
{
    switch (self->state) {
    case DEAD:
        if (event == RESPAWN) {
            player_exit(self->player, DEAD);
            spawn(self);
        }
        return;
    case IDLE:
        if (event == SPEED_UP) {
            go(self, WALK);
        }
        break;
    case WALK:
        if (event == SPEED_UP || event == STOP) {
            go(self, event == STOP ? IDLE : RUN);
        }
        break;
    default:
        if (event == STOP) {
            go(self, IDLE);
        }
    }
    if (event == DAMAGE) {
        take_damage(self);
    }
}

static void send_events(void *self, const uint8_t *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        handle(self, events[i]);
    }
}

const struct contender events_switch = {"switch", open_player, free, .send = send_events};
