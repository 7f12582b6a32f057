// Feeding a machine's parameters from a bot's inputs.
#ifndef BOT_CLIENT_INPUTS_H
#define BOT_CLIENT_INPUTS_H

#include <botwright/bot/client.h>
#include <botwright/fsm/params.h>

/// An input and the parameter of its name, for which at most one of the handles is set.
struct feed {
    const bot_input *input;
    fsm_float_id number;
    fsm_bool_id truth;
    fsm_trigger_id trigger;
};

/// Returns a list that ends with no input, for the caller to free; NULL when out of memory. Warns,
/// through the options, of parameters that no input feeds.
struct feed *feeds_create(const bot_def *bot, const fsm_machine *machine,
                          const bot_client_options *options);

void feeds_run(const struct feed *feeds, const bot_agent *me);

#endif
