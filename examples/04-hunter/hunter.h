// A deathmatch bot, made mostly of ready states.
#ifndef HUNTER_H
#define HUNTER_H

#include <botwright/bot.h>

struct hunter {
    float retreat_below;
    float firepower;
    float chase;
};

extern const bot_def hunter;
extern const fsm_behaviour patrol;
extern const fsm_condition fit_to_fight;

#endif
