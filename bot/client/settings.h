// Applying settings: to a bot's own parameters, to its machines' constants, and to its limits.
#ifndef BOT_CLIENT_SETTINGS_H
#define BOT_CLIENT_SETTINGS_H

#include "bot/client/agent.h"

/// Adds copies to the settings in the agent's options. False when out of memory.
bool settings_keep(struct agent *agent, const bot_setting *settings, size_t count);

/// Forgets all but the first `count`.
void settings_truncate(struct agent *agent, size_t count);
void settings_free(struct agent *agent);

/// Fails if one names nothing. Either machine may be NULL.
bot_status settings_check(const bot_def *bot, const fsm_machine *own, const fsm_machine *units,
                          const bot_setting *settings, size_t count, bot_error *error);

/// Write into a context the initial values, and the settings that are the bot's parameters.
bot_status params_initialise(const bot_def *bot, void *context, bot_error *error);
bot_status params_apply(const bot_def *bot, void *context, const bot_setting *settings,
                        size_t count, bot_error *error);

/// Replaces a held machine, unless it is NULL, with one whose constants are as `options` sets them.
/// On failure it is released and NULL.
bot_status constants_apply(const bot_client_options *options, fsm_machine **machine,
                           bot_error *error);

/// Applies the settings that are limits, fills in the defaults, and checks the ranges.
bot_status limits_settle(bot_client_options *options, bot_error *error);

#endif
