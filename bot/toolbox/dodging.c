// Strafing and dodging.
#include "bot/client/agent.h"
#include "bot/player_size.h"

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
        bool is_known = projectile->weapon > 0 && projectile->weapon < BOT_WEAPON_SLOTS;
        float reach = BODY_HALF_HEIGHT +
                      view->level->weapons[is_known ? projectile->weapon : 0].splash_radius;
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
