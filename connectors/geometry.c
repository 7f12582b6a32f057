#include "connectors/geometry.h"

#include "bot/errors.h"
#include "connectors/arena/level.h"
#include "connectors/openarena/map/level.h"

#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

bot_status geometry_take(const bot_level *level, struct geometry *geometry, bot_error *error)
{
    const struct arena_level *arena = arena_level_of(level);
    *geometry = (struct geometry){0};
    if (arena) {
        const struct grid *grid = &arena->map->grid;
        size_t size = (size_t)grid_area(grid);
        *geometry = (struct geometry){GEOMETRY_ARENA, grid->width, copy_of(grid->symbols, size),
                                      .walls_size = size};
        return geometry->walls ? BOT_OK : out_of_memory(error);
    }
    if (oa_level_of(level)) {
        struct oa_file walls, ways;
        bot_status status = oa_level_read_files(level->name, &walls, &ways, error);
        *geometry = (struct geometry){GEOMETRY_OPENARENA, .walls = walls.bytes, ways.bytes,
                                      walls.size, ways.size};
        return status;
    }
    return level->locate || level->trace
               ? bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "the walls of \"%s\" cannot be given to another process", level->name)
               : BOT_OK;
}

void geometry_free(struct geometry *geometry)
{
    free(geometry->walls);
    free(geometry->ways);
}

const void *geometry_poses(const bot_level *level, size_t *size)
{
    const struct oa_level *own = oa_level_of(level);
    *size = own ? own->movers.count * sizeof *own->movers.solids : 0;
    return own ? own->movers.solids : NULL;
}

static bot_status attach_grid(const struct geometry *geometry, bot_level *copy, bot_error *error)
{
    struct arena_level *level = calloc(1, sizeof *level);
    struct arena_map *map = calloc(1, sizeof *map);
    if (!level || !map || !(map->grid.symbols = copy_of(geometry->walls, geometry->walls_size))) {
        free(level);
        free(map);
        return out_of_memory(error);
    }
    map->grid.width = geometry->width;
    map->grid.height = (int)geometry->walls_size / geometry->width;
    bot_status status = arena_level_build(level, map, copy->mode, error);
    copy->locate = level->level.locate;
    copy->trace = level->level.trace;
    copy->user = level;
    return status;
}

bot_status geometry_attach(const struct geometry *geometry, bot_level *copy, bot_error *error)
{
    struct oa_file walls = {"the map", geometry->walls, geometry->walls_size};
    struct oa_file ways = {"the map's routes", geometry->ways, geometry->ways_size};
    return geometry->kind == GEOMETRY_ARENA       ? attach_grid(geometry, copy, error)
           : geometry->kind == GEOMETRY_OPENARENA ? oa_level_attach(&walls, &ways, copy, error)
                                                  : BOT_OK;
}

void geometry_set_poses(bot_level *copy, const void *poses, size_t size)
{
    struct oa_level *own = oa_level_of(copy);
    if (own && size) {
        memcpy(own->movers.solids, poses, size);
        own->movers.count = size / sizeof *own->movers.solids;
    }
}

void geometry_detach(bot_level *copy)
{
    struct arena_level *arena = arena_level_of(copy);
    oa_level_destroy(oa_level_of(copy));
    if (arena) {
        arena_level_release(arena);
        free(arena);
    }
    copy->locate = NULL;
    copy->trace = NULL;
}
