// Walking: from point to point where links are points, and by the shortest line where they are
// wide.
#include "bot/navigation/path_finding.h"
#include "bot/navigation/steering.h"

#define AT_START 24.0F        // this near to a link's start, head for its end
#define DRIFT_CORRECTION 0.6F // below 1, or the correction would feed on itself
#define FORESIGHT 16          // links
#define CORNER_SPEED 110.0F   // round a right angle beside a drop
#define NARROW_SPEED 170.0F
#define LONG_STRIDE 200.0F
#define SLOPE_SPEED 25.0F // upwards or down
#define FINAL_SPEED 80.0F // at the goal

static bool is_walked(const bot_link *link)
{
    return link && (link->kind == BOT_LINK_WALK || link->kind == BOT_LINK_CROUCH);
}

static bool is_leap(const bot_link *link)
{
    return link && (link->kind == BOT_LINK_LEDGE || link->kind == BOT_LINK_GAP);
}

// A body that turns on the spot

static bool has_passed_start(const bot_link *link, bot_vec position)
{
    bot_vec from_start = flat_way(link->start, position);
    return bot_vec_length(from_start) < AT_START ||
           bot_vec_dot(from_start, bot_vec_sub(link->end, link->start)) > 0;
}

/// Leans against any sideways speed that the body carries out of a turn, although its game tells
/// of no inertia. A body that went just as it was told has none.
static bot_vec counter_drift(const struct steering *steering, const bot_view *view, bot_vec way)
{
    bot_vec speed = bot_vec_scale(view->self.velocity, 1 / view->level->run_speed);
    bot_vec aside = {-way.y, way.x, 0};
    float drift = steering->moving && view->self.on_ground
                      ? bot_vec_dot(bot_vec_sub(speed, steering->move), aside)
                      : 0;
    return bot_vec_unit(bot_vec_sub(way, bot_vec_scale(aside, DRIFT_CORRECTION * drift)));
}

static struct stride follow_points(struct steering *steering, const struct course *course)
{
    const bot_self *self = &course->view->self;
    const bot_link *link = course_link(course, 0);
    steering->under_way = is_walked(link) && ((steering->under_way && !self->on_ground) ||
                                              has_passed_start(link, self->position));
    bot_vec target = !link ? course->goal : steering->under_way ? link->end : link->start;
    bot_vec way = bot_vec_unit(flat_way(self->position, target));
    return (struct stride){counter_drift(steering, course->view, way)};
}

// A body with inertia

/// Where the shortest line through the links ahead first bends, or ends.
struct corner {
    bot_vec point;
    size_t passed; ///< How many links lie before it or at it.
    bool is_last;
};

/// Positive if, seen from `from`, `b` lies to the left of `a`.
static float leftness(bot_vec from, bot_vec a, bot_vec b)
{
    return (a.x - from.x) * (b.y - from.y) - (a.y - from.y) * (b.x - from.x);
}

/// The point to head for. A slanting line to a link's end leaves the node before the border begins,
/// which matters if a drop lies there.
static bot_vec gate_of(const bot_link *link, bot_vec from)
{
    bot_vec start = bot_vec_add(link->start, link_shift(link, from));
    return link->brink && flat_distance(from, start) > AT_START ? link->start : link->end;
}

/// Narrows the fan of directions that pass through every link so far, until the next lies outside.
static struct corner find_corner(const struct course *course, bot_vec from, size_t first)
{
    struct corner left = {0}, right = {0};
    for (size_t n = first;; n++) {
        const bot_link *link = course_link(course, n);
        bool is_last = !is_walked(link) || n == first + FORESIGHT;
        struct corner l = {course->goal, n, true}, r = l;
        if (!is_last) {
            bot_vec gate = gate_of(link, from);
            l = (struct corner){advanced(gate, link_left(link), link->left), n + 1};
            r = (struct corner){advanced(gate, link_left(link), -link->right), n + 1};
        } else if (link) {
            l.point = r.point = bot_vec_add(link->start, link_shift(link, from));
        }
        if (n > first && leftness(from, left.point, r.point) > 0) {
            return left;
        }
        if (n > first && leftness(from, right.point, l.point) < 0) {
            return right;
        }
        if (is_last) {
            return l;
        }
        left = n == first || leftness(from, left.point, l.point) <= 0 ? l : left;
        right = n == first || leftness(from, right.point, r.point) >= 0 ? r : right;
    }
}

/// Whether the body is through the link already, although it does not yet count as in its node.
static bool is_through(const bot_link *link, bot_vec position)
{
    bot_vec end = bot_vec_add(link->end, link_shift(link, position));
    return flat_distance(position, end) < AT_START / 2 &&
           bot_vec_dot(flat_way(end, position), flat_way(link->start, link->end)) >= 0;
}

static bool is_beside_a_drop(const struct course *course, struct corner corner)
{
    const bot_link *at = corner.passed ? course_link(course, corner.passed - 1) : NULL;
    const bot_link *after = course_link(course, corner.passed);
    return (at && at->brink) || (after && after->brink);
}

