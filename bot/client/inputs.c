#include "bot/client/inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void warn_if_unfed(const bot_def *bot, const char *param, const bot_client_options *options)
{
    const char *best = NULL;
    for (const bot_input *input = bot->inputs; input->name; input++) {
        if (strcmp(input->name, param) == 0) {
            return;
        }
        best = fsm_suggest(param, (const char *[]){best ? best : "", input->name}, 2);
    }
    char text[3 * FSM_MAX_NAME];
    snprintf(text, sizeof text,
             best ? "the bot has no input for parameter \"%s\"; did you mean \"%s\"?"
                  : "the bot has no input for parameter \"%s\"",
             param, best);
    options->fault(&(fsm_fault){FSM_WARNING_UNUSED, .is_warning = true, .text = text},
                   options->user);
}

struct feed *feeds_create(const bot_def *bot, const fsm_machine *machine,
                          const bot_client_options *options)
{
    size_t count = 0;
    while (bot->inputs && bot->inputs[count].name) {
        count++;
    }
    struct feed *feeds = calloc(count + 1, sizeof *feeds);
    for (size_t i = 0, used = 0; feeds && i < count; i++) {
        const bot_input *input = &bot->inputs[i];
        struct feed feed = {input, fsm_machine_find_float(machine, input->name),
                            fsm_machine_find_bool(machine, input->name),
                            fsm_machine_find_trigger(machine, input->name)};
        if (input->read && (feed.number.index || feed.truth.index || feed.trigger.index)) {
            feeds[used++] = feed;
        }
    }
    for (uint32_t id = 1; count && options->fault && id <= fsm_machine_param_count(machine); id++) {
        warn_if_unfed(bot, fsm_machine_param(machine, id).name, options);
    }
    return feeds;
}

void feeds_run(const struct feed *feeds, const bot_agent *me)
{
    for (const struct feed *feed = feeds; feed->input; feed++) {
        float value = feed->input->read(me);
        fsm_exec_set_float(me->exec, feed->number, value);
        fsm_exec_set_bool(me->exec, feed->truth, value != 0);
        if (value != 0) {
            fsm_exec_trigger(me->exec, feed->trigger);
        }
    }
}
