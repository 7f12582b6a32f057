// Handing the game's events to a machine that has a use for events.
#ifndef BOT_CLIENT_ANNOUNCE_H
#define BOT_CLIENT_ANNOUNCE_H

#include <botwright/bot/agent.h>

/// Posts an event under its name, with its fields as JSON, to the bot's executor or a unit's.
void announce(const bot_agent *me, fsm_exec *exec, const bot_event *event);

#endif