static float corner_speed(const struct course *course, struct corner corner, bot_vec onward)
{
    float full = course->view->level->run_speed;
    const bot_link *next = course_link(course, corner.passed);
    if (corner.is_last) {
        return !next ? FINAL_SPEED : is_leap(next) ? full / 2 : full;
    }
    if (!is_beside_a_drop(course, corner)) {
        return full;
    }
    bot_vec way = bot_vec_unit(flat_way(course->view->self.position, corner.point));
    float straightness = fmaxf(bot_vec_dot(way, onward), 0);
    straightness *= straightness;
    // Where a slope changes, a runner leaves the ground and cannot turn.
    full = fabsf(course->view->self.velocity.z) > SLOPE_SPEED ? NARROW_SPEED : full;
    return CORNER_SPEED + (full - CORNER_SPEED) * straightness * straightness;
}

/// The speed at which to cross the `n`th link.
static float crossing_speed(const struct course *course, size_t n)
{
    const bot_link *link = course_link(course, n);
    float rise = link->end.z - link->start.z;
    // A step down or the crest of a slope would send a runner flying past the place to leap from.
    for (size_t i = n + 1; i <= n + 3 && rise < -1; i++) {
        const bot_link *next = course_link(course, i);
        if (is_leap(next) &&
            flat_distance(link->end, bot_vec_add(next->start, link_shift(next, link->end))) <
                LONG_STRIDE) {
            return CORNER_SPEED;
        }
    }
    float needed = (fabsf(rise) > STEP_HEIGHT / 2 ? 2 : 0.25F) * BODY_RADIUS;
    return link->brink && link->left + link->right < needed ? NARROW_SPEED : INFINITY;
}

static float safe_speed(const struct course *course)
{
    const bot_view *view = course->view;
    float speed = INFINITY;
    for (size_t n = 0; n < FORESIGHT && is_walked(course_link(course, n)); n++) {
        const bot_link *link = course_link(course, n);
        bot_vec start = bot_vec_add(link->start, link_shift(link, view->self.position));
        float distance = fmaxf(bot_distance(view->self.position, start) - BODY_RADIUS, 0);
        speed =
            fminf(speed, motion_approach_speed(view->level, distance, crossing_speed(course, n)));
    }
    return speed;
}

static struct stride cut_corners(const struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    bot_vec position = view->self.position;
    const bot_link *link = course_link(course, 0);
    struct corner corner =
        find_corner(course, position, is_walked(link) && is_through(link, position));
    bot_vec way = flat_way(position, corner.point), onward = {0};
    if (!corner.is_last) {
        onward = bot_vec_unit(
            flat_way(corner.point, find_corner(course, corner.point, corner.passed).point));
    }
    float step = bot_vec_length(bot_vec_flat(view->self.velocity)) * steering->tick;
    float room = bot_vec_length(way) - step;
    float speed =
        fminf(safe_speed(course), motion_approach_speed(view->level, fmaxf(room, 0),
                                                        corner_speed(course, corner, onward)));
    if (view->self.on_ground) {
        // What is left of this tick's step after the corner goes round it.
        bot_vec target = advanced(corner.point, onward, fmaxf(-room, 0));
        return (struct stride){motion_run(view, motion_shun_edge(view, target), speed),
                               .guidance.ahead = flat_way(position, target)};
    }
    // Off a step or the crest of a ramp, with little say in where it comes down.
    float seconds =
        motion_fall_seconds(view->level, view->self.velocity.z, position.z - corner.point.z);
    speed = view->level->run_speed;
    if (seconds > 0 && (corner.is_last || is_beside_a_drop(course, corner))) {
        speed = fminf(speed, bot_vec_length(way) / seconds);
    }
    bot_vec error = flat_way(view->self.velocity, bot_vec_scale(bot_vec_unit(way), speed));
    return (struct stride){bot_vec_unit(advanced(error, bot_vec_unit(way), FINAL_SPEED / 4)),
                           .guidance.ahead = way};
}

// A body without inertia, among wide links

static bool has_wide_link(const struct course *course)
{
    for (size_t n = 0; n < FORESIGHT && is_walked(course_link(course, n)); n++) {
        if (course_link(course, n)->left + course_link(course, n)->right > 0) {
            return true;
        }
    }
    return false;
}

static struct stride follow_line(const struct steering *steering, const struct course *course)
{
    bot_vec position = course->view->self.position;
    bot_vec target = course->is_straight ? course->goal : find_corner(course, position, 0).point;
    // A whole stride past a corner could end in a node that is off the path.
    bot_vec way = flat_way(position, target);
    float stride = course->is_straight ? 0 : course->view->level->run_speed * steering->tick;
    float length = bot_vec_length(way);
    return (struct stride){bot_vec_scale(bot_vec_unit(way), length < stride ? length / stride : 1)};
}

struct stride walk_on(struct steering *steering, const struct course *course)
{
    const bot_link *link = course_link(course, 0);
    struct stride stride = course->view->level->agility > 0 ? cut_corners(steering, course)
                           : has_wide_link(course)          ? follow_line(steering, course)
                                                            : follow_points(steering, course);
    stride.crouch = link && link->kind == BOT_LINK_CROUCH;
    return stride;
}
