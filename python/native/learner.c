#include "learner.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct learner {
    bot_def bot;
    bot_stand_in stand_in;
    struct turn first_turn;
    learner_policy *policy;
    size_t values_at; ///< In the context, of the policy's parameters.
    bot_param params[];
};

static fsm_outcome run(const fsm_tick *tick, void *data)
{
    bot_agent *me = tick->context;
    struct turn *turn = data;
    const struct learner *learner = turn->learner;
    if (turn->is_done) {
        return FSM_DONE;
    }
    turn->ticks++;
    if (learner->policy) {
        learner->policy(me, turn, (const float *)((char *)me->context + learner->values_at));
    }
    return FSM_CONTINUE;
}

static const fsm_behaviour learning = {"policy", sizeof(struct turn), .run = run};

struct learner *learner_create(const bot_def *base, const char *state, const bot_param *params,
                               size_t param_count, learner_policy *policy)
{
    size_t inherited = 0;
    while (base->params && base->params[inherited].name) {
        inherited++;
    }
    struct learner *learner =
        calloc(1, sizeof *learner + (inherited + param_count + 1) * sizeof *params);
    if (!learner) {
        return NULL;
    }
    learner->policy = policy;
    learner->first_turn.learner = learner;
    learner->stand_in = (bot_stand_in){state, &learning, &learner->first_turn};
    learner->values_at =
        (base->context_size + alignof(float) - 1) / alignof(float) * alignof(float);
    for (size_t i = 0; i < inherited; i++) {
        learner->params[i] = base->params[i];
    }
    for (size_t i = 0; i < param_count; i++) {
        learner->params[inherited + i] = params[i];
        learner->params[inherited + i].offset = learner->values_at + i * sizeof(float);
    }
    learner->bot = *base;
    learner->bot.context_size = learner->values_at + param_count * sizeof(float);
    learner->bot.params = learner->params;
    learner->bot.stand_in = &learner->stand_in;
    return learner;
}

const bot_def *learner_bot(const struct learner *learner)
{
    return &learner->bot;
}
