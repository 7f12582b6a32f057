#include "bot/navigation/motion.h"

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
