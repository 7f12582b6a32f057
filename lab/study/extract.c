#include "lab/study/extract.h"

#include "bot/errors.h"
#include "lab/common/whole_file.h"
#include "lab/study/clip.h"
#include "lab/study/decision.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// The time of the last tick up to the one that was asked for.
static bot_status find_moment(const struct extract_options *options, fsm_time *time,
                              bot_error *error)
{
    struct playhead playhead;
    bot_status status = playhead_open(&playhead, options->recording, error);
    status = status ? status : playhead_find(&playhead, options->time, NULL, NULL, error);
    if (status == BOT_OK && field_flag(playhead.tick, "over")) {
        status = bot_fail(error, BOT_ERROR_NOT_FOUND, "the bot in %s never got to decide",
                          options->recording);
    }
    *time = playhead.time;
    playhead_close(&playhead);
    return status;
}

/// A test plays the game from its start, so it needs every tick up to `time`.
static bot_status check_unbroken(const char *recording, fsm_time time, bot_error *error)
{
    struct playhead playhead;
    bot_status status = playhead_open(&playhead, recording, error);
    for (fsm_time reached = -1; !status && reached < time && playhead_next(&playhead);
         reached = playhead.time) {
        if (playhead_is_damaged(&playhead)) {
            status = bot_fail(error, BOT_ERROR_FORMAT,
                              "a test plays the game from its start, and cannot go past the "
                              "damage that %s has before %.10g s",
                              recording, fsm_time_seconds(playhead.time));
        }
    }
    playhead_close(&playhead);
    return status;
}

struct historian {
    struct extract *extract;
    unsigned counts[OWNERS];
    bool has_failed;
};

static void note_machines(const struct playhead *playhead, const bot_line *line, void *user)
{
    struct historian *historian = user;
    struct extract *extract = historian->extract;
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (historian->counts[owner] == playhead->machine_counts[owner]) {
            continue;
        }
        historian->counts[owner] = playhead->machine_counts[owner];
        struct spell *spells =
            realloc(extract->spells, (extract->spell_count + 1) * sizeof *spells);
        historian->has_failed |= !spells;
        if (spells) {
            json_t *image = json_incref(recorded_image(playhead->machines[owner]));
            extract->spells = spells;
            spells[extract->spell_count++] = (struct spell){owner, line->time, image};
        }
    }
}

static json_t *states_by_unit(const struct playhead *playhead)
{
    json_t *states = json_pack("{so}", "0", decision_states(playhead, 0));
    const char *key;
    json_t *mind;
    json_object_foreach(json_object_get(playhead->tick, "minds"), key, mind) {
        if (unit_of_key(key)) {
            json_object_set_new(states, key, decision_states(playhead, unit_of_key(key)));
        }
    }
    return states;
}

static bot_status go_to_moment(struct extract *extract, bot_error *error)
{
    struct playhead *playhead = &extract->playhead;
    fsm_time time;
    bot_status status = find_moment(extract->options, &time, error);
    status = status ? status : check_unbroken(extract->options->recording, time, error);
    status = status ? status : playhead_open(playhead, extract->options->recording, error);
    if (status != BOT_OK) {
        return status;
    }
    struct historian historian = {extract};
    playhead_seek(playhead, time - 1, note_machines, &historian);
    extract->before = states_by_unit(playhead);
    playhead_next(playhead);
    note_machines(playhead, &(bot_line){.time = time}, &historian);
    return historian.has_failed ? out_of_memory(error) : BOT_OK;
}

/// Plays the recording up to the moment. BOT_OK if the bot decides as it did.
static bot_status try_out(const struct extract *extract, struct rerun_options options,
                          struct rerun *rerun, bot_error *error)
{
    *rerun = (struct rerun){0};
    options.bot = extract->options->bot->def;
    options.until = &extract->playhead.time;
    struct playhead recorded;
    bot_status status = playhead_open(&recorded, extract->options->recording, error);
    status = status ? status : rerun_compare(&recorded, &options, rerun, error);
    if (status == BOT_OK && rerun->difference) {
        status = bot_fail(error, BOT_ERROR_MACHINE,
                          "the bot now decides otherwise at %.10g s, as `botwright diff` shows",
                          fsm_time_seconds(recorded.time));
    }
    playhead_close(&recorded);
    return status;
}

/// Takes from the recording each machine that is not the bot's `own`, and tries again with those.
static bool try_recorded_machines(struct extract *extract, const struct playhead *own)
{
    struct reload *reloads = calloc(extract->spell_count + 1, sizeof *reloads);
    struct rerun_options options = {.client = extract->options->client, .reloads = reloads};
    fsm_machine *own_machine = options.client.machine;
    bool is_possible = reloads;
    bool has_begun = false;
    for (size_t i = 0; is_possible && i < extract->spell_count; i++) {
        struct spell *spell = &extract->spells[i];
        bool is_reload = spell->owner == OF_BOT && has_begun;
        has_begun |= spell->owner == OF_BOT;
        if (!json_equal(spell->image, recorded_image(own->machines[spell->owner])) ||
            (is_reload && !own_machine)) {
            // With no home, C scripts are not compiled: a test could not embed them.
            is_possible = !recorded_machine_load(
                spell->image, NULL, bindings_for(extract->options->bot->def, spell->owner),
                &spell->recorded, NULL);
        }
        if (is_reload) {
            reloads[options.reload_count++] =
                (struct reload){spell->from, spell->recorded ? spell->recorded : own_machine};
        } else if (spell->recorded) {
            *machine_option(&options.client, spell->owner) = spell->recorded;
        }
    }
    struct rerun rerun = {0};
    bool agrees = is_possible && try_out(extract, options, &rerun, NULL) == BOT_OK;
    playhead_close(&rerun.replayed);
    free(reloads);
    return agrees;
}

static void forget_spells(struct extract *extract)
{
    for (size_t i = 0; i < extract->spell_count; i++) {
        json_decref(extract->spells[i].image);
        fsm_machine_release(extract->spells[i].recorded);
    }
    extract->spell_count = 0;
}

/// A test is worth most if it runs the machines that the author edits. So it does, wherever they
/// decide as recorded, and no spell is left.
static void choose_machines(struct extract *extract)
{
    const struct extract_options *options = extract->options;
    struct rerun rerun;
    bot_error error;
    if (try_out(extract, (struct rerun_options){.client = options->client}, &rerun, &error) ==
        BOT_OK) {
        forget_spells(extract);
    } else if (try_recorded_machines(extract, &rerun.replayed)) {
        options->note("note: the test embeds the recorded machines that are not the bot's present "
                      "ones; --machine makes it read a file",
                      options->user);
    } else {
        forget_spells(extract);
        bot_fail(&error, error.status, "warning: the test may fail: %s", error.message);
        options->note(error.message, options->user);
    }
    playhead_close(&rerun.replayed);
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
    struct new_file new_file = {0};
    status = status ? status : make_absolute(options->output, extract->source, error);
    status = status
                 ? status
                 : clip_write(options->recording, extract->playhead.time, clip, &new_file, error);
    status = status ? status : write_test(extract, error);
    if (status == BOT_OK && !new_file_commit(&new_file)) {
        status = fail_to_write(clip, error);
    }
    new_file_close(&new_file);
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
    forget_spells(&extract);
    free(extract.spells);
    json_decref(extract.before);
    playhead_close(&extract.playhead);
    return status;
}
