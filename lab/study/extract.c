// `botwright extract`: works out what the test of a recorded moment must do, and writes its files.
#include "lab/study/extract.h"

#include "base/array.h"
#include "bot/errors.h"
#include "lab/common/write_file.h"
#include "lab/study/decision.h"
#include "os/atomic_file.h"

#include <botwright/bot/base.h>
#include <botwright/bot/recording.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static bool copy_lines(bot_recording *recording, fsm_time time, gzFile out)
{
    bot_line line = {0};
    while ((line.kind != BOT_LINE_TICK || line.time < time) &&
           bot_recording_next(recording, &line)) {
        if (gzfwrite(line.text, 1, line.size, out) != line.size || gzputc(out, '\n') < 0) {
            return false;
        }
    }
    return gzprintf(out, "{\"type\":\"end\",\"t\":%.6f,\"result\":\"unfinished\"}\n",
                    fsm_time_seconds(time)) > 0;
}

/// Writes the clip: a recording of its own that ends with the first tick not earlier than `time`.
/// The caller commits `atomic_file`, and closes it in any case.
static bot_status write_clip(const char *recording, fsm_time time, const char *path,
                             struct atomic_file *atomic_file, bot_error *error)
{
    bot_recording *reader;
    bot_status status = bot_recording_open(recording, &reader, error);
    if (status != BOT_OK) {
        return status;
    }
    gzFile out = atomic_file_open(atomic_file, path) ? gzdopen(dup(atomic_file->file), "wb") : NULL;
    bool is_whole = out && copy_lines(reader, time, out);
    is_whole &= out && gzclose(out) == Z_OK;
    status = is_whole ? BOT_OK : fail_to_write(path, error);
    bot_recording_close(reader);
    return status;
}

/// The time of the last tick up to the one that was asked for.
static bot_status find_moment(const struct extract_options *options, fsm_time *time,
                              bot_error *error)
{
    struct tick_cursor cursor;
    bot_status status = tick_cursor_open(&cursor, options->recording, error);
    status = status ? status : tick_cursor_find(&cursor, options->time, NULL, NULL, error);
    if (status == BOT_OK && field_flag(cursor.tick, "over")) {
        status = bot_fail(error, BOT_ERROR_NOT_FOUND, "the bot in %s never got to decide",
                          options->recording);
    }
    const char *changed =
        json_object_iter_key(json_object_iter(json_object_get(cursor.tick, "changed")));
    if (status == BOT_OK && changed) {
        status =
            bot_fail(error, BOT_ERROR_UNSUPPORTED,
                     "a test cannot follow a parameter that is set in mid-game, as %s is in %s "
                     "before %.10g s; choose a moment before that, or play again with --set",
                     changed, options->recording, fsm_time_seconds(cursor.time));
    }
    *time = cursor.time;
    tick_cursor_close(&cursor);
    return status;
}

/// A test plays the game from its start, so it needs every tick up to `time`.
static bot_status check_unbroken(const char *recording, fsm_time time, bot_error *error)
{
    struct tick_cursor cursor;
    bot_status status = tick_cursor_open(&cursor, recording, error);
    for (fsm_time reached = -1; !status && reached < time && tick_cursor_next(&cursor);
         reached = cursor.time) {
        if (tick_cursor_is_damaged(&cursor)) {
            status = bot_fail(error, BOT_ERROR_FORMAT,
                              "a test plays the game from its start, and cannot go past the "
                              "damage that %s has before %.10g s",
                              recording, fsm_time_seconds(cursor.time));
        }
    }
    tick_cursor_close(&cursor);
    return status;
}

struct period_finder {
    struct extract *extract;
    unsigned counts[OWNERS];
    bool has_failed;
};

