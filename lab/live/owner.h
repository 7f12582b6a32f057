// A bot has a machine of its own, and may have one for its units.
#ifndef LAB_LIVE_OWNER_H
#define LAB_LIVE_OWNER_H

#include <botwright/bot/client.h>

/// Whose machine it is.
enum owner {
    OF_BOT,
    OF_UNITS,
    OWNERS,
};

static inline const fsm_bindings *bindings_for(const bot_def *bot, enum owner owner)
{
    return owner == OF_UNITS && bot->units ? &bot->units->bindings : &bot->bindings;
}

static inline fsm_machine **machine_option(bot_client_options *options, enum owner owner)
{
    return owner == OF_BOT ? &options->machine : &options->unit_machine;
}

#endif
