// Writing to team-mates, and reading what they wrote.
#include "bot/team/messages.h"

#include "bot/client/agent.h"

#include <string.h>

void bot_tell_team(bot_agent *me, const bot_message *message)
{
    struct agent *agent = agent_of(me);
    if (agent->message_count == BOT_MAX_MESSAGES) {
        bot_log(me, BOT_LOG_WARNING, "too much to tell the team at once; dropped \"%s\"",
                message->topic ? message->topic : "");
        return;
    }
    agent->messages[agent->message_count++] = message_event(me->view->self.id, message);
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
