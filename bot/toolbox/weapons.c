// The bot's weapons: which suits a distance, and which distance a weapon.
#include "base/c_locale.h"
#include "bot/client/agent.h"
#include "bot/player_size.h"

#include <botwright/bot/combat.h>
#include <botwright/bot/toolbox.h>

#include <limits.h>

#define BOUT 2.0F             // seconds of a usual exchange, in which the first shot costs no time
#define QUICKEST_REFIRE 0.05F // a tick
#define SWERVE 160.0F         // units by which an enemy strays from its course in a second
#define LOYALTY 1.3F // a change of weapon takes time, so the other must be this much better
#define NEAREST_RANGE 100.0F
#define FARTHEST_RANGE 500.0F

int bot_find_weapon(const bot_agent *me, const char *name)
{
    for (int number = 1; me->view->level && number < BOT_WEAPON_SLOTS; number++) {
        const bot_weapon *weapon = &me->view->level->weapons[number];
        if (weapon->kind && c_strcasecmp(weapon->name, name) == 0) {
            return number;
        }
    }
    return 0;
}

int bot_shots_left(const bot_agent *me, int weapon)
{
    const bot_self *self = &me->view->self;
    if (weapon <= 0 || weapon >= BOT_WEAPON_SLOTS || !self->has_weapon[weapon]) {
        return 0;
    }
    return self->ammo[weapon] < 0 ? INT_MAX : self->ammo[weapon];
}

bool bot_is_armed(const bot_agent *me)
{
    for (int number = 1; number < BOT_WEAPON_SLOTS; number++) {
        if (bot_shots_left(me, number) &&
            me->view->level->weapons[number].kind > BOT_WEAPON_MELEE &&
            me->view->level->weapons[number].damage > 0) {
            return true;
        }
    }
    return false;
}

/// The share of shots that hit, if they fall anywhere within `scatter` of the middle.
static float share_hitting(float reach, float scatter)
{
    return fminf(1, reach / scatter) * fminf(1, (reach + BODY_HALF_HEIGHT - BODY_RADIUS) / scatter);
}

/// Of two errors that have nothing to do with each other. hypotf() would be slower.
static float combined(float one, float other)
{
    return bot_vec_length((bot_vec){one, other, 0});
}

/// What holds a shooter back. All zeros is perfect.
struct handicap {
    float stray;    ///< How far its aim is off, for each unit of distance.
    float reaction; ///< In seconds.
};

static struct handicap handicap_of(const bot_agent *me)
{
    // A normal error hits a small target as often as an even one that is a quarter wider.
    const bot_client_options *options = &agent_of(me)->options;
    return (struct handicap){1.25F * tanf(fminf(options->aim_error, 60) * BOT_RADIANS_PER_DEGREE),
                             (float)fsm_time_seconds(options->reaction)};
}

static float projectile_share(const bot_weapon *weapon, float distance, struct handicap handicap)
{
    if (weapon->falls && distance * weapon->gravity > weapon->speed * weapon->speed) {
        return 0; // No throw over level ground is so long.
    }
    float reach = BODY_RADIUS + weapon->splash_radius / 3, stray = handicap.stray * distance;
    float swerve = SWERVE * distance / fmaxf(weapon->speed, 1) + SWERVE * handicap.reaction;
    float share = fminf(1, reach / combined(swerve, stray)) *
                  fminf(1, (reach + BODY_HALF_HEIGHT - BODY_RADIUS) / stray);
    // A burst does part of its damage, and less of it for one who seldom hits the body itself.
    float burst = 0.75F - 0.2F * fminf(1, stray / BODY_RADIUS);
    bool is_too_near = distance < 1.4F * weapon->splash_radius;
    return share *
           (is_too_near                  ? 0.1F
            : weapon->splash_radius > 50 ? burst
                                         : 1) *
           (weapon->falls ? 0.3F : 1);
}

static float worth_with(const bot_weapon *weapon, float distance, float shots_left,
                        struct handicap handicap)
{
    distance = fmaxf(distance, 1);
    if (!weapon->kind || distance > weapon->range + 2 * BODY_RADIUS) {
        return 0;
    }
    float refire = fmaxf((float)fsm_time_seconds(weapon->refire), QUICKEST_REFIRE);
    float scatter = fmaxf(distance * tanf(weapon->spread * BOT_RADIANS_PER_DEGREE), 1);
    float share = 0;
    if (weapon->kind == BOT_WEAPON_PROJECTILE) {
        share = share_hitting(BODY_RADIUS, scatter) * projectile_share(weapon, distance, handicap);
    } else {
        scatter = combined(scatter, handicap.stray * distance);
        share = fminf(1, BODY_RADIUS / combined(scatter, SWERVE / 2 * handicap.reaction)) *
                fminf(1, BODY_HALF_HEIGHT / scatter);
    }
    return (float)weapon->damage * share * fminf(1 + BOUT / refire, shots_left) / BOUT;
}

float bot_weapon_worth(const bot_weapon *weapon, float distance)
{
    return worth_with(weapon, distance, INFINITY, (struct handicap){0});
}

float bot_weapon_worth_to(const bot_agent *me, const bot_weapon *weapon, float distance)
{
    return worth_with(weapon, distance, INFINITY, handicap_of(me));
}

int bot_best_weapon(const bot_agent *me, const bot_weapon_preference *preferences, float distance)
{
    for (const bot_weapon_preference *wanted = preferences; wanted && wanted->name; wanted++) {
        int number = bot_find_weapon(me, wanted->name);
        if (bot_shots_left(me, number) && distance >= wanted->nearest &&
            (wanted->farthest == 0 || distance <= wanted->farthest)) {
            return number;
        }
    }
    int best = 0;
    float most = -1;
    struct handicap handicap = handicap_of(me);
    for (int number = 1; number < BOT_WEAPON_SLOTS; number++) {
        int shots = bot_shots_left(me, number);
        if (!shots) {
            continue;
        }
        // In hand, a weapon's last shots are as good as any.
        const bot_weapon *weapon = &me->view->level->weapons[number];
        float worth = number == me->view->self.weapon
                          ? LOYALTY * worth_with(weapon, distance, INFINITY, handicap)
                          : worth_with(weapon, distance, (float)shots, handicap);
        if (worth > most && weapon->damage > 0) {
            most = worth;
            best = number;
        }
    }
    return best;
}

float bot_fighting_range(const bot_agent *me)
{
    const bot_level *level = me->view->level;
    const bot_weapon *weapon = level ? &level->weapons[me->view->self.weapon] : NULL;
    if (!weapon || weapon->kind == BOT_WEAPON_MELEE) {
        return 0;
    }
    // The farthest at which it is nearly at its best, since distance also protects.
    float best = NEAREST_RANGE, most = 0;
    struct handicap handicap = handicap_of(me);
    for (int step = 1; step <= (int)(FARTHEST_RANGE / NEAREST_RANGE); step++) {
        float range = (float)step * NEAREST_RANGE;
        float worth = worth_with(weapon, range, INFINITY, handicap);
        best = worth >= 0.9F * most ? range : best;
        most = fmaxf(most, worth);
    }
    return best;
}
