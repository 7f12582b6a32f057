// Applying settings: to a bot's own parameters, and to its limits.
#ifndef BOT_CLIENT_SETTINGS_H
#define BOT_CLIENT_SETTINGS_H

#include <botwright/bot/client.h>

/// Writes the initial values into a context, and then the settings.
bot_status params_apply(const bot_def *bot, void *context, const bot_setting *settings,
                        size_t count, bot_error *error);

/// Applies the settings that are limits, fills in the defaults, and checks the ranges.
bot_status limits_settle(bot_client_options *options, bot_error *error);

#endif
