// The guard is wired in guard.fsm. Its C only reports what it senses, and acts out each state.
#ifndef GUARD_H
#define GUARD_H

#include <botwright/bot.h>

extern const bot_def guard;

extern const fsm_behaviour patrol, look_around, chase, attack, flee;
extern const fsm_condition knows_of_health;

/// The nearest enemy in sight, or else the one seen last; NULL if it remembers none.
const bot_player *find_enemy(const bot_agent *me);

#endif
