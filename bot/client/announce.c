#include "bot/client/announce.h"

#include "base/c_locale.h"
#include "bot/senses/fog_of_war.h"

#include <botwright/fsm/events.h>

#include <stdio.h>
#include <string.h>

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

void announce(const bot_agent *me, fsm_exec *exec, const bot_event *event)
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
