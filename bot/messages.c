// Writing to team-mates, and reading what they wrote.
#include "bot/agent.h"

#include <string.h>

void bot_tell_team(bot_agent *me, const bot_message *message)
{
    struct agent *agent = agent_of(me);
    if (agent->message_count == BOT_MAX_MESSAGES) {
        bot_log(me, BOT_LOG_WARNING, "too much to tell the team at once; dropped \"%s\"",
                message->topic ? message->topic : "");
        return;
    }
    bot_event *event = &agent->messages[agent->message_count++];
    *event = (bot_event){
        .kind = BOT_EVENT_MESSAGE,
        .other = me->view->self.id,
        .amount = message->amount,
        .position = message->position,
    };
    bot_text_copy(event->name, sizeof event->name, message->topic);
    bot_text_copy(event->text, sizeof event->text, message->text);
}

const bot_event *bot_view_message(const bot_view *view, const char *topic)
{
    for (size_t i = view->event_count; i-- > 0;) {
        const bot_event *event = &view->events[i];
        if (event->kind == BOT_EVENT_MESSAGE && strcmp(event->name, topic) == 0) {
            return event;
        }
    }
    return NULL;
}
