// What a bot may sense of all that the game tells: its view cone, walls, its ears, the fog of war
// and its reaction delay. This is the referee's side of the senses. Nothing beyond it sees an
// observation.
#ifndef BOT_SENSES_PERCEPTION_H
#define BOT_SENSES_PERCEPTION_H

#include "bot/senses/fog_of_war.h"

/// What a look at one item's place has shown.
struct item_check {
    bool is_checked;      ///< The place was in sight or within touch.
    const bot_item *item; ///< If it was, and the item lay there.
};

/// All that a bot senses in one tick. It lasts as long as the observation does.
struct percept {
    /// Has only the players and projectiles in sight, no items, and no trace of a hidden flag.
    bot_view view;
    /// One for each item that the bot knows of, and then one for each that it newly sees.
    const struct item_check *item_checks;
    size_t item_check_count;
};

/// Starts as zeros, but for the first three.
struct perception {
    float field_of_view;
    fsm_time reaction;
    bool is_deaf;

    struct sighting *sightings; ///< Seen, and on their way through the delay. The oldest first.
    size_t sighting_count, sighting_room;
    bot_sound *sounds; ///< Likewise. The first so many have been noticed.
    size_t sound_count, sound_room, sounds_noticed;
    bot_id launches[64]; ///< The projectiles in flight that were seen to leave their owners.
    size_t launch_count;
    struct fog fog;

    // What the percept points to.
    bot_player *players;
    bot_projectile *projectiles;
    bot_flag *flags;
    struct item_check *item_checks;
    size_t player_room, projectile_room, flag_room, item_check_room;
};

/// `known` are the items whose places the bot wants checked. False when out of memory.
bool perception_sense(struct perception *perception, const bot_observation *observation,
                      const bot_item *known, size_t known_count, struct percept *percept);

/// For a new round.
void perception_clear(struct perception *perception);

void perception_free(struct perception *perception);

/// Whether a point lies in the view cone, with a clear line to it.
bool is_in_sight(const bot_view *view, bot_vec point);

/// Whether the view tells that a player has just been killed, or is no longer in the game.
bool player_is_gone(const bot_view *view, bot_id player);

#endif
