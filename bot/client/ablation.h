// Switching transitions off by the names of their ends.
#ifndef BOT_CLIENT_ABLATION_H
#define BOT_CLIENT_ABLATION_H

#include <botwright/bot/client.h>

/// Replaces a held machine with one that lacks the transitions which `options` switches off. On
/// failure it is released and NULL.
bot_status ablation_apply(const bot_client_options *options, fsm_machine **machine,
                          bot_error *error);

/// Fails if something is to be switched off that neither machine has. `units` may be NULL.
bot_status ablation_check(const bot_client_options *options, const char *bot,
                          const fsm_machine *own, const fsm_machine *units, bot_error *error);

#endif
