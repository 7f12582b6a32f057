// Arena maps. The input's size chooses the mode of a short game on it.
#include "arena/map.h"
#include "tests/fuzz/play.h"

#include <limits.h>

static bool run(struct fuzz_input input)
{
    struct arena_error error;
    struct arena_map *map =
        arena_map_parse("fuzz.map", (const char *)input.bytes, input.size, &error);
    if (!map) {
        return false;
    }
    bot_join_options options = {.game = {.mode = (bot_mode)(input.size % (map->has_flags ? 3 : 2)),
                                         .opponents = "fight,wander"}};
    arena_map_destroy(map);
    char url[PATH_MAX];
    snprintf(url, sizeof url, "arena:%s", fuzz_file(input));
    return play(url, &options, 10);
}

FUZZ_TARGET(map, run, .files = "arena/maps/*.map tests/arena/*.map",
            .words = "\xEF\xBB\xBF \xFF\xFE version")
