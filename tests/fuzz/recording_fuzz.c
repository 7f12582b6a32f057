// Recordings: read by each tool that studies them, and replayed to a bot. Most seeds are gunzipped,
// which the reader accepts, so that no checksum stands between a mutation and the lines.
#include "lab/inspector/inspector.h"
#include "lab/study/extract.h"
#include "lab/study/study.h"
#include "tests/fuzz/play.h"
#include "tests/support/scratch.h"

#include <botwright/replay.h>

#include <limits.h>
#include <zlib.h>

static void report(struct tick_cursor *cursor)
{
    json_t *report = report_recording(cursor);
    report_print(report, fuzz_sink());
    json_decref(report);
}

static void ask_why(struct tick_cursor *cursor)
{
    for (uint32_t unit = 0; unit < 2; unit++) {
        json_t *answer;
        bot_error error;
        why_ask(cursor, FSM_MS(100 + 200 * unit), unit, &answer, &error);
        if (answer) {
            why_print(answer, fuzz_sink());
        }
        json_decref(answer);
    }
}

static void compare(struct tick_cursor *cursor)
{
    bot_setting settings[4];
    struct rerun_options options = {&fuzz_fighter};
    struct rerun rerun;
    bot_error error;
    if (bot_replay_options(cursor->path, options.bot, &options.client, settings, 4, &error)) {
        return;
    }
    if (rerun_compare(cursor, &options, &rerun, &error) == BOT_OK) {
        json_t *outcome = rerun_json(&rerun, cursor);
        rerun_print(outcome, fuzz_sink());
        json_decref(outcome);
    }
    tick_cursor_close(&rerun.replayed);
}

static void ignore(const char *text, void *user)
{
    (void)text, (void)user;
}

static void extract(struct tick_cursor *cursor)
{
    static const struct loaded_bot bot = {&fuzz_fighter, .files.origin = "fighter"};
    struct extract_options options = {cursor->path, FSM_MS(200),        "build",
                                      &bot,         .out = fuzz_sink(), .note = ignore};
    bot_error error;
    extract_test(&options, &error);
}

static void inspect(struct tick_cursor *cursor)
{
    struct feed *feed = feed_create(4096);
    bot_recording_skip_damage(cursor->recording);
    for (bot_line line; bot_recording_next(cursor->recording, &line);) {
        feed_add(feed, &line);
    }
    feed_read(feed, &(uint64_t){0}, 4096, fuzz_sink());
    feed_destroy(feed);
}

/// Each input gets one of the uses, by its size, since each reads the whole anew.
static bool run(struct fuzz_input input)
{
    static void (*const studies[])(struct tick_cursor *) = {report, ask_why, compare, extract,
                                                            inspect};
    const size_t study_count = sizeof studies / sizeof *studies;
    size_t use = input.size % (study_count + 3);
    const char *path = fuzz_file(input);
    if (use >= study_count) {
        char url[PATH_MAX];
        snprintf(url, sizeof url, "replay:%s", path);
        return play(url, NULL, 12);
    }
    struct tick_cursor cursor;
    bot_error error;
    bool is_open = tick_cursor_open(&cursor, path, &error) == BOT_OK;
    if (is_open) {
        studies[use](&cursor);
    }
    tick_cursor_flaw(&cursor, &error);
    tick_cursor_close(&cursor);
    return is_open;
}

static const struct fuzz_target *game;
static void (*keep_recording)(struct fuzz_input seed);

static void record(struct fuzz_input game_seed)
{
    static uint8_t text[256 * 1024];
    const char *path = play_record_path = scratch_path("seed.rec");
    game->run(game_seed);
    play_record_path = NULL;
    struct fuzz_input packed;
    packed.bytes = (const uint8_t *)scratch_read(path, &packed.size);
    keep_recording(packed);
    gzFile file = gzopen(path, "rb");
    keep_recording((struct fuzz_input){text, gzfread(text, 1, sizeof text, file)});
    gzclose(file);
}

/// Records the games that the connectors' targets begin with.
static void sow(void (*keep)(struct fuzz_input seed))
{
    static const char *const games[] = {"http_client", "openarena", "zeroad"};
    keep_recording = keep;
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        game = fuzz_find(games[i]);
        game->sow(record);
    }
}

FUZZ_TARGET(recording, run, sow,
            .words = "\xEF\xBB\xBF \x1F\x8B\x08 ,\"key\":true ,\"reloads\":1 ,\"level\":{} "
                     ",\"over\":true ,\"minds\":{\"1\":null} ,\"log\":[{\"text\":\"a\"}] "
                     ",\"requests\":[\"a\"] true false null \\u0000")
