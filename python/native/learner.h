// A C bot in which Python has taken one state over, and what that state sees and does by default.
//
// botwright/_native.py calls what is marked BOT_API, and mirrors the structs that it reads.
#ifndef LEARNER_H
#define LEARNER_H

#include <botwright/bot.h>

struct learner;

/// The data of that state. It starts anew whenever the state does.
struct turn {
    uint32_t ticks; ///< For which it has run, with this one.
    bool is_done;   ///< It finishes in its next tick.
    const struct learner *learner;

    // For the high actions.
    bot_gunnery gunnery;
    bot_errand errand;
    bot_vec cover;
    fsm_time cover_until;
};

/// Gives the state's orders for this tick. `params` has the values of the policy's own.
typedef void learner_policy(bot_agent *me, struct turn *turn, const float *params);

/// `params` are added to the bot's, but for their offsets. With no `policy`, whoever ticks the bot
/// gives the state's orders. The strings must outlast it. NULL when out of memory; free it with
/// free().
struct learner *learner_create(const bot_def *base, const char *state, const bot_param *params,
                               size_t param_count, learner_policy *policy);

const bot_def *learner_bot(const struct learner *learner);

// features.c

/// Their names and their meanings, from 0; NULL after the last.
BOT_API const char *feature_name(size_t index);

/// Each is from -1 to 1.
BOT_API void features_read(const bot_agent *me, float *values);

/// The nearest that the bot could take now, in a straight line; or NULL.
const bot_item *nearest_item(const bot_agent *me, bot_item_kind kind);

// actions.c

enum action_set {
    ACTIONS_OWN, ///< Python gives the orders.
    ACTIONS_LOW,
    ACTIONS_HIGH,
};

/// How many choices each part of an action has, from part 0; zero after the last.
BOT_API int64_t action_choices(enum action_set set, size_t part);

BOT_API const char *high_action_name(size_t index);

/// False, with no order given, if a part is out of range.
BOT_API bool action_take(bot_agent *me, struct turn *turn, enum action_set set,
                         const int64_t *parts);

#endif
