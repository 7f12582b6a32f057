#include "bot/navigation/steering.h"

#define CLEAR_MOVEMENT 24.0F // a body that has not gone this far ...
#define CAUGHT FSM_MS(300)   // ... in this long has caught on something
#define SIDESTEP FSM_MS(250)
#define SIDESTEP_REACH 56.0F

static void begin_tick(struct steering *steering, const bot_view *view)
{
    const bot_self *self = &view->self;
    steering->tick = (float)fsm_time_seconds(view->time - steering->time);
    steering->time = view->time;
    steering->leaping &= self->alive && !has_footing(self);
    if (!self->under_water || !self->alive) {
        steering->breathed_at = view->time;
    }
}

static void take_up(struct steering *steering, const bot_link *link)
{
    if (link != steering->link) {
        steering->link = link;
        steering->under_way = steering->charging = steering->holds_node = false;
        steering->balks = 0;
    }
}

static struct stride finish_tick(struct steering *steering, struct stride stride)
{
    steering->move = stride.move;
    steering->waits = stride.waits;
    return stride;
}

static struct stride travel(struct steering *steering, const struct course *course)
{
    const bot_self *self = &course->view->self;
    const bot_link *link = course_link(course, 0);
    switch (link ? link->kind : BOT_LINK_WALK) {
    case BOT_LINK_GAP:
        return leap_gap(steering, course);
    case BOT_LINK_BARRIER:
        return leap_barrier(steering, course);
    case BOT_LINK_LEDGE:
        return leap_ledge(steering, course);
    case BOT_LINK_LIFT:
        return ride_lift(steering, course);
    case BOT_LINK_SHORE:
        return climb_ashore(steering, course);
    case BOT_LINK_LADDER:
        return climb_ladder(steering, course);
    case BOT_LINK_SWIM:
        return swim_on(steering, course);
    default:
        return self->in_water ? swim_on(steering, course) : walk_on(steering, course);
    }
}

static bool is_safe_way(const bot_view *view, bot_vec way)
{
    bot_vec point = advanced(view->self.position, bot_vec_unit(way), SIDESTEP_REACH);
    return view->self.in_water || motion_has_floor(view->level, point, 2 * STEP_HEIGHT);
}

static void work_loose(struct steering *steering, const bot_view *view, struct stride *stride)
{
    bot_vec position = view->self.position;
    // One that picks its way, or crouches, is slow on purpose.
    float pace =
        bot_vec_length(stride->move) * fminf(stride->crouch ? 0.5F : 1, gait_pace(steering->gait));
    float clear = CLEAR_MOVEMENT * (pace < 0.9F ? pace / 2 : 1);
    if (!steering->moving || stride->waits ||
        bot_distance(position, steering->checked_position) > clear) {
        steering->moving = true;
        steering->checked_position = position;
        steering->checked_at = view->time;
    } else if (view->time - steering->checked_at >= CAUGHT) {
        steering->to_the_left = !steering->to_the_left;
        steering->sidestep_until = steering->checked_at = view->time + SIDESTEP;
        bool teeters = steering->link && steering->link->brink &&
                       bot_vec_length(view->self.velocity) > view->level->run_speed / 4;
        stride->jump |= !teeters && is_safe_way(view, stride->move);
    }
    if (view->time < steering->sidestep_until) {
        float side = steering->to_the_left ? 2 : -2;
        bot_vec aside = {-stride->move.y * side, stride->move.x * side, 0};
        bot_vec way = bot_vec_unit(bot_vec_add(stride->move, aside));
        stride->move = is_safe_way(view, way) ? way : stride->move;
    }
}

static bool is_door_moving(const struct course *course)
{
    for (size_t n = 0; n < 2 && n < course->length; n++) {
        const bot_link *link = course_link(course, n);
        const bot_mover_state *door = find_mover(course->view, link->mover);
        if (door && link->kind != BOT_LINK_LIFT && bot_vec_length(door->velocity) > 0) {
            return true;
        }
    }
    return false;
}

static struct stride fly(const struct steering *steering, const bot_view *view)
{
    return (struct stride){motion_fly(view, steering->landing),
                           .guidance.ahead = bot_vec_flat(view->self.velocity)};
}

struct stride steer(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    begin_tick(steering, view);
    take_up(steering, course_link(course, 0));
    if (steering->leaping) {
        steering->moving = false;
        return finish_tick(steering, fly(steering, view));
    }
    struct stride stride = must_surface(steering, view)
                               ? (struct stride){.move.z = 1, .waits = true}
                               : travel(steering, course);
    stride.waits |= is_door_moving(course);
    work_loose(steering, view, &stride);
    return finish_tick(steering, stride);
}

struct stride steer_thrown(struct steering *steering, const bot_view *view, const bot_link *pad,
                           bot_vec landing)
{
    begin_tick(steering, view);
    take_up(steering, pad);
    steering->under_way = true;
    steering->moving = false;
    steering->landing = landing;
    return finish_tick(steering, fly(steering, view));
}

