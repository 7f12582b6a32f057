// A message as team-mates get it. It is inline for the test kit, which is a library of its own.
#ifndef BOT_TEAM_MESSAGES_H
#define BOT_TEAM_MESSAGES_H

#include <botwright/bot/team.h>

static inline bot_event message_event(bot_id sender, const bot_message *message)
{
    bot_event event = {
        .kind = BOT_EVENT_MESSAGE,
        .other = sender,
        .amount = message->amount,
        .position = message->position,
    };
    bot_text_copy(event.name, sizeof event.name, message->topic);
    bot_text_copy(event.text, sizeof event.text, message->text);
    return event;
}

#endif
