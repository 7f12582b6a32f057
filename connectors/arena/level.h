// An arena map as a bot knows it, and the arena's things in the bot library's terms.
#ifndef CONNECTORS_ARENA_LEVEL_H
#define CONNECTORS_ARENA_LEVEL_H

#include "arena/arena.h"

#include <botwright/bot/connector.h>

#define ARENA_TICK_TIME (FSM_SECONDS(1) / ARENA_TICKS_PER_SECOND)

enum {
    ARENA_BODY_HEIGHT = 24, ///< Of its centre.
    ARENA_EYE_HEIGHT = 50,
    // No two things share an id. Players count from 1.
    ARENA_FIRST_ITEM_ID = 1000,
    ARENA_FIRST_PROJECTILE_ID = 2000,
    ARENA_PROJECTILE_IDS = 1000,
};

/// It points into itself, so it must stay where it was built.
struct arena_level {
    bot_level level;
    unsigned features;
    struct arena_map *map;
    bot_item *items;
    bot_node *nodes;
    bot_link *links;
    uint32_t *cell_nodes; ///< By grid_index(); 0 for a wall.
};

/// Builds a level, which owns `map` from now on. Release it even if this fails.
bot_status arena_level_build(struct arena_level *level, struct arena_map *map, bot_mode mode,
                             bot_error *error);

/// The one that answers a level's questions, or NULL if that is another game's.
struct arena_level *arena_level_of(const bot_level *level);

/// Does nothing to one that is all zeros.
void arena_level_release(struct arena_level *level);

static inline bot_id arena_player_id(const struct arena *game, const struct arena_player *player)
{
    return (bot_id){(uint32_t)arena_place_of(game, player) + 1, player->generation};
}

/// Where a body is that stands at `point`.
static inline bot_vec arena_lift(struct vec2 point)
{
    return (bot_vec){point.x, point.y, ARENA_BODY_HEIGHT};
}

static inline struct vec2 arena_flatten(bot_vec point)
{
    return (struct vec2){point.x, point.y};
}

#endif
