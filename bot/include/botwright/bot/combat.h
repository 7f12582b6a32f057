/// Fighting: choosing a weapon, aiming, and not being hit. It works from what the level says of
/// each weapon, so it needs no word about any one game.
#ifndef BOTWRIGHT_BOT_COMBAT_H
#define BOTWRIGHT_BOT_COMBAT_H

#include <botwright/bot/orders.h>

/// About how much damage a second a well-aimed weapon does to an enemy so far away.
BOT_API float bot_weapon_worth(const bot_weapon *weapon, float distance);

/// The same in this bot's hands, with its aim error and its reaction delay. The functions below go
/// by this.
BOT_API float bot_weapon_worth_to(const bot_agent *me, const bot_weapon *weapon, float distance);

/// A weapon by the game's name for it, and the distances at which it is wanted.
typedef struct bot_weapon_preference {
    const char *name;
    float nearest, farthest; ///< A `farthest` of zero is any distance.
} bot_weapon_preference;

/// The first of the `preferences` that is loaded and suits the distance. The list may be NULL, may
/// mix several games' weapons, and ends with one of all zeros. Failing that, the loaded weapon that
/// is worth most, with a bias towards the one in hand. 0 if none is loaded.
BOT_API int bot_best_weapon(const bot_agent *me, const bot_weapon_preference *preferences,
                            float distance);

/// The distance at which the weapon in hand is best used.
BOT_API float bot_fighting_range(const bot_agent *me);

/// Where to aim a weapon so that its shot meets the player: ahead for a projectile, along the lower
/// arc for one that falls, at the feet for one that bursts, and at whatever part of the body shows.
/// If no arc reaches the player, it is the longest throw that way.
BOT_API bot_vec bot_aim_point(const bot_agent *me, const bot_player *player, int weapon);

// These give orders, which stand like any other. Repeat them in every tick.

/// Aims the weapon in hand, and fires if the player is in sight and the shot should tell without
/// bursting near the bot. It faces bot_aim_point(), which is seldom the player's very position.
/// It holds fire while another state's order has the bot face elsewhere.
/// Returns whether it fires. For NULL it only holds fire.
BOT_API bool bot_shoot_at(bot_agent *me, const bot_player *player);

/// Steps from side to side at odd intervals while working towards `range` from `point`, and keeps
/// off walls and edges. False, with no order given, if there is no room.
BOT_API bool bot_strafe(bot_agent *me, bot_vec point, float range);

/// The projectile in sight that would hurt the bot soonest if it stood still, or NULL. It only
/// reads.
BOT_API const bot_projectile *bot_incoming(const bot_agent *me);

/// About how much damage the projectiles in sight would do to the bot if it ran along `direction`
/// for two thirds of a second, or stood still for a direction of zero. Walls are not minded.
BOT_API float bot_peril(const bot_agent *me, bot_vec direction);

/// Steps out of bot_incoming()'s way. False, with no order given, if there is none or no room.
BOT_API bool bot_dodge(bot_agent *me);

#endif
