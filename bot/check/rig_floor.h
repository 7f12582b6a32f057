// A rig's endless floor: the walls, lava and pits on it, and the graph that leads around them.
#ifndef BOT_CHECK_RIG_FLOOR_H
#define BOT_CHECK_RIG_FLOOR_H

#include <botwright/bot/rig.h>

enum obstacle_kind {
    OBSTACLE_WALL,
    OBSTACLE_LAVA,
    OBSTACLE_PIT,
};

struct obstacle {
    enum obstacle_kind kind;
    bot_vec min, max;
};

/// Where the floor is cut across one axis, in rising order: at both ends, at even steps around the
/// origin, and up to four times for each obstacle.
struct cuts {
    float at[32 + 4 * BOT_RIG_CAPACITY];
    size_t count;
};

/// Starts as zeros.
struct floor {
    bot_level *level;
    bool has_links; ///< Even while it is bare.
    struct obstacle obstacles[BOT_RIG_CAPACITY];
    size_t obstacle_count;
    size_t laid_count; ///< How many of them the graph knows.
    struct cuts x, y;
    bot_node *nodes; ///< After the dummy, the cells between the cuts, row by row.
    bot_link *links;
};

/// Gives `level` its `locate` and `trace`, and at each floor_update() its graph.
void floor_open(struct floor *floor, bot_level *level);
void floor_close(struct floor *floor);

/// Makes the graph anew if obstacles have been added.
void floor_update(struct floor *floor);

/// The first wall in the way of a line, or NULL.
const struct obstacle *floor_wall_between(const struct floor *floor, bot_vec from, bot_vec to);

#endif
