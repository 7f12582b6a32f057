// Where to aim, and when to pull the trigger.
#include "base/array.h"
#include "bot/client/agent.h"
#include "bot/player_size.h"
#include "bot/toolbox/weapon_numbered.h"

#include <botwright/bot/combat.h>
#include <botwright/bot/level.h>
#include <botwright/bot/toolbox.h>

// The flight of a shot from the eye to a point.

struct flight {
    bot_vec aim; ///< The point to face.
    bot_vec start, end;
    float gravity;
    float seconds; ///< From `start` to `end`; zero for an instant shot.
    bool arrives;  ///< If not, the weapon cannot throw so far, and `aim` is its best try.
};

/// Sets the flight's time and returns its first direction. A shot that falls by g t^2 / 2 has to
/// head for a point so much higher, which must be v t away: that is a quadratic in t^2.
static bot_vec solve_arc(struct flight *flight, float speed)
{
    bot_vec way = bot_vec_sub(flight->end, flight->start);
    float distance = bot_vec_length(way);
    float needed = flight->gravity * distance;
    float spare = speed * speed - flight->gravity * way.z;
    flight->arrives = spare >= needed;
    spare = fmaxf(spare, needed);
    flight->seconds = distance * sqrtf(2 / (spare + sqrtf((spare - needed) * (spare + needed))));
    return bot_vec_unit(raised(way, flight->gravity * flight->seconds * flight->seconds / 2));
}

/// The direction of view that, with `loft` added to its upward part, points along `launch`.
static bot_vec allow_for_loft(bot_vec launch, float loft)
{
    float length = loft * launch.z + sqrtf(fmaxf(0, 1 - loft * loft * (1 - launch.z * launch.z)));
    return raised(bot_vec_scale(launch, length), -loft);
}

/// Of two arcs that lead there, the lower. Walls are not minded.
static struct flight flight_plan(const bot_level *level, const bot_weapon *weapon, bot_vec eye,
                                 bot_vec target)
{
    struct flight flight = {.aim = target, .start = eye, .end = target, .arrives = true};
    if (!(weapon->speed > 0)) {
        return flight;
    }
    float distance = bot_distance(eye, target);
    flight.gravity = !weapon->falls ? 0 : weapon->gravity > 0 ? weapon->gravity : level->gravity;
    if (flight.gravity == 0 && weapon->loft == 0) {
        flight.seconds = fmaxf(distance - weapon->muzzle, 0) / weapon->speed;
        return flight;
    }
    // The muzzle turns with the view, but it is so near that this settles at once.
    bot_vec view = bot_vec_unit(bot_vec_sub(target, eye));
    for (int round = 0; round < 3; round++) {
        flight.start = advanced(eye, view, fminf(weapon->muzzle, distance / 2));
        view = allow_for_loft(solve_arc(&flight, weapon->speed), weapon->loft);
    }
    flight.aim = advanced(eye, view, distance);
    return flight;
}

/// Where the shot is after a share of its time, from 0 to 1.
static bot_vec flight_point(const struct flight *flight, float share)
{
    float drop = flight->gravity * flight->seconds * flight->seconds / 2;
    return raised(advanced(flight->start, bot_vec_sub(flight->end, flight->start), share),
                  drop * share * (1 - share));
}

#define STEADY_SECONDS 0.4F // for which a runner can be trusted to keep its course
#define LONGEST_GUESS 1.5F
#define AIRBORNE 10.0F // an upward or downward speed that no one on the ground has
#define WIDE_SPLASH 50.0F
#define ARC_PIECES 8

/// Moves along a line, but stops `margin` short of anything solid.
static bot_vec move_until_blocked(const bot_level *level, bot_vec from, bot_vec step, float margin)
{
    float length = bot_vec_length(step);
    bot_vec way = bot_vec_unit(step);
    if (level->trace && length > 0) {
        float reach = length + margin;
        length =
            fmaxf(0, reach * level->trace(level->user, from, advanced(from, way, reach)) - margin);
    }
    return advanced(from, way, length);
}

static bool is_airborne(const bot_level *level, const bot_player *player)
{
    return level->gravity > 0 && fabsf(player->velocity.z) > AIRBORNE;
}

/// Where the player will be so long after it was seen.
static bot_vec foresee(const bot_level *level, const bot_player *player, float seconds)
{
    seconds = fminf(seconds, LONGEST_GUESS);
    if (!is_airborne(level, player)) {
        float run = seconds < STEADY_SECONDS ? seconds : (seconds + STEADY_SECONDS) / 2;
        return move_until_blocked(level, player->position, bot_vec_scale(player->velocity, run),
                                  BODY_RADIUS);
    }
    bot_vec above =
        move_until_blocked(level, player->position,
                           bot_vec_scale(bot_vec_flat(player->velocity), seconds), BODY_RADIUS);
    float rise = (player->velocity.z - level->gravity * seconds / 2) * seconds;
    return move_until_blocked(level, above, (bot_vec){0, 0, rise}, -BODY_FLOOR);
}

