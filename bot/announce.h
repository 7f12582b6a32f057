// Handing the game's events to a machine that has a use for events.
#ifndef BOT_ANNOUNCE_H
#define BOT_ANNOUNCE_H

#include <botwright/bot/agent.h>

/// Posts each of this tick's events under its name, with its fields as JSON.
void announce_events(const bot_agent *me);

#endif
