// Leaving the ground on purpose: over gaps, up barriers and off ledges.
#include "bot/navigation/path_finding.h"
#include "bot/navigation/steering.h"

#define INSET 24.0F       // from the brink to a safe landing
#define RUN_UP 48.0F      // enough to reach full speed
#define AIR_CONTROL 0.35F // how far steering moves a landing, in run speeds for a second squared
#define MOST_BEND 128.0F
#define MAX_BALKS 2
#define BARRIER_REACH 40.0F // a jump from so far before a barrier is high enough on meeting it
#define LEDGE_LEAD 96.0F    // how far beyond a ledge's foot the body may aim
#define LEDGE_SPEED 90.0F   // the least at which it walks off

/// The point up to `distance` from `from` towards `to`, at the height of `from`.
static bot_vec towards(bot_vec from, bot_vec to, float distance)
{
    bot_vec way = flat_way(from, to);
    return advanced(from, bot_vec_unit(way), fminf(distance, bot_vec_length(way)));
}

bot_vec leap_landing(const bot_view *view, const bot_link *link)
{
    const bot_level *level = view->level;
    const bot_node *node = &level->nodes[link->to];
    float excess = fmaxf(bot_vec_length(bot_vec_flat(view->self.velocity)) - level->run_speed, 0);
    float skid = level->agility > 0 ? 2 * excess / level->agility : 0;
    bot_vec end =
        advanced(link->end, link_heading(link), link->kind == BOT_LINK_GAP ? BODY_RADIUS : 0);
    return node->has_floor ? towards(end, node->centre, INSET + skid) : end;
}

static void take_off(struct steering *steering, bot_vec landing)
{
    steering->under_way = steering->leaping = true;
    steering->charging = steering->holds_node = false;
    steering->landing = landing;
}

bot_vec leap_pad_landing(const struct course *course, const bot_link *pad)
{
    const bot_view *view = course->view;
    const bot_self *self = &view->self;
    float seconds =
        motion_fall_seconds(view->level, self->velocity.z, self->position.z - course->goal.z);
    float miss = flat_distance(advanced(self->position, self->velocity, seconds), course->goal);
    bool ends_there = course->length == 0 || (course->length == 1 && course_first(course) == pad);
    // Much steering would bend the arc into what it was made to clear.
    float slack =
        fminf(MOST_BEND, BODY_RADIUS + AIR_CONTROL * view->level->run_speed * seconds * seconds);
    return ends_there && seconds > 0 && miss < slack ? course->goal : leap_landing(view, pad);
}

// Gaps

static bool can_stand_at(const bot_level *level, bot_vec point)
{
    bot_vec below = {point.x, point.y, point.z + BODY_FLOOR - STEP_HEIGHT};
    float share = level->trace(level->user, point, below);
    return share > 0 && share < 1;
}

/// In line with the jump if there is floor for that, and otherwise wherever there is.
static bot_vec run_up_point(const struct course *course)
{
    const bot_level *level = course->view->level;
    const bot_link *link = course_first(course);
    for (int halves = 2; halves > 0 && level->agility > 0; halves--) {
        bot_vec point = advanced(link->start, link_heading(link), -RUN_UP * (float)halves / 2);
        if (!level->trace || can_stand_at(level, point)) {
            return point;
        }
    }
    return level->agility > 0 ? towards(link->start, course->centre, RUN_UP) : link->start;
}

/// Whether the body is behind the start, and so nearly in line that it can straighten up in time.
static bool is_lined_up(const bot_link *link, bot_vec position)
{
    bot_vec way = flat_way(position, link->start);
    float along = bot_vec_dot(way, link_heading(link));
    return along > RUN_UP / 2 && along > 0.94F * bot_vec_length(way);
}

/// How far short of the link's end, or wide of it, a jump from here would be for all steering.
static float shortfall(const bot_view *view, const bot_link *link)
{
    const bot_self *self = &view->self;
    float seconds = motion_fall_seconds(view->level, JUMP_SPEED,
                                        self->position.z - link->end.z + STEP_HEIGHT / 2);
    bot_vec drift = flat_way(link->end, advanced(self->position, self->velocity, seconds));
    float beyond = bot_vec_dot(drift, link_heading(link));
    bot_vec miss = advanced(drift, link_heading(link), -fmaxf(beyond, 0));
    return bot_vec_length(miss) - AIR_CONTROL * view->level->run_speed * seconds * seconds;
}

static struct stride charge(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_link *link = course_first(course);
    const bot_self *self = &view->self;
    bot_vec landing = leap_landing(view, link);
    float seconds = motion_fall_seconds(view->level, JUMP_SPEED, link->start.z - link->end.z);
    float needed = seconds > 0 ? (flat_distance(link->start, landing) + INSET) / seconds : INFINITY;
    bot_vec way = flat_way(self->position, link->start);
    float to_brink =
        bot_vec_dot(way, link_heading(link)) > 0 || bot_vec_dot(way, self->velocity) > 0
            ? bot_vec_length(way)
            : 0;
    float speed = bot_vec_dot(self->velocity, link_heading(link));
    // Only a long jump needs the last of the floor. A command that came late would miss it.
    float lead = needed < view->level->run_speed ? INSET : 0;
    if (to_brink > fmaxf(lead, fmaxf(speed, view->level->run_speed / 2) * steering->tick * 1.25F)) {
        bot_vec target = to_brink > RUN_UP ? motion_shun_edge(view, link->start)
                                           : advanced(link->start, link_heading(link), INSET / 2);
        return run_at(view, target,
                      motion_approach_speed(view->level, fmaxf(to_brink - RUN_UP, 0),
                                            fmaxf(needed, LEDGE_SPEED)));
    }
    if (view->level->agility > 0 && speed < 0.8F * view->level->run_speed &&
        steering->balks < MAX_BALKS && shortfall(view, link) > 0) {
        steering->balks++;
        steering->charging = false;
        return (struct stride){motion_stop_at(view, run_up_point(course))};
    }
    take_off(steering, landing);
    struct stride stride = run_at(view, landing, INFINITY);
    stride.jump = true;
    return stride;
}

