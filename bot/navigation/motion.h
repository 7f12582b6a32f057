// What a body with inertia must be told so that it goes where it should. Each function that returns
// a vector returns a command's `move`.
#ifndef BOT_NAVIGATION_MOTION_H
#define BOT_NAVIGATION_MOTION_H

#include "bot/body.h"

#include <botwright/bot/view.h>

#define STEP_HEIGHT 18.0F // what it climbs without jumping
#define JUMP_SPEED 270.0F

static inline bot_vec flat_way(bot_vec from, bot_vec to)
{
    return bot_vec_flat(bot_vec_sub(to, from));
}

static inline float flat_distance(bot_vec a, bot_vec b)
{
    return bot_vec_length(flat_way(a, b));
}

/// In the air there is little to decide, and the nodes passed through mean little.
static inline bool has_footing(const bot_self *self)
{
    // A body that is being thrown may touch the ground still.
    return (self->on_ground && self->velocity.z <= JUMP_SPEED) || self->in_water;
}

/// Whether there is a floor no more than `drop` below the feet of a body at `point`. A point within
/// a wall has one, and so has any point of a level without geometry.
bool motion_has_floor(const bot_level *level, bot_vec point, float drop);

/// How long a body that climbs at this speed takes to come down `drop` lower. Zero if it never
/// gets so high.
float motion_fall_seconds(const bot_level *level, float climb, float drop);

/// The shortest line may graze a drop. Returns `target`, or else a point that leads away from an
/// edge which lies along the way to it.
bot_vec motion_shun_edge(const bot_view *view, bot_vec target);

/// Runs straight at `target`, at no more than `speed`.
bot_vec motion_run(const bot_view *view, bot_vec target, float speed);

/// Runs to `target` and stands there.
bot_vec motion_stop_at(const bot_view *view, bot_vec target);

bot_vec motion_brake(const bot_view *view);

/// Bends a flight so that it comes down on `landing`.
bot_vec motion_fly(const bot_view *view, bot_vec landing);

/// The highest speed from which the body can slow to `final` within `distance`.
float motion_approach_speed(const bot_level *level, float distance, float final);

#endif
