// A map: its grid, and where players, items and flags appear. docs/arena.md has the format.
#ifndef ARENA_MAP_H
#define ARENA_MAP_H

#include "arena/constants.h"
#include "arena/error.h"
#include "arena/grid.h"

#include <stddef.h>

enum {
    ARENA_MAP_VERSION = 1,
    ARENA_MAX_MAP_BYTES = 256 * 1024,
    ARENA_MAX_SPAWNS = 256,
    ARENA_MAX_ITEMS = 256,
};

struct arena_spawn {
    struct vec2 position;
    enum arena_team team;
};

struct arena_item {
    struct vec2 position;
    const struct arena_item_rule *rule;
};

/// Never changes once it is read. Every floor cell can be reached from every other.
struct arena_map {
    char name[256];
    struct grid grid; ///< Its rows, top one first, read back as the same map.
    struct arena_spawn spawns[ARENA_MAX_SPAWNS];
    int spawn_count;
    struct arena_item items[ARENA_MAX_ITEMS];
    int item_count;
    bool has_flags;
    struct vec2 bases[ARENA_TEAM_COUNT];
};

/// Reads a map's text, or returns NULL. `source` is a path or a name: faults cite it, and the map
/// is named after it.
struct arena_map *arena_map_parse(const char *source, const char *text, size_t size,
                                  struct arena_error *error);

/// Reads the built-in map of that name, or else the file; NULL or "" is the first built-in map.
/// "generated-N" is the map drawn from seed N, and "generated" the one from `seed`.
struct arena_map *arena_map_load(const char *name, uint64_t seed, struct arena_error *error);
bool arena_map_is_built_in(const char *name);

/// Stored results name such a map by its seed alone, so a seed must always give the same one.
struct arena_map *arena_map_generate(const char *name, uint64_t seed, struct arena_error *error);

void arena_map_destroy(struct arena_map *map);

#endif
