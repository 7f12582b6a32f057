// The machines of a bot: those that its host gives, or else those that it builds.
#ifndef BOT_CLIENT_MACHINES_H
#define BOT_CLIENT_MACHINES_H

#include "bot/client/agent.h"

/// The bot's own machine, and that of its units. The caller releases it.
bot_status machine_for_bot(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                           bot_error *error);
bot_status machine_for_units(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                             bot_error *error);

#endif
