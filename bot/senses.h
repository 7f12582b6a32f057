// From what the server tells to what the bot may know: sight and memory.
#ifndef BOT_SENSES_H
#define BOT_SENSES_H

#include "bot/fog.h"
#include "bot/glimpses.h"

struct senses {
    bot_view view;
    fsm_time memory; ///< How long what is out of sight is remembered.
    fsm_time reaction;
    struct glimpses glimpses;

    // What the view points to.
    bot_player *players;
    bot_item *items;
    bot_projectile *projectiles;
    bot_flag *flags;
    size_t player_room, item_room, projectile_room, flag_room;
    size_t level_items; ///< How many of the level's items are in `items`.
    struct fog fog;
};

/// Brings the view up to date. False when out of memory.
bool senses_update(struct senses *senses, const bot_observation *observation);

/// Forgets everything, for a new round.
void senses_clear(struct senses *senses);

void senses_free(struct senses *senses);

/// A view cone, set up once for many questions.
struct sight {
    const bot_level *level;
    bot_vec eye;
    bot_vec forward;
    float least_cosine;
};

struct sight sight_from(const bot_view *view);
bool sight_reaches(const struct sight *sight, bot_vec point);

#endif
