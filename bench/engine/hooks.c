#include "bench/engine/hooks.h"

static void note(struct soldier *soldier, uint32_t what)
{
    soldier->work = soldier->work * 31 + what;
}

#define DEFINE_HOOKS(state, number, is_leaf)                                                \
    void state##_init(const fsm_tick *tick, void *data)                                     \
    {                                                                                       \
        (void)data;                                                                         \
        struct soldier *soldier = tick->context;                                            \
        note(soldier, number);                                                              \
        if (is_leaf) {                                                                      \
            *soldier->troop->next++ = (struct change){soldier->agent, .to = soldier->work}; \
        }                                                                                   \
    }                                                                                       \
    fsm_outcome state##_run(const fsm_tick *tick, void *data)                               \
    {                                                                                       \
        (void)data;                                                                         \
        note(tick->context, 10 + (number));                                                 \
        return FSM_CONTINUE;                                                                \
    }                                                                                       \
    void state##_cleanup(const fsm_tick *tick, void *data)                                  \
    {                                                                                       \
        (void)data;                                                                         \
        note(tick->context, 20 + (number));                                                 \
    }

DEFINE_HOOKS(patrol, PATROL, true)
DEFINE_HOOKS(chase, CHASE, true)
DEFINE_HOOKS(attack, ATTACK, true)
DEFINE_HOOKS(flee, FLEE, true)
DEFINE_HOOKS(duty, 5, false)

#define DEFINE_CONDITION(name, test)                                                    \
    bool name(const fsm_tick *tick, const void *user)                                   \
    {                                                                                   \
        (void)user;                                                                     \
        const struct soldier *soldier = tick->context;                                  \
        const float *in = soldier->troop->rows + (size_t)soldier->agent * GUARD_INPUTS; \
        return test;                                                                    \
    }

DEFINE_CONDITION(is_hurt, in[HEALTH] < 20)
DEFINE_CONDITION(is_healed, in[HEALTH] >= 50)
DEFINE_CONDITION(is_alerted, in[CAN_SEE] != 0 || in[WAS_HIT] != 0)
DEFINE_CONDITION(is_near, in[DISTANCE] < 2)
DEFINE_CONDITION(is_far, in[DISTANCE] > 2.5F)
DEFINE_CONDITION(sees_nobody, in[CAN_SEE] == 0)

void note_transition(const fsm_trace *trace, void *user)
{
    (void)trace;
    note(user, 30);
}
