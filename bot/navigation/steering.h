// Moving the body along a path, one link at a time.
#ifndef BOT_NAVIGATION_STEERING_H
#define BOT_NAVIGATION_STEERING_H

#include "bot/player_size.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/orders.h>

// What a body with inertia must be told so that it goes where it should. Each function that returns
// a vector returns a command's `move`.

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

/// About what share of its running speed a body keeps in a gait.
static inline float gait_pace(bot_gait gait)
{
    return gait == BOT_GAIT_CROUCH ? 0.25F : gait == BOT_GAIT_WALK ? 0.5F : 1;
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

// Steering

/// What getting on takes besides the legs.
struct guidance {
    bot_vec ahead; ///< The direction to look in for want of a better, or zero.
    bool looks;    ///< At `focus`, whatever the bot's own orders: up a ladder, or at a button.
    bot_vec focus;
    bool fires; ///< Once it faces that.
};

/// What is left of a path.
struct course {
    const bot_view *view;

    bot_vec centre;       ///< Of the node that the body is in.
    const uint32_t *path; ///< Links.
    size_t length;
    bot_vec goal;
    bool is_straight; ///< The straight line to the goal passes through all the links.
};

/// NULL after the last.
static inline const bot_link *course_link(const struct course *course, size_t n)
{
    return n < course->length ? &course->view->level->links[course->path[n]] : NULL;
}

/// The link being travelled, on a course that is known to have one.
static inline const bot_link *course_first(const struct course *course)
{
    return &course->view->level->links[course->path[0]];
}

/// What the body is to do in one tick.
struct stride {
    bot_vec move;
    bool jump, crouch;
    bool waits; ///< It stands or rides on purpose.
    struct guidance guidance;
};

static inline struct stride run_at(const bot_view *view, bot_vec target, float speed)
{
    return (struct stride){motion_run(view, target, speed),
                           .guidance.ahead = flat_way(view->self.position, target)};
}

/// Starts as zeros.
struct steering {
    bot_gait gait; ///< That the body was last told to keep.
    fsm_time time;
    float tick;   ///< Seconds since the tick before.
    bot_vec move; ///< That tick's.
    bool waits;

    const bot_link *link;
    bool under_way;  ///< The link's start has been passed.
    bool charging;   ///< The run-up to a gap has begun,
    int balks;       ///< and has been broken off so often.
    bool holds_node; ///< On a ride or a run-up, the nodes that it passes through do not count.

    bool leaping; ///< It has left the ground on purpose, and is bound for `landing`.
    bot_vec landing;

    fsm_time breathed_at;

    bool moving;
    bot_vec checked_position; ///< Where the body was when it last had clearly moved.
    fsm_time checked_at;
    fsm_time sidestep_until;
    bool to_the_left;
};

/// One of these three is called in each tick: with a course to follow, after a jump pad has thrown
/// the body, or with nowhere to go.
struct stride steer(struct steering *steering, const struct course *course);
struct stride steer_thrown(struct steering *steering, const bot_view *view, const bot_link *pad,
                           bot_vec landing);
struct stride steer_idle(struct steering *steering, const bot_view *view);

// The families of links. Each function travels the first link of the course.

// walking.c

/// Also covers the last stretch, where there is no link.
struct stride walk_on(struct steering *steering, const struct course *course);

// jumping.c

struct stride leap_gap(struct steering *steering, const struct course *course);
struct stride leap_barrier(struct steering *steering, const struct course *course);
struct stride leap_ledge(struct steering *steering, const struct course *course);

/// Where to come down at the end of a link: a little way in from the brink, and more for a
/// body that will skid.
bot_vec leap_landing(const bot_view *view, const bot_link *link);

/// The same for a jump pad's link; or the goal, if the course ends with that flight and steering
/// can bring the body there, as it must for an item that hangs in the air.
bot_vec leap_pad_landing(const struct course *course, const bot_link *pad);

// lifts.c

struct stride ride_lift(struct steering *steering, const struct course *course);

/// NULL if the game does not tell of it at present.
const bot_mover_state *find_mover(const bot_view *view, uint32_t mover);

// swimming_and_ladders.c

struct stride swim_on(struct steering *steering, const struct course *course);
struct stride climb_ashore(struct steering *steering, const struct course *course);
struct stride climb_ladder(struct steering *steering, const struct course *course);

/// Whether the body is short of air, and has open water above it.
bool must_surface(const struct steering *steering, const bot_view *view);

#endif