static void note_machines(const struct tick_cursor *cursor, const bot_line *line, void *user)
{
    struct period_finder *finder = user;
    struct extract *extract = finder->extract;
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (finder->counts[owner] == cursor->machine_counts[owner]) {
            continue;
        }
        finder->counts[owner] = cursor->machine_counts[owner];
        if (ARRAY_RESERVE(extract->periods, extract->period_room, extract->period_count + 1)) {
            json_t *image = json_incref(recorded_image(cursor->machines[owner]));
            extract->periods[extract->period_count++] =
                (struct machine_period){owner, line->time, image};
        } else {
            finder->has_failed = true;
        }
    }
}

static json_t *states_by_unit(const struct tick_cursor *cursor)
{
    json_t *states = json_pack("{so}", "0", decision_states(cursor, 0));
    const char *key;
    json_t *executor;
    json_object_foreach(json_object_get(cursor->tick, "minds"), key, executor) {
        if (unit_of_key(key)) {
            json_object_set_new(states, key, decision_states(cursor, unit_of_key(key)));
        }
    }
    return states;
}

static bot_status go_to_moment(struct extract *extract, bot_error *error)
{
    struct tick_cursor *cursor = &extract->cursor;
    fsm_time time;
    bot_status status = find_moment(extract->options, &time, error);
    status = status ? status : check_unbroken(extract->options->recording, time, error);
    status = status ? status : tick_cursor_open(cursor, extract->options->recording, error);
    if (status != BOT_OK) {
        return status;
    }
    struct period_finder finder = {extract};
    tick_cursor_seek(cursor, time - 1, note_machines, &finder);
    extract->before = states_by_unit(cursor);
    tick_cursor_next(cursor);
    note_machines(cursor, &(bot_line){.time = time}, &finder);
    return finder.has_failed ? out_of_memory(error) : BOT_OK;
}

/// Plays the recording up to the moment. BOT_OK if the bot decides as it did.
static bot_status try_rerun(const struct extract *extract, struct rerun_options options,
                            struct rerun *rerun, bot_error *error)
{
    *rerun = (struct rerun){0};
    options.bot = extract->options->bot->def;
    options.until = &extract->cursor.time;
    struct tick_cursor recorded;
    bot_status status = tick_cursor_open(&recorded, extract->options->recording, error);
    status = status ? status : rerun_compare(&recorded, &options, rerun, error);
    if (status == BOT_OK && rerun->difference) {
        status = bot_fail(error, BOT_ERROR_MACHINE,
                          "the bot now decides otherwise at %.10g s, as `botwright diff` shows",
                          fsm_time_seconds(recorded.time));
    }
    tick_cursor_close(&recorded);
    return status;
}

/// Takes from the recording each machine that is not the bot's `own`, and tries again with those.
static bool try_recorded_machines(struct extract *extract, const struct tick_cursor *own)
{
    struct reload *reloads = calloc(extract->period_count + 1, sizeof *reloads);
    struct rerun_options options = {.client = extract->options->client, .reloads = reloads};
    fsm_machine *own_machine = options.client.machine;
    bool is_possible = reloads;
    bool has_begun = false;
    for (size_t i = 0; is_possible && i < extract->period_count; i++) {
        struct machine_period *period = &extract->periods[i];
        bool is_reload = period->owner == OF_BOT && has_begun;
        has_begun |= period->owner == OF_BOT;
        if (!json_equal(period->image, recorded_image(own->machines[period->owner])) ||
            (is_reload && !own_machine)) {
            // With no home, C scripts are not compiled: a test could not embed them.
            is_possible = !recorded_machine_load(
                period->image, NULL, bindings_for(extract->options->bot->def, period->owner),
                &period->recorded, NULL);
        }
        if (is_reload) {
            reloads[options.reload_count++] =
                (struct reload){period->from, period->recorded ? period->recorded : own_machine};
        } else if (period->recorded) {
            *machine_option(&options.client, period->owner) = period->recorded;
        }
    }
    struct rerun rerun = {0};
    bool agrees = is_possible && try_rerun(extract, options, &rerun, NULL) == BOT_OK;
    tick_cursor_close(&rerun.replayed);
    free(reloads);
    return agrees;
}

