// 0 A.D.'s replies to a bot: states, templates and the results of scripts.
#include "tests/fuzz/wire.h"
#include "tests/support/scratch.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool run(struct fuzz_input input)
{
    return wire_play_replies("zeroad://127.0.0.1", input, 4);
}

/// Most of a state is about technologies and statistics, on which mutations would be wasted.
static void write_reply(const char *text, size_t size, FILE *out)
{
    json_t *state = json_loadb(text, size, 0, NULL), *player, *value;
    size_t i;
    const char *key;
    void *next;
    json_array_foreach(json_object_get(state, "players"), i, player)
    {
        json_object_foreach_safe(player, next, key, value) {
            if (json_is_object(value) && strcmp(key, "resourceCounts") != 0) {
                json_object_del(player, key);
            }
        }
    }
    if (json_dumpf(state, out, JSON_COMPACT | JSON_REAL_PRECISION(6)) != 0) {
        fwrite(text, 1, size, out);
    }
    json_decref(state);
}

/// Takes the greeting from a tape, and its first turns, but not the laying out of its scenario.
static void convert(const char *tape, FILE *out)
{
    int steps = 0;
    for (const char *line = tape; *line && steps < 3;) {
        const char *reply = strchr(line, '\n') + 1;
        json_t *heading = json_loadb(line, (size_t)(reply - line), 0, NULL);
        const char *path = json_string_value(json_array_get(heading, 0));
        size_t size = (size_t)json_integer_value(json_array_get(heading, 2));
        steps += strcmp(path, "/step") == 0;
        if (line == tape || steps > 0) {
            fprintf(out, "200 POST %s\n", path);
            write_reply(reply, size, out);
            fputs(REPLY_SEPARATOR, out);
        }
        json_decref(heading);
        line = reply + size + 1;
    }
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    static const char *const tapes[] = {"tests/connectors/zeroad/tapes/defeat.tape",
                                        "tests/connectors/zeroad/tapes/village.tape"};
    for (size_t i = 0; i < sizeof tapes / sizeof *tapes; i++) {
        char *text;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        convert(scratch_read(tapes[i], NULL), out);
        fclose(out);
        keep(fuzz_text(text));
        free(text);
    }
}

FUZZ_TARGET(zeroad, run, sow,
            .words = "true false null \"won\" \"defeated\" foundation| resource| mirage| corpse| "
                     "\"garrisoned\":[5], \"foundationProgress\":50, \"target\":5,")
