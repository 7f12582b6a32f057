/// Messages between team-mates that run in one process. The game never hears of them.
#ifndef BOTWRIGHT_BOT_TEAM_H
#define BOTWRIGHT_BOT_TEAM_H

#include <botwright/bot/agent.h>
#include <botwright/bot/connector.h>

#define BOT_MAX_MESSAGES 8 ///< That a bot may send in one tick.
#define BOT_MAX_INBOX 1024 ///< That wait for one bot. Beyond that the oldest are lost.

/// Only the topic is needed. Texts are copied, and cut as names and chat are.
typedef struct bot_message {
    const char *topic; ///< What it is about: "carrier seen".
    bot_vec position;
    int amount;
    const char *text;
} bot_message;

/// Sends a message to every team-mate on the bot's radio, dead or alive. Each gets it with its next
/// tick, as a BOT_EVENT_MESSAGE. One more than BOT_MAX_MESSAGES is dropped with a warning in the
/// log.
BOT_API void bot_tell_team(bot_agent *me, const bot_message *message);

/// This tick's last message on a topic, or NULL.
BOT_API const bot_event *bot_view_message(const bot_view *view, const char *topic);

/// Carries messages among bots, on any threads. `botwright run` and `match` provide one.
typedef struct bot_radio bot_radio;

/// NULL when out of memory.
BOT_API bot_radio *bot_radio_create(void);

/// Close its connectors first. Accepts NULL.
BOT_API void bot_radio_destroy(bot_radio *radio);

/// Wraps `connector`, so that its bot talks with those others on the radio that are in its team.
/// In a game without teams nobody hears it. On failure the connector is as it was.
BOT_API bot_status bot_radio_attach(bot_radio *radio, bot_connector *connector, bot_error *error);

#endif
