// The squad: a commander asks every unit to attack, and a unit's own senses may overrule that.
#ifndef SQUAD_H
#define SQUAD_H

#include <botwright/bot.h>

/// What all units share. The floats can be tuned: `botwright run squad --set kite_within=0`.
struct squad {
    float retreat_below;
    float kite_within;
    float stride;

    bool has_objective;
    bot_vec objective; ///< Where a unit goes that has no enemy in sight.
};

extern const bot_def squad;

extern const fsm_behaviour attack;
extern const fsm_behaviour flee;

/// Hurt, under attack, and with a healthier comrade to take over.
bool should_retreat(const bot_unit_agent *me);

/// Able to shoot, with an attacker close by that cannot.
bool should_kite(const bot_unit_agent *me);

#endif
