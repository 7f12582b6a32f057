// Strafing and dodging.
#include "bot/client/agent.h"
#include "bot/player_size.h"
#include "bot/toolbox/weapon_numbered.h"

#include <botwright/bot/combat.h>
#include <botwright/bot/toolbox.h>

#define ROOM_NEEDED 64.0F    // ahead of a step: a runner takes most of that to stop
#define RANGE_SLACK 200.0F   // off its range by this much, it closes in as fast as it steps aside
#define LONGEST_WARNING 1.2F // seconds: a projectile that is further off can wait

static bool try_step(bot_agent *me, bot_vec way)
{
    bool has_room = bot_can_walk(me, way, ROOM_NEEDED);
    if (has_room) {
        bot_move(me, bot_vec_unit(way));
    }
    return has_room;
}

/// The level part of `way`, at length 1; or if it has none, the way that the bot faces.
static bot_vec heading(const bot_agent *me, bot_vec way)
{
    way = bot_vec_unit(bot_vec_flat(way));
    return bot_vec_length(way) > 0 ? way
                                   : bot_angles_direction((bot_angles){me->view->self.facing.yaw});
}

static void change_side(bot_agent *me)
{
    struct agent *agent = agent_of(me);
    agent->strafe.is_left = !agent->strafe.is_left;
    agent->strafe.until = me->view->time + FSM_SECONDS(bot_random(me, 0.3F, 0.9F));
}

bool bot_strafe(bot_agent *me, bot_vec point, float range)
{
    const struct agent *agent = agent_of(me);
    bot_vec gap = bot_vec_flat(bot_vec_sub(point, me->view->self.position));
    bot_vec ahead = heading(me, gap);
    float approach = fmaxf(-1, fminf(1, (bot_vec_length(gap) - range) / RANGE_SLACK));
    if (me->view->time >= agent->strafe.until) {
        change_side(me);
    }
    for (int side = 0; side < 2; side++) {
        bot_vec aside =
            bot_vec_scale((bot_vec){-ahead.y, ahead.x, 0}, agent->strafe.is_left ? 1 : -1);
        if (try_step(me, advanced(aside, ahead, approach)) || try_step(me, aside)) {
            return true;
        }
        change_side(me);
    }
    return false;
}

/// Seconds until a projectile is nearest to the bot, and where the bot then lies from it.
static float closest_approach(const bot_agent *me, const bot_projectile *projectile, bot_vec *miss)
{
    bot_vec gap = bot_vec_sub(me->view->self.position, projectile->position);
    float square = bot_vec_dot(projectile->velocity, projectile->velocity);
    float seconds = square > 0 ? bot_vec_dot(gap, projectile->velocity) / square : 0;
    *miss = advanced(gap, projectile->velocity, -seconds);
    return seconds;
}

static bool is_harmless(const bot_view *view, const bot_projectile *projectile)
{
    for (size_t i = 0; view->self.team && i < view->score_count; i++) {
        if (bot_id_equal(view->scores[i].id, projectile->owner)) {
            return view->scores[i].team == view->self.team;
        }
    }
    return bot_id_equal(projectile->owner, view->self.id);
}

const bot_projectile *bot_incoming(const bot_agent *me)
{
    const bot_view *view = me->view;
    const bot_projectile *soonest = NULL;
    float least = LONGEST_WARNING;
    for (size_t i = 0; i < view->projectile_count; i++) {
        const bot_projectile *projectile = &view->projectiles[i];
        float reach =
            BODY_HALF_HEIGHT + weapon_numbered(view->level, projectile->weapon)->splash_radius;
        bot_vec miss;
        float seconds = closest_approach(me, projectile, &miss);
        if (seconds >= 0 && seconds < least && bot_vec_length(miss) < reach &&
            !is_harmless(view, projectile)) {
            least = seconds;
            soonest = projectile;
        }
    }
    return soonest;
}

#define PERIL_STEP 0.05F // seconds
#define PERIL_STEPS 13
#define TURNING 0.1F // seconds for which a runner keeps its course when told otherwise
#define BOUNCE_HEIGHT 200.0F

/// The least distance between the bot and the projectile, if the bot ran along `way`.
static float narrowest_miss(const bot_agent *me, const bot_projectile *projectile, bool falls,
                            bot_vec way)
{
    const bot_self *self = &me->view->self;
    float age = (float)fsm_time_seconds(agent_of(me)->options.reaction), least = INFINITY;
    for (int step = 1; step <= PERIL_STEPS; step++) {
        float seconds = PERIL_STEP * (float)step;
        bot_vec own = advanced(advanced(self->position, self->velocity, fminf(seconds, TURNING)),
                               way, me->view->level->run_speed * fmaxf(0, seconds - TURNING));
        bot_vec shot = advanced(projectile->position, projectile->velocity, age + seconds);
        if (falls && fabsf(projectile->position.z - own.z) < BOUNCE_HEIGHT) {
            shot.z = own.z; // It may come down or bounce anywhere along its course.
        }
        least = fminf(least, bot_distance(own, shot));
    }
    return least;
}

float bot_peril(const bot_agent *me, bot_vec direction)
{
    const bot_view *view = me->view;
    bot_vec way = bot_vec_unit(bot_vec_flat(direction));
    float peril = 0;
    for (size_t i = 0; i < view->projectile_count; i++) {
        const bot_projectile *projectile = &view->projectiles[i];
        const bot_weapon *weapon = weapon_numbered(view->level, projectile->weapon);
        bool may_come_back = weapon->falls && bot_id_equal(projectile->owner, view->self.id);
        if (may_come_back || !is_harmless(view, projectile)) {
            float reach = 2 * BODY_RADIUS + weapon->splash_radius / 2;
            float miss = narrowest_miss(me, projectile, weapon->falls, way) / reach;
            peril += (float)weapon->damage * expf(-miss * miss / 2);
        }
    }
    return peril;
}

bool bot_dodge(bot_agent *me)
{
    const bot_projectile *projectile = bot_incoming(me);
    if (!projectile) {
        return false;
    }
    bot_vec miss, course = bot_vec_unit(bot_vec_flat(projectile->velocity));
    float seconds = closest_approach(me, projectile, &miss);
    // From one that lies still or drops straight down, the way out is away.
    bot_vec aside =
        bot_vec_length(course) > 0 ? (bot_vec){-course.y, course.x, 0} : heading(me, miss);
    // To the side that its own speed is taking it to anyway.
    bot_vec drift = advanced(miss, me->view->self.velocity, fminf(seconds, 0.2F));
    aside = bot_vec_scale(aside, bot_vec_dot(drift, aside) >= 0 ? 1 : -1);
    return try_step(me, aside) || try_step(me, bot_vec_scale(aside, -1));
}
