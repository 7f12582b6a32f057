// What the bot knows of doors that do not open by themselves, and what they add to a route.
#ifndef BOT_NAVIGATION_DOORS_H
#define BOT_NAVIGATION_DOORS_H

#include "bot/navigation/path_finding.h"
#include "bot/navigation/steering.h"

/// Starts as zeros. There is one for each of the level's movers.
struct door {
    fsm_time open_until;   ///< It is taken to be open until then, unless seen otherwise.
    fsm_time reached_at;   ///< When the bot came to its button, while it is there; or 0.
    fsm_time pressed_at;   ///< When its button was last touched.
    int presses;           ///< Since it was last seen open.
    fsm_time locked_until; ///< There seems to be no opening it, so routes keep away.
};

/// Notes what the view shows of the doors, and tells the router what each costs. Once a tick.
void doors_watch(struct door *doors, struct router *router, const bot_view *view);

/// Tells the router again, after tolls have been changed for one search.
void doors_set_tolls(const struct door *doors, struct router *router, const bot_view *view);

/// The first mover on the course that is a shut door with a button, or 0.
uint32_t doors_first_shut(const struct door *doors, const struct course *course);

/// Whether the door's button is somewhere else, so that opening it takes a detour.
bool door_takes_detour(const bot_mover *mover);

/// Takes the button for pressed once the bot has leant on it for a moment.
void door_mind_button(struct door *door, const bot_mover *mover, const bot_view *view);
void door_give_up(struct door *door, fsm_time now);

/// Shoots at the door's button if that is what opens it, and it is in sight.
void door_take_aim(const bot_mover *mover, const bot_view *view, struct guidance *guidance);

#endif
