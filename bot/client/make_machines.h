// The machines of a bot: those that its host gives, or else those that it builds.
#ifndef BOT_CLIENT_MAKE_MACHINES_H
#define BOT_CLIENT_MAKE_MACHINES_H

#include "bot/client/agent.h"

#include <botwright/bot/client.h>

/// The bot's own machine, and that of its units. The caller releases it.
bot_status machine_for_bot(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                           bot_error *error);
bot_status machine_for_units(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                             bot_error *error);

/// Replaces a held machine, unless it is NULL, with one that has the constants which `options` sets
/// and lacks the transitions which it switches off. On failure it is released and NULL.
bot_status machine_adapt(const bot_client_options *options, fsm_machine **machine,
                         bot_error *error);

// Transitions by the names of their ends.

/// The first of those out of the active states that is spelt so.
bot_status find_transition_to_force(const fsm_exec *exec, const char *pattern,
                                    fsm_transition_id *found, bot_error *error);

/// Fails if something is to be switched off that neither machine has. `units` may be NULL.
bot_status ablation_check(const bot_client_options *options, const char *bot,
                          const fsm_machine *own, const fsm_machine *units, bot_error *error);

/// Likewise gives the bot's own machine its stand-in, if it has one.
bot_status stand_in_apply(const bot_def *bot, fsm_machine **machine, bot_error *error);

#endif