/// The first of the body's parts that a shot could reach, or else its middle.
static bot_vec choose_part(const bot_agent *me, bot_vec position, bool feet_first)
{
    const float heights[] = {feet_first ? BODY_FEET : 4, feet_first ? 4 : BODY_HEAD,
                             feet_first ? BODY_HEAD : BODY_FEET};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        if (bot_line_is_clear(me, me->view->self.eye, raised(position, heights[i]))) {
            return raised(position, heights[i]);
        }
    }
    return position;
}

static struct flight flight_to(const bot_agent *me, const bot_weapon *weapon, bot_vec point)
{
    return flight_plan(me->view->level, weapon, me->view->self.eye, point);
}

/// For how long players move on between the shot and its arrival.
static float flight_seconds(const bot_agent *me, const bot_weapon *weapon, bot_vec point)
{
    float head_start = (float)fsm_time_seconds(weapon->head_start);
    return fmaxf(flight_to(me, weapon, point).seconds - head_start, 0);
}

/// The point that the shot is to arrive at.
static bot_vec meeting_point(const bot_agent *me, const bot_player *player,
                             const bot_weapon *weapon)
{
    const bot_level *level = me->view->level;
    float age = (float)fsm_time_seconds(me->view->time - player->seen_at + level->shot_lag);
    bot_vec place = foresee(level, player, age);
    for (int round = 0; weapon->speed > 0 && round < 2; round++) {
        place = foresee(level, player, age + flight_seconds(me, weapon, place));
    }
    // A miss that bursts on the floor still hurts, but from below the floor cannot be hit.
    bool at_feet = weapon->splash_radius > WIDE_SPLASH && level->gravity > 0 &&
                   !is_airborne(level, player) && place.z < me->view->self.eye.z;
    return choose_part(me, place, at_feet);
}

bot_vec bot_aim_point(const bot_agent *me, const bot_player *player, int weapon)
{
    if (!me->view->level) {
        return player->position;
    }
    const bot_weapon *kind = weapon_numbered(me->view->level, weapon);
    return flight_to(me, kind, meeting_point(me, player, kind)).aim;
}

/// Whether it could burst near the bot: on its target, on someone else, or on a corner that the
/// bot's next step brings into the line.
static bool would_backfire(const bot_agent *me, const bot_weapon *weapon, bot_vec target)
{
    const bot_self *self = &me->view->self;
    float tick = (float)fsm_time_seconds(agent_of(me)->tick_length);
    float reach = weapon->splash_radius + BODY_RADIUS + me->view->level->run_speed * tick;
    bot_vec way = bot_vec_unit(bot_vec_sub(target, self->eye));
    bot_vec aside = bot_vec_scale((bot_vec){-way.y, way.x, 0}, me->view->level->run_speed * tick);
    bot_vec ahead = advanced(self->eye, way, reach);
    // While it flies, the bot runs on after it.
    float chase = fmaxf(0, bot_vec_dot(self->velocity, way)) * flight_seconds(me, weapon, target);
    return bot_distance(self->eye, target) - chase < reach || bot_cast_ray(me, way, reach).hit ||
           !bot_line_is_clear(me, self->eye, advanced(ahead, aside, 1)) ||
           !bot_line_is_clear(me, self->eye, advanced(ahead, aside, -1));
}

static bool is_unhindered(const bot_agent *me, const struct flight *flight)
{
    bot_vec from = me->view->self.eye;
    for (int piece = 1; flight->gravity > 0 && piece < ARC_PIECES; piece++) {
        bot_vec to = flight_point(flight, (float)piece / ARC_PIECES);
        if (!bot_line_is_clear(me, from, to)) {
            return false;
        }
        from = to;
    }
    return bot_line_is_clear(me, from, flight->end);
}

static bool would_tell(const bot_agent *me, const bot_weapon *weapon, const struct flight *flight)
{
    const struct agent *agent = agent_of(me);
    bot_vec target = flight->end;
    float distance = fmaxf(bot_distance(me->view->self.eye, target), 1);
    float turn = agent->options.turn_rate * (float)fsm_time_seconds(agent->tick_length);
    float slack = atanf(BODY_RADIUS / 2 / distance) / BOT_RADIANS_PER_DEGREE;
    return bot_shots_left(me, me->view->self.weapon) &&
           bot_angle_to(me, flight->aim) <= turn + slack &&
           distance <= weapon->range + 2 * BODY_RADIUS && flight->arrives &&
           is_unhindered(me, flight) &&
           !(weapon->splash_radius > WIDE_SPLASH && would_backfire(me, weapon, target));
}

bool bot_shoot_at(bot_agent *me, const bot_player *player)
{
    if (!player || !me->view->level) {
        bot_fire(me, false);
        return false;
    }
    const bot_weapon *weapon = weapon_numbered(me->view->level, me->view->self.weapon);
    struct flight flight = flight_to(me, weapon, meeting_point(me, player, weapon));
    // In some games the next weapon is in hand at once, and would fire with this one's aim.
    int next = bot_orders_in_force(me).weapon;
    bool is_changing = next != me->view->self.weapon && bot_shots_left(me, next);
    bool fires = player->visible && !is_changing && would_tell(me, weapon, &flight);
    bot_aim(me, flight.aim);
    return orders_fire_as_aimed(me, fires);
}
