// `lifecycle` and `roles` as a game programmer would write them by hand.
#include "bench/engine/hooks.h"
#include "bench/engine/inputs.h"

#include <stdlib.h>

#define NOT_LOST (-1)

struct agent {
    struct soldier soldier;
    uint8_t state, resumed; ///< The second is the last on duty.
    int32_t time;           ///< In `lifecycle`, in the state. In `roles`, with nobody in sight.
};

struct army {
    struct troop troop;
    struct agent agents[];
};

static void begin(unsigned state, const fsm_tick *tick)
{
    static void (*const inits[])(const fsm_tick *, void *) = {NULL, patrol_init, chase_init,
                                                              attack_init, flee_init};
    inits[state](tick, NULL);
}

static void end(unsigned state, const fsm_tick *tick)
{
    static void (*const cleanups[])(const fsm_tick *, void *) = {
        NULL, patrol_cleanup, chase_cleanup, attack_cleanup, flee_cleanup};
    cleanups[state](tick, NULL);
}

static void run(unsigned state, const fsm_tick *tick)
{
    switch (state) {
    case PATROL:
        patrol_run(tick, NULL);
        break;
    case CHASE:
        chase_run(tick, NULL);
        break;
    case ATTACK:
        attack_run(tick, NULL);
        break;
    default:
        flee_run(tick, NULL);
    }
}

static struct army *open_army(size_t count, bool has_roles)
{
    struct army *army = take(1, sizeof *army + count * sizeof *army->agents);
    for (uint32_t i = 0; i < count; i++) {
        struct change unwanted;
        army->troop.next = &unwanted;
        army->agents[i] = (struct agent){{&army->troop, i}, PATROL};
        fsm_tick tick = {&army->agents[i].soldier};
        if (has_roles) {
            duty_init(&tick, NULL);
        }
        patrol_init(&tick, NULL);
    }
    return army;
}

static unsigned next_in_lifecycle(const struct agent *agent, const fsm_tick *tick)
{
    switch (agent->state) {
    case PATROL:
        return is_hurt(tick, NULL) ? FLEE : is_alerted(tick, NULL) ? CHASE : 0;
    case CHASE:
        return is_hurt(tick, NULL)                                  ? FLEE
               : is_near(tick, NULL)                                ? ATTACK
               : sees_nobody(tick, NULL) && agent->time >= PATIENCE ? PATROL
                                                                    : 0;
    case ATTACK:
        return is_hurt(tick, NULL) ? FLEE : is_far(tick, NULL) ? CHASE : 0;
    default:
        return is_healed(tick, NULL) ? PATROL : 0;
    }
}

static size_t step_lifecycle(void *self, const struct frame *frame, struct change *changes)
{
    struct army *army = self;
    army->troop = (struct troop){frame->rows, changes};
    fsm_tick tick = {0};
    for (struct agent *agent = army->agents, *last = agent + frame->agents; agent < last; agent++) {
        tick.context = &agent->soldier;
        agent->time += FRAME_MICROSECONDS;
        unsigned next = next_in_lifecycle(agent, &tick);
        if (next) {
            end(agent->state, &tick);
            agent->state = (uint8_t)next;
            agent->time = 0;
            begin(next, &tick);
        }
        run(agent->state, &tick);
    }
    return (size_t)(army->troop.next - changes);
}

static unsigned next_in_roles(struct agent *agent, const fsm_tick *tick)
{
    switch (agent->state) {
    case PATROL:
        return is_alerted(tick, NULL) ? CHASE : is_hurt(tick, NULL) ? FLEE : 0;
    case CHASE:
        agent->time = !sees_nobody(tick, NULL) ? NOT_LOST
                      : agent->time < 0        ? 0
                                               : agent->time + FRAME_MICROSECONDS;
        return is_near(tick, NULL)       ? ATTACK
               : agent->time >= PATIENCE ? PATROL
               : is_hurt(tick, NULL)     ? FLEE
                                         : 0;
    case ATTACK:
        return is_far(tick, NULL) ? CHASE : is_hurt(tick, NULL) ? FLEE : 0;
    default:
        return is_healed(tick, NULL) ? agent->resumed : 0;
    }
}

static void change_role(struct agent *agent, unsigned next, const fsm_tick *tick)
{
    end(agent->state, tick);
    if (next == FLEE) {
        duty_cleanup(tick, NULL);
        agent->resumed = agent->state;
    }
    note_transition(NULL, &agent->soldier);
    if (agent->state == FLEE) {
        duty_init(tick, NULL);
    }
    agent->state = (uint8_t)next;
    agent->time = next == CHASE && sees_nobody(tick, NULL) ? 0 : NOT_LOST;
    begin(next, tick);
}

static size_t step_roles(void *self, const struct frame *frame, struct change *changes)
{
    struct army *army = self;
    army->troop = (struct troop){frame->rows, changes};
    fsm_tick tick = {0};
    for (struct agent *agent = army->agents, *last = agent + frame->agents; agent < last; agent++) {
        tick.context = &agent->soldier;
        unsigned next = next_in_roles(agent, &tick);
        if (next) {
            change_role(agent, next, &tick);
        }
        if (agent->state != FLEE) {
            duty_run(&tick, NULL);
        }
        run(agent->state, &tick);
    }
    return (size_t)(army->troop.next - changes);
}

static void *open_lifecycle(size_t count, struct player *player)
{
    (void)player;
    return open_army(count, false);
}

static void *open_roles(size_t count, struct player *player)
{
    (void)player;
    return open_army(count, true);
}

const struct contender lifecycle_switch = {"switch", open_lifecycle, free, step_lifecycle};
const struct contender roles_switch = {"switch", open_roles, free, step_roles};
