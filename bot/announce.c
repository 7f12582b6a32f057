#include "bot/announce.h"

#include <botwright/fsm/events.h>

#include <stdio.h>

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

void announce_events(const bot_agent *me)
{
    const bot_view *view = me->view;
    for (size_t i = 0; i < view->event_count && fsm_machine_has_events(fsm_exec_machine(me->exec));
         i++) {
        const bot_event *event = &view->events[i];
        char name[2 * BOT_NAME_SIZE];
        char text[2 * BOT_TEXT_SIZE];
        char data[sizeof name + sizeof text + 128];
        escape(name, event->name);
        escape(text, event->text);
        snprintf(data, sizeof data,
                 "{\"other\":{\"index\":%u,\"generation\":%u},\"amount\":%d,\"name\":\"%s\","
                 "\"text\":\"%s\"}",
                 event->other.index, event->other.generation, event->amount, name, text);
        if (fsm_exec_post(me->exec, &(fsm_event){bot_event_name(event->kind), data}) != FSM_OK) {
            bot_log(me, BOT_LOG_WARNING, "the machine's queue has no room for event %s",
                    bot_event_name(event->kind));
        }
    }
}
