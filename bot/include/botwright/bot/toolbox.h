/// Everyday questions about the bot, the players, the items, the flags and the level around it.
///
/// They only read, so conditions may ask them. They know no more than the view does, and what they
/// return lasts for one tick.
#ifndef BOTWRIGHT_BOT_TOOLBOX_H
#define BOTWRIGHT_BOT_TOOLBOX_H

#include <botwright/bot/agent.h>

// The bot itself

/// In a straight line. bot_travel_seconds() goes by the route.
BOT_API float bot_distance_to(const bot_agent *me, bot_vec point);

/// By how many degrees it would have to turn to look at `point`, from 0 to 180.
BOT_API float bot_angle_to(const bot_agent *me, bot_vec point);

/// About how much damage would kill it: its health, and the armour that would be used up by then.
BOT_API int bot_toughness(const bot_agent *me);

/// The number of the weapon with this name in the game, in any case, or 0.
BOT_API int bot_find_weapon(const bot_agent *me, const char *name);

/// The shots that it has for a weapon: 0 if it lacks the weapon, and INT_MAX if they never run out.
BOT_API int bot_shots_left(const bot_agent *me, int weapon);

/// Whether it can hurt anyone from a distance.
BOT_API bool bot_is_armed(const bot_agent *me);

// Other players. Each gives NULL if there is none.

BOT_API const bot_player *bot_enemy_in_sight(const bot_agent *me); ///< The nearest.

/// The nearest in sight, or else the one that was seen last, unless it is avoided: see bot_avoid().
BOT_API const bot_player *bot_nearest_enemy(const bot_agent *me);
BOT_API const bot_player *bot_nearest_friend(const bot_agent *me);

/// Where a player is thought to be.
typedef struct bot_whereabouts {
    bot_id id;
    bot_vec position;
    float uncertainty; ///< How far off that was at `time`: zero if it was seen.
    fsm_time time;
} bot_whereabouts;

/// The enemy of whom it has the latest news, by sight or by ear. False if it knows of none.
BOT_API bool bot_locate_enemy(const bot_agent *me, bot_whereabouts *enemy);

/// The bot's place in its team, from 0, which all team-mates reckon alike from the scoreboard: a
/// way to share out roles without a word. `team_size` may be NULL.
BOT_API size_t bot_rank_in_team(const bot_agent *me, size_t *team_size);

// Items

/// Kinds of item, as bits: `BOT_ITEMS(BOT_ITEM_HEALTH) | BOT_ITEMS(BOT_ITEM_ARMOUR)`.
#define BOT_ITEMS(kind) (1U << (kind))
#define BOT_ANY_ITEM 0U

/// Seconds for which an item is worth waiting at its place.
#define BOT_LONGEST_WAIT 3.0F

/// Seconds until it is expected back; zero if it should be there.
BOT_API float bot_item_due_in(const bot_agent *me, const bot_item *item);

/// What it would do for the bot as it is now, counted in points of health.
BOT_API float bot_item_worth(const bot_agent *me, const bot_item *item);

/// Of the items that are of use and not avoided, the one that it could have soonest, by route and
/// with any wait for its return. NULL if no route leads to one.
BOT_API const bot_item *bot_nearest_item(const bot_agent *me, unsigned kinds);

/// Likewise the one that is worth most for the time, of those that it could have within `seconds`.
BOT_API const bot_item *bot_best_item(const bot_agent *me, unsigned kinds, float seconds);

// Flags, each with its base. NULL in a game without them.

BOT_API const bot_flag *bot_own_flag(const bot_agent *me);
BOT_API const bot_flag *bot_enemy_flag(const bot_agent *me);

// Walls, which a player knows by heart. In a game that gives no geometry there seem to be none.

BOT_API bool bot_line_is_clear(const bot_agent *me, bot_vec from, bot_vec to);

/// Whether no part of a player at `place` could be seen by a player at `threat`.
BOT_API bool bot_is_covered(const bot_agent *me, bot_vec place, bot_vec threat);

/// Finds the place covered from `threat` that it can reach soonest, and within `seconds`. This is
/// too dear for every tick.
BOT_API bool bot_find_cover(const bot_agent *me, bot_vec threat, float seconds, bot_vec *place);

/// Where someone who comes from `point` should first show: the farthest place in a clear line on
/// the bot's own route there. That is `point` itself if it is in a clear line, or no route leads
/// there.
BOT_API bot_vec bot_find_approach(const bot_agent *me, bot_vec point);

typedef struct bot_ray {
    bool hit;
    float distance; ///< The whole length, if it hit nothing.
    bot_vec point;
    const bot_player *player; ///< If what it hit is a player in sight.
} bot_ray;

/// From the bot's eye, along any direction in the world's axes, for at most 65,536.
BOT_API bot_ray bot_cast_ray(const bot_agent *me, bot_vec direction, float length);

/// Whether it could walk so far straight along `direction` with no wall, drop or lava in the way.
/// Without geometry, only along the links of the node that it is in.
BOT_API bool bot_can_walk(const bot_agent *me, bot_vec direction, float distance);

#endif
