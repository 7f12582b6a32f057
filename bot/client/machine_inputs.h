// What a bot's machine is given before each step: its parameters' values, and the game's events.
#ifndef BOT_CLIENT_MACHINE_INPUTS_H
#define BOT_CLIENT_MACHINE_INPUTS_H

#include <botwright/bot/agent.h>
#include <botwright/bot/client.h>
#include <botwright/fsm/params.h>

/// An input and the parameter of its name, for which at most one of the handles is set.
struct input_link {
    const bot_input *input;
    fsm_float_id number;
    fsm_bool_id truth;
    fsm_trigger_id trigger;
};

/// Returns a list that ends with no input, for the caller to free; NULL when out of memory. Warns,
/// through the options, of parameters that no input feeds.
struct input_link *input_links_create(const bot_def *bot, const fsm_machine *machine,
                                      const bot_client_options *options);

void input_links_run(const struct input_link *input_links, const bot_agent *me);

// Handing the game's events to a machine that has a use for events.

/// Posts an event under its name, with its fields as JSON, to the bot's executor or a unit's.
void post_game_event(const bot_agent *me, fsm_exec *exec, const bot_event *event);

#endif
