// A bot's tunable parameters.
#ifndef BOT_PARAMS_H
#define BOT_PARAMS_H

#include <botwright/bot/client.h>

/// Writes the initial values into a context, and then the settings.
bot_status params_apply(const bot_def *bot, void *context, const bot_setting *settings,
                        size_t count, bot_error *error);

#endif