struct stride leap_gap(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_link *link = course_first(course);
    bot_vec position = view->self.position;
    steering->under_way = false;
    steering->holds_node = flat_distance(position, link->start) < 2 * RUN_UP &&
                           position.z > link->start.z - 2 * STEP_HEIGHT;
    if (!has_footing(&view->self)) {
        return (struct stride){motion_fly(view, run_up_point(course))};
    }
    if (!steering->charging && !is_lined_up(link, position)) {
        bot_vec point = run_up_point(course);
        float distance = flat_distance(position, point);
        if (distance > fmaxf(BODY_RADIUS / 2, view->level->run_speed * steering->tick / 2)) {
            return run_at(view, motion_shun_edge(view, point),
                          motion_approach_speed(view->level, distance, LEDGE_SPEED / 2));
        }
    }
    steering->charging = true;
    return charge(steering, course);
}

// Barriers and ledges

struct stride leap_barrier(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_link *link = course_first(course);
    bot_vec way = flat_way(view->self.position, link->start);
    float distance = bot_vec_length(way);
    bool runs_at_it = bot_vec_dot(view->self.velocity, link_heading(link)) > 0 &&
                      bot_vec_dot(way, link_heading(link)) > 0.7F * distance;
    steering->under_way = distance < (runs_at_it ? BARRIER_REACH : BODY_RADIUS) ||
                          (steering->under_way && !view->self.on_ground);
    if (!steering->under_way) {
        return run_at(view, link->start, motion_approach_speed(view->level, distance, LEDGE_SPEED));
    }
    struct stride stride = run_at(view, advanced(link->end, link_heading(link), INSET / 2),
                                  view->self.on_ground ? view->level->run_speed / 2 : INFINITY);
    stride.jump = has_footing(&view->self) && view->self.position.z < link->end.z - STEP_HEIGHT / 2;
    return stride;
}

/// Beyond the ledge's foot, towards where the path goes on, unless that is back beneath the ledge.
static bot_vec ledge_landing(const struct course *course, const bot_link *link)
{
    const bot_link *next = course_link(course, 1);
    bot_vec landing = leap_landing(course->view, link);
    bot_vec onward = next ? next->start : course->goal;
    landing = towards(landing, onward, fminf(LEDGE_LEAD, flat_distance(landing, onward) / 2));
    float beyond = bot_vec_dot(flat_way(link->end, landing), link_heading(link));
    return advanced(landing, link_heading(link), fmaxf(-beyond, 0));
}

static bool is_too_wide_to_drop(const bot_level *level, const bot_link *link)
{
    float seconds = motion_fall_seconds(level, 0, link->start.z - link->end.z);
    return level->agility > 0 &&
           flat_distance(link->start, link->end) > fmaxf(RUN_UP, seconds * level->run_speed / 2);
}

struct stride leap_ledge(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_self *self = &view->self;
    bot_link nearest = *course_first(course);
    bot_vec shift = link_shift(&nearest, self->position);
    nearest.start = bot_vec_add(nearest.start, shift);
    nearest.end = bot_vec_add(nearest.end, shift);
    const bot_link *link = &nearest;
    if (is_too_wide_to_drop(view->level, link)) {
        return leap_gap(steering, course);
    }
    bot_vec landing = ledge_landing(course, link);
    float distance = flat_distance(self->position, link->start);
    bool is_past = bot_vec_dot(flat_way(link->start, self->position), link_heading(link)) > 0;
    steering->under_way = distance < BODY_RADIUS || (is_past && distance < 4 * BODY_RADIUS);
    if (!has_footing(self) && steering->under_way && self->position.z < link->start.z) {
        take_off(steering, landing);
        return (struct stride){motion_fly(view, landing)};
    }
    float seconds = motion_fall_seconds(view->level, 0, link->start.z - link->end.z);
    float speed = seconds > 0 ? flat_distance(link->start, landing) / seconds : INFINITY;
    speed = view->level->agility > 0 ? fmaxf(speed, LEDGE_SPEED) : INFINITY;
    if (!steering->under_way) {
        // Coming from the side, it keeps back from the edge until it is nearly there.
        bot_vec target = advanced(link->start, link_heading(link), -fminf(INSET, distance / 3));
        return run_at(view, target,
                      motion_approach_speed(view->level, distance - BODY_RADIUS, speed));
    }
    bot_vec out = flat_distance(link->start, link->end) > 0
                      ? link_heading(link)
                      : bot_vec_unit(flat_way(course->centre, link->start));
    return run_at(view, advanced(link->end, out, 2 * BODY_RADIUS + distance), speed);
}