struct stride steer_idle(struct steering *steering, const bot_view *view)
{
    begin_tick(steering, view);
    take_up(steering, NULL);
    steering->moving = steering->to_the_left = false;
    steering->sidestep_until = 0;
    struct stride stride = {.guidance.ahead = bot_angles_direction(view->self.facing)};
    if (steering->leaping) {
        stride = fly(steering, view);
    } else if (must_surface(steering, view)) {
        stride.move.z = 1;
    } else if (view->self.alive && view->self.on_ground) {
        stride.move = motion_brake(view);
    }
    if (bot_vec_length(stride.move) == 0) {
        stride.guidance.ahead = (bot_vec){0};
    }
    return finish_tick(steering, stride);
}

#define GAIN 1.2F          // more would make a body swing whose commands come a tick late
#define AIR_SLACK 10.0F    // an error in speed so small is not worth correcting in flight
#define FEELER 32.0F       // how far ahead it feels for the floor
#define CRAWL 40.0F        // a speed below this is as good as standing
#define BRAKING_SHARE 0.8F // of the agility, which leaves some in hand

bool motion_has_floor(const bot_level *level, bot_vec point, float drop)
{
    return !level->trace || level->gravity <= 0 ||
           level->trace(level->user, point, raised(point, BODY_FLOOR - drop)) < 1;
}

float motion_fall_seconds(const bot_level *level, float climb, float drop)
{
    float landing_speed_squared = climb * climb + 2 * level->gravity * drop;
    return level->gravity > 0 && landing_speed_squared > 0
               ? fmaxf((climb + sqrtf(landing_speed_squared)) / level->gravity, 0)
               : 0;
}

bot_vec motion_shun_edge(const bot_view *view, bot_vec target)
{
    bot_vec position = view->self.position;
    if (flat_distance(position, target) < FEELER) {
        return target;
    }
    bot_vec way = bot_vec_unit(flat_way(position, target)), left = {-way.y, way.x, 0};
    bot_vec ahead = advanced(position, way, FEELER);
    // A body stands for as long as any of it is over the floor, so that may lie well to one side.
    for (int wide = 0; wide < 2; wide++) {
        float reach = wide ? 1.5F * BODY_RADIUS : BODY_RADIUS / 2;
        bool on_left = motion_has_floor(view->level, advanced(ahead, left, reach), 1.5F * FEELER);
        bool on_right = motion_has_floor(view->level, advanced(ahead, left, -reach), 1.5F * FEELER);
        if (on_left || on_right) {
            return on_left && on_right ? target
                                       : advanced(ahead, left, (on_left ? FEELER : -FEELER) / 2);
        }
    }
    return target;
}

/// Asks for more than `wanted` by as much as the body falls short of it.
static bot_vec attain(const bot_view *view, bot_vec wanted)
{
    bot_vec error = flat_way(view->self.velocity, wanted);
    bot_vec wish = advanced(wanted, error, view->level->agility > 0 ? GAIN : 0);
    return bot_vec_scale(wish, 1 / fmaxf(bot_vec_length(wish), view->level->run_speed));
}

bot_vec motion_run(const bot_view *view, bot_vec target, float speed)
{
    bot_vec way = bot_vec_unit(flat_way(view->self.position, target));
    if (speed >= view->level->run_speed) {
        // A body that something has made faster than usual is not to be held back.
        speed = fmaxf(view->level->run_speed, bot_vec_dot(view->self.velocity, way));
    }
    return attain(view, bot_vec_scale(way, speed));
}

float motion_approach_speed(const bot_level *level, float distance, float final)
{
    // Even a body without inertia overshoots, by what it covers in a tick.
    const float ticks_a_second = 4;
    return final +
           distance * (level->agility > 0 ? BRAKING_SHARE * level->agility : ticks_a_second);
}

bot_vec motion_stop_at(const bot_view *view, bot_vec target)
{
    float distance = flat_distance(view->self.position, target);
    return distance < BODY_RADIUS / 2
               ? motion_brake(view)
               : motion_run(view, target, motion_approach_speed(view->level, distance, CRAWL));
}

bot_vec motion_brake(const bot_view *view)
{
    bool moves = bot_vec_length(bot_vec_flat(view->self.velocity)) > 2 * CRAWL;
    return moves && view->level->agility > 0 ? bot_vec_scale(attain(view, (bot_vec){0}), 0.5F)
                                             : (bot_vec){0};
}

bot_vec motion_fly(const bot_view *view, bot_vec landing)
{
    const bot_self *self = &view->self;
    bot_vec way = flat_way(self->position, landing);
    float seconds =
        motion_fall_seconds(view->level, self->velocity.z, self->position.z - landing.z);
    if (seconds <= 0) {
        return bot_vec_unit(way);
    }
    bot_vec error = flat_way(self->velocity, bot_vec_scale(way, 1 / seconds));
    return bot_vec_length(error) > AIR_SLACK ? bot_vec_unit(error) : (bot_vec){0};
}
