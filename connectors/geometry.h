// A level's walls as bytes, with which a process that has no game and can open no map answers the
// level's `locate` and `trace`. They tell nothing of who is in the game.
#ifndef CONNECTORS_GEOMETRY_H
#define CONNECTORS_GEOMETRY_H

#include <botwright/bot/level.h>

struct geometry {
    enum {
        GEOMETRY_NONE, ///< The level answers no questions.
        GEOMETRY_ARENA,
        GEOMETRY_OPENARENA,
    } kind;
    int width;          ///< Of the arena's grid.
    void *walls, *ways; ///< The arena's grid; or OpenArena's .bsp file and .aas file.
    size_t walls_size, ways_size;
};

/// Free the geometry in any case.
bot_status geometry_take(const bot_level *level, struct geometry *geometry, bot_error *error);
void geometry_free(struct geometry *geometry);

/// Where its doors and lifts were last seen. The level owns the bytes.
const void *geometry_poses(const bot_level *level, size_t *size);

/// Gives a copy of the level, which has its nodes, a `locate`, a `trace` and a `user`.
bot_status geometry_attach(const struct geometry *geometry, bot_level *copy, bot_error *error);
void geometry_set_poses(bot_level *copy, const void *poses, size_t size);

/// Accepts a copy that has none.
void geometry_detach(bot_level *copy);

#endif
