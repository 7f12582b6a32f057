#include "bot/steering.h"

#define AT_START 24.0F       // this near to a link's start, head for its end
#define CLEAR_MOVEMENT 24.0F // a body that has not gone this far ...
#define CAUGHT FSM_MS(300)   // ... in this long has caught on something
#define SIDESTEP FSM_MS(250)
#define STEP_HEIGHT 18.0F     // what a body climbs without jumping
#define DRIFT_CORRECTION 0.6F // below 1, or the correction would feed on itself

static bool has_passed_start(const bot_link *link, bot_vec position)
{
    bot_vec from_start = bot_vec_flat(bot_vec_sub(position, link->start));
    return bot_vec_length(from_start) < AT_START ||
           (link->kind == BOT_LINK_WALK &&
            bot_vec_dot(from_start, bot_vec_sub(link->end, link->start)) > 0);
}

/// The point to head for in flight, so as to come down on `end`: it lies from the body as `end`
/// lies from where the body would land if left alone.
static bot_vec aim_landing(const bot_view *view, bot_vec end)
{
    const bot_self *self = &view->self;
    float gravity = view->level->gravity;
    float climb = self->velocity.z;
    float landing_speed_squared = climb * climb + 2 * gravity * (self->position.z - end.z);
    float seconds = gravity > 0 && landing_speed_squared > 0
                        ? (climb + sqrtf(landing_speed_squared)) / gravity
                        : 0;
    return bot_vec_sub(end, bot_vec_scale(bot_vec_flat(self->velocity), fmaxf(seconds, 0)));
}

/// Returns the point to head for, and asks for any jump or crouch that the link needs.
static bot_vec travel(struct steering *steering, const bot_view *view, const bot_link *link,
                      bot_command *command)
{
    const bot_self *self = &view->self;
    steering->under_way = (steering->under_way && link == steering->link && !self->on_ground) ||
                          has_passed_start(link, self->position);
    steering->link = link;
    switch (link->kind) {
    case BOT_LINK_TELEPORT:
        return link->start;
    case BOT_LINK_JUMP_PAD:
        steering->under_way = !self->on_ground;
        return self->on_ground ? link->start : aim_landing(view, link->end);
    case BOT_LINK_LEDGE:
        if (steering->under_way && self->position.z < link->start.z - STEP_HEIGHT &&
            !self->on_ground) {
            return aim_landing(view, link->end);
        }
        break;
    case BOT_LINK_LIFT:
        steering->under_way |= self->position.z > link->start.z + STEP_HEIGHT;
        return self->position.z > link->end.z - STEP_HEIGHT && steering->under_way ? link->end
                                                                                   : link->start;
    case BOT_LINK_BARRIER:
    case BOT_LINK_GAP:
    case BOT_LINK_SHORE:
        command->jump = steering->under_way;
        break;
    case BOT_LINK_CROUCH:
        command->crouch = true;
        break;
    default:
        break;
    }
    return steering->under_way ? link->end : link->start;
}

/// Leans against the sideways speed that a body with inertia carries out of a turn, and which
/// would take it wide of a door or off a bridge. A body that went just as it was told has none.
static bot_vec counter_drift(const struct steering *steering, const bot_view *view, bot_vec way)
{
    bot_vec speed = bot_vec_scale(view->self.velocity, 1 / view->level->run_speed);
    bot_vec aside = {-way.y, way.x, 0};
    float drift = steering->moving && (view->self.on_ground || view->self.in_water)
                      ? bot_vec_dot(bot_vec_sub(speed, steering->move), aside)
                      : 0;
    return bot_vec_unit(bot_vec_sub(way, bot_vec_scale(aside, DRIFT_CORRECTION * drift)));
}

static void work_loose(struct steering *steering, const bot_view *view, bot_command *command)
{
    bot_vec position = view->self.position;
    if (!steering->moving || bot_distance(position, steering->checked_position) > CLEAR_MOVEMENT) {
        steering->moving = true;
        steering->checked_position = position;
        steering->checked_at = view->time;
    } else if (view->time - steering->checked_at >= CAUGHT) {
        steering->to_the_left = !steering->to_the_left;
        steering->sidestep_until = steering->checked_at = view->time + SIDESTEP;
        command->jump = true;
    }
    if (view->time < steering->sidestep_until) {
        float side = steering->to_the_left ? 2 : -2;
        bot_vec aside = {-command->move.y * side, command->move.x * side, 0};
        command->move = bot_vec_unit(bot_vec_add(command->move, aside));
    }
}

void steer(struct steering *steering, const bot_view *view, const bot_link *link, bot_vec goal,
           bot_command *command)
{
    const bot_self *self = &view->self;
    bot_vec target = link ? travel(steering, view, link, command) : goal;
    bot_vec way = bot_vec_sub(target, self->position);
    command->move =
        counter_drift(steering, view, bot_vec_unit(self->in_water ? way : bot_vec_flat(way)));
    work_loose(steering, view, command);
    steering->move = command->move;
}
