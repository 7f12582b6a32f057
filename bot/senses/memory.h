// A bot's view: what it senses now, with what it remembers of players, items and flags. This is the
// bot's side of the senses, which knows only the level and the percepts.
#ifndef BOT_SENSES_MEMORY_H
#define BOT_SENSES_MEMORY_H

#include "bot/senses/perception.h"

/// Starts as zeros, but for `span`.
struct memory {
    bot_view view;
    fsm_time span; ///< How long a player who is out of sight is remembered.

    // What the view points to.
    bot_player *players;
    bot_heard_player *heard;
    bot_item *items;
    bot_flag *flags;
    size_t player_room, heard_room, item_room, flag_room;
    size_t level_items;  ///< How many of the level's items it has taken in.
    fsm_time loot_until; ///< Until when something that a dying player dropped may lie about.
};

// These two are false when out of memory.

/// Takes in the items that the level has gained, so that this tick's percept can tell of them.
bool memory_learn_level(struct memory *memory, const bot_level *level, fsm_time now);

/// The percept must have been made for the view's items.
bool memory_update(struct memory *memory, const struct percept *percept);

/// Forgets everything, for a new round.
void memory_clear(struct memory *memory);

void memory_free(struct memory *memory);

#endif
