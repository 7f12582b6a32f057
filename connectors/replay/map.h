// A recorded level, which answers questions from what was noted in the present tick.
#ifndef CONNECTORS_REPLAY_MAP_H
#define CONNECTORS_REPLAY_MAP_H

#include <botwright/bot/level.h>

#include <jansson.h>

struct replay_map {
    bot_level level;
    struct answers {
        struct answer *all; ///< In the order in which they were asked for.
        size_t count;
        size_t next; ///< After the last that was found.
    } located, traced;
};

/// From a `level` line. `error` must not be NULL, here and below.
bot_status replay_map_create(const json_t *line, struct replay_map **map, bot_error *error);
void replay_map_destroy(struct replay_map *map);

/// Takes the answers, and any change to the level, from a `tick` line.
bot_status replay_map_advance(struct replay_map *map, const json_t *line, bot_error *error);

#endif
