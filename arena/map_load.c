// Finding a map's text: built in, or in a file.
#include "arena/map.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char yard[] = {
#include "arena/maps/yard.map.inc"
};
static const unsigned char warren[] = {
#include "arena/maps/warren.map.inc"
};
static const unsigned char forts[] = {
#include "arena/maps/forts.map.inc"
};

static const struct built_in {
    const char *name;
    const unsigned char *text;
    size_t size;
} built_ins[] = {
    {"yard", yard, sizeof yard},
    {"warren", warren, sizeof warren},
    {"forts", forts, sizeof forts},
    {NULL, NULL, 0},
};

static void refuse_unknown(const char *name, struct arena_error *error)
{
    char names[128] = "";
    for (const struct built_in *map = built_ins; map->name; map++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", map->name);
    }
    arena_fail(error, ARENA_FAULT_NOT_FOUND,
               "unknown map \"%s\": it is neither a file nor a built-in map (%s)", name, names);
}

static void refuse_unreadable(const char *path, struct arena_error *error)
{
    arena_fail(error, ARENA_FAULT_NOT_FOUND, "cannot read the map %s: %s", path, strerror(errno));
}

static struct arena_map *read_file(const char *path, FILE *file, struct arena_error *error)
{
    // One byte more than is allowed shows that there is too much.
    char *text = malloc(ARENA_MAX_MAP_BYTES + 1);
    if (!text) {
        arena_fail(error, ARENA_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    struct arena_map *map = NULL;
    size_t size = fread(text, 1, ARENA_MAX_MAP_BYTES + 1, file);
    if (ferror(file)) {
        refuse_unreadable(path, error);
    } else {
        map = arena_map_parse(path, text, size, error);
    }
    free(text);
    return map;
}

static const struct built_in *find_built_in(const char *name)
{
    for (const struct built_in *map = built_ins; map->name; map++) {
        if (!name || !*name || strcmp(name, map->name) == 0) {
            return map;
        }
    }
    return NULL;
}

bool arena_map_is_built_in(const char *name)
{
    return find_built_in(name);
}

struct arena_map *arena_map_load(const char *name, struct arena_error *error)
{
    const struct built_in *own = find_built_in(name);
    if (own) {
        return arena_map_parse(own->name, (const char *)own->text, own->size, error);
    }
    FILE *file = fopen(name, "rb");
    if (!file) {
        (errno == ENOENT ? refuse_unknown : refuse_unreadable)(name, error);
        return NULL;
    }
    struct arena_map *map = read_file(name, file, error);
    fclose(file);
    return map;
}
