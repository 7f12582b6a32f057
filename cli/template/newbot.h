// newbot collects items, and stops to watch any player that it sees.
#pragma once

#include <botwright/bot.h>

extern const bot_def this_bot;

// states.c
extern const fsm_behaviour watch;

// conditions.c
extern const fsm_condition sees_player;
