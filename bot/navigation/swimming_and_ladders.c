// Moving in three dimensions: through water, out of it, and on ladders.
#include "bot/navigation/path_finding.h"
#include "bot/navigation/steering.h"

#define AT_START 24.0F
#define BREATH FSM_SECONDS(7) // how long it stays under, where it has the choice
#define SURFACE_STEP 96.0F    // between the points at which it looks for the surface
#define SURFACE_STEPS 6
#define GAZE 64.0F

/// Water hardly brakes, so sideways speed has to be swum against.
static struct stride swim_to(const bot_view *view, bot_vec target)
{
    bot_vec way = bot_vec_unit(bot_vec_sub(target, view->self.position));
    bot_vec speed = bot_vec_scale(view->self.velocity, 1 / view->level->run_speed);
    bot_vec drift = advanced(speed, way, -bot_vec_dot(speed, way));
    return (struct stride){bot_vec_unit(advanced(way, drift, view->level->agility > 0 ? -2 : 0)),
                           .guidance.ahead = bot_vec_flat(way)};
}

struct stride swim_on(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_link *link = course_link(course, 0);
    if (!link) {
        return swim_to(view, course->goal);
    }
    bot_vec shift = link_shift(link, view->self.position);
    bot_vec start = bot_vec_add(link->start, shift), end = bot_vec_add(link->end, shift);
    bool is_trigger = link->kind == BOT_LINK_TELEPORT || link->kind == BOT_LINK_JUMP_PAD;
    steering->under_way = !is_trigger && bot_distance(view->self.position, start) < AT_START;
    bot_vec beyond = advanced(end, bot_vec_unit(bot_vec_sub(end, start)), AT_START / 2);
    return swim_to(view, steering->under_way ? beyond : start);
}

struct stride climb_ashore(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_self *self = &view->self;
    const bot_link *link = course_link(course, 0);
    steering->under_way = flat_distance(self->position, link->start) < 2 * AT_START;
    if (!steering->under_way) {
        return swim_to(view, (bot_vec){link->start.x, link->start.y, link->end.z});
    }
    // A game helps only a swimmer up the bank who faces it.
    bot_vec bank =
        bot_vec_unit(flat_way(self->position, advanced(link->end, link_heading(link), AT_START)));
    return (struct stride){
        bot_vec_unit((bot_vec){bank.x, bank.y, self->in_water ? 1 : 0}),
        .jump = self->on_ground,
        .guidance = {.looks = true, .focus = advanced(self->eye, link_heading(link), GAZE)},
    };
}

struct stride climb_ladder(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_self *self = &view->self;
    const bot_link *link = course_link(course, 0);
    steering->under_way |= flat_distance(self->position, link->start) < AT_START;
    steering->holds_node = steering->under_way && !self->on_ground;
    if (!steering->under_way) {
        return (struct stride){motion_stop_at(view, link->start)};
    }
    // Games differ in whether the keys or the eyes lead a climber, so both do.
    float rise = fmaxf(-1, fminf(1, (link->end.z - self->position.z) / STEP_HEIGHT));
    bot_vec way = bot_vec_unit(flat_way(self->position, link->end));
    way = bot_vec_unit((bot_vec){way.x, way.y, 2 * rise});
    return (struct stride){way,
                           .guidance = {.looks = true, .focus = advanced(self->eye, way, GAZE)}};
}

bool must_surface(const struct steering *steering, const bot_view *view)
{
    const bot_level *level = view->level;
    if (view->time - steering->breathed_at < BREATH || !level->trace || !level->locate) {
        return false;
    }
    bot_vec eye = view->self.eye, top = {eye.x, eye.y, eye.z + SURFACE_STEP * SURFACE_STEPS};
    float headroom = level->trace(level->user, eye, top) * SURFACE_STEP * SURFACE_STEPS;
    for (int step = 1; step <= SURFACE_STEPS; step++) {
        float rise = fminf(SURFACE_STEP * (float)step, headroom - 2 * BODY_HEAD);
        uint32_t node = level->locate(level->user, (bot_vec){eye.x, eye.y, eye.z + rise});
        if (node && node < level->node_count && !level->nodes[node].water) {
            return true;
        }
    }
    return false;
}
