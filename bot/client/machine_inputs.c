#include "bot/client/machine_inputs.h"

#include "base/c_locale.h"
#include "bot/senses/fog_of_war.h"

#include <botwright/fsm/events.h>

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

struct input_link *input_links_create(const bot_def *bot, const fsm_machine *machine,
                                      const bot_client_options *options)
{
    size_t count = 0;
    while (bot->inputs && bot->inputs[count].name) {
        count++;
    }
    struct input_link *input_links = calloc(count + 1, sizeof *input_links);
    for (size_t i = 0, used = 0; input_links && i < count; i++) {
        const bot_input *input = &bot->inputs[i];
        struct input_link feed = {input, fsm_machine_find_float(machine, input->name),
                                  fsm_machine_find_bool(machine, input->name),
                                  fsm_machine_find_trigger(machine, input->name)};
        if (input->read && (feed.number.index || feed.truth.index || feed.trigger.index)) {
            input_links[used++] = feed;
        }
    }
    for (uint32_t id = 1; count && options->fault && id <= fsm_machine_param_count(machine); id++) {
        warn_if_unfed(bot, fsm_machine_param(machine, id).name, options);
    }
    return input_links;
}

void input_links_run(const struct input_link *input_links, const bot_agent *me)
{
    for (const struct input_link *feed = input_links; feed->input; feed++) {
        float value = feed->input->read(me);
        fsm_exec_set_float(me->exec, feed->number, value);
        fsm_exec_set_bool(me->exec, feed->truth, value != 0);
        if (value != 0) {
            fsm_exec_trigger(me->exec, feed->trigger);
        }
    }
}

/// Makes the inside of a JSON string, for which `quoted` needs twice the room of the text.
static void escape(char *quoted, const char *text)
{
    char safe[BOT_TEXT_SIZE];
    bot_text_copy(safe, sizeof safe, text);
    for (const char *c = safe; *c; c++) {
        if (*c == '"' || *c == '\\') {
            *quoted++ = '\\';
        }
        *quoted++ = *c;
    }
    *quoted = '\0';
}

/// As JSON has it: never infinite.
static struct numeral number(float value)
{
    return isfinite(value) ? c_numeral(value) : (struct numeral){"null"};
}

void post_game_event(const bot_agent *me, fsm_exec *exec, const bot_event *event)
{
    if (!fsm_machine_has_events(fsm_exec_machine(exec))) {
        return;
    }
    char name[2 * BOT_NAME_SIZE];
    char text[2 * BOT_TEXT_SIZE];
    char extra[128] = "";
    char data[sizeof name + sizeof text + sizeof extra + 128];
    escape(name, event->name);
    escape(text, event->text);
    if (is_unit_event(event)) {
        snprintf(extra, sizeof extra, ",\"side\":\"%s\"", bot_side_name(event->side));
    } else if (event->kind == BOT_EVENT_OTHER_DIED) {
        snprintf(extra, sizeof extra, ",\"by\":{\"index\":%u,\"generation\":%u}", event->by.index,
                 event->by.generation);
    } else if (event->kind == BOT_EVENT_MESSAGE) {
        bot_vec at = event->position;
        snprintf(extra, sizeof extra, ",\"position\":{\"x\":%s,\"y\":%s,\"z\":%s}",
                 number(at.x).text, number(at.y).text, number(at.z).text);
    }
    snprintf(data, sizeof data,
             "{\"other\":{\"index\":%u,\"generation\":%u},\"amount\":%d,\"name\":\"%s\","
             "\"text\":\"%s\"%s}",
             event->other.index, event->other.generation, event->amount, name, text, extra);
    if (fsm_exec_post(exec, &(fsm_event){bot_event_name(event->kind), data}) != FSM_OK) {
        bot_log(me, BOT_LOG_WARNING, "the machine's queue has no room for event %s",
                bot_event_name(event->kind));
    }
}