static void forget_periods(struct extract *extract)
{
    for (size_t i = 0; i < extract->period_count; i++) {
        json_decref(extract->periods[i].image);
        fsm_machine_release(extract->periods[i].recorded);
    }
    extract->period_count = 0;
}

/// A test is worth most if it runs the machines that the author edits. So it does, wherever they
/// decide as recorded, and no period is left.
static void choose_machines(struct extract *extract)
{
    const struct extract_options *options = extract->options;
    struct rerun rerun;
    bot_error error;
    if (try_rerun(extract, (struct rerun_options){.client = options->client}, &rerun, &error) ==
        BOT_OK) {
        forget_periods(extract);
    } else if (try_recorded_machines(extract, &rerun.replayed)) {
        options->note("note: the test embeds the recorded machines that are not the bot's present "
                      "ones; --machine makes it read a file",
                      options->user);
    } else {
        forget_periods(extract);
        bot_fail(&error, error.status, "warning: the test may fail: %s", error.message);
        options->note(error.message, options->user);
    }
    tick_cursor_close(&rerun.replayed);
}

/// Unlike realpath(), it needs no file there yet.
static bot_status make_absolute(const char *path, char absolute[PATH_MAX], bot_error *error)
{
    char folder[PATH_MAX] = "";
    if (*path != '/' && !getcwd(folder, sizeof folder)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot tell the folder: %s", strerror(errno));
    }
    return snprintf(absolute, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) < PATH_MAX
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT, "the path %s is too long", path);
}

bot_status extract_name_clip(const char *output, char clip[static PATH_MAX], bot_error *error)
{
    size_t stem = strlen(output);
    stem -= stem > 2 && strcmp(output + stem - 2, ".c") == 0 ? 2 : 0;
    return snprintf(clip, PATH_MAX, "%.*s.clip", (int)stem, output) < PATH_MAX
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT, "the path %s is too long", output);
}

static bot_status write_test(const struct extract *extract, bot_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        extract_write_source(extract, out);
    }
    bot_status status = out && fclose(out) == 0
                            ? write_sealed_file(extract->options->output, text, size, error)
                            : out_of_memory(error);
    free(text);
    return status;
}

/// The clip replaces an earlier one only once the test has, so that the two stay a pair.
static bot_status write_files(struct extract *extract, bot_error *error)
{
    const struct extract_options *options = extract->options;
    char clip[PATH_MAX];
    bot_status status = extract_name_clip(options->output, clip, error);
    const char *slash = strrchr(clip, '/');
    snprintf(extract->recording, PATH_MAX, "%s", slash ? slash + 1 : clip);
    struct atomic_file atomic_file = {0};
    status = status ? status : make_absolute(options->output, extract->source, error);
    status = status
                 ? status
                 : write_clip(options->recording, extract->cursor.time, clip, &atomic_file, error);
    status = status ? status : write_test(extract, error);
    if (status == BOT_OK && !atomic_file_commit(&atomic_file)) {
        status = fail_to_write(clip, error);
    }
    atomic_file_close(&atomic_file);
    return status;
}

static bot_status write_stream(struct extract *extract, bot_error *error)
{
    snprintf(extract->source, PATH_MAX, "moment_test.c");
    bot_status status = make_absolute(extract->options->recording, extract->recording, error);
    if (status == BOT_OK) {
        extract_write_source(extract, extract->options->out);
    }
    return status;
}

bot_status extract_test(const struct extract_options *options, bot_error *error)
{
    struct extract extract = {options};
    bot_status status = go_to_moment(&extract, error);
    if (status == BOT_OK) {
        choose_machines(&extract);
        status = options->output ? write_files(&extract, error) : write_stream(&extract, error);
    }
    forget_periods(&extract);
    free(extract.periods);
    json_decref(extract.before);
    tick_cursor_close(&extract.cursor);
    return status;
}
