// The flight of a shot from the eye to a point.
#ifndef BOT_TOOLBOX_BALLISTICS_H
#define BOT_TOOLBOX_BALLISTICS_H

#include <botwright/bot/level.h>

struct flight {
    bot_vec aim; ///< The point to face.
    bot_vec start, end;
    float gravity;
    float seconds; ///< From `start` to `end`; zero for an instant shot.
    bool arrives;  ///< If not, the weapon cannot throw so far, and `aim` is its best try.
};

/// Of two arcs that lead there, the lower. Walls are not minded.
struct flight flight_plan(const bot_level *level, const bot_weapon *weapon, bot_vec eye,
                          bot_vec target);

/// Where the shot is after a share of its time, from 0 to 1.
bot_vec flight_point(const struct flight *flight, float share);

#endif
