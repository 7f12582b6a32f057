// The referee's side of a tick: what a bot gets to know of an observation, and how much of its
// wishes the game gets to hear. It trusts nothing that comes from the bot, which may run in another
// process.
#ifndef BOT_CLIENT_REFEREE_H
#define BOT_CLIENT_REFEREE_H

#include "bot/orders/turn_limits.h"
#include "bot/senses/memory.h"

#include <botwright/bot/client.h>
#include <botwright/bot/team.h>

/// What a bot would have its body do.
struct wish {
    bot_command command; ///< Its `facing` is where the bot wants to look, however far that is.
    bool turns;          ///< If not, it keeps its facing.
    bool is_ordered;     ///< It was told to face there, and is not just looking where it walks.
};

/// Starts as zeros.
struct referee {
    struct perception perception;
    struct memory memory; ///< With the bot's view.
    struct turn_limits turn_limits;
    uint32_t round;
    fsm_time allowed_at;
    bot_angles meant; ///< Where it would be facing by now, but for its error of aim.
    bool has_aimed;   ///< So that `meant` holds.
    bot_event messages[BOT_MAX_MESSAGES];
};

/// From options that limits_settle() has been through.
void referee_set_limits(struct referee *referee, const bot_client_options *options);
void referee_reseed(struct referee *referee, uint64_t seed);

/// Brings the view up to date, as far as it can even if it fails.
bot_status referee_observe(struct referee *referee, const bot_observation *observation,
                           bot_error *error);

/// Holds a wish to the limits. The command lasts as long as the wish does, or until the next call.
bot_command referee_allow(struct referee *referee, const struct wish *wish);

void referee_free(struct referee *referee);

#endif
