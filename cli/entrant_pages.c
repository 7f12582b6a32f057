#include "cli/entrant_pages.h"

#include "bot/errors.h"
#include "cli/overwrite.h"
#include "lab/common/version.h"
#include "lab/common/write_file.h"
#include "lab/match/worker.h"
#include "lab/report/entrant_report.h"
#include "os/sandbox/sandbox.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/// Too big for the stack.
struct pages {
    const struct arguments *arguments;
    const char *root;
    const struct store *store;
    const json_t *tournament;
    struct experiment experiment;
    struct roster roster;
    json_t *folders;        ///< By the name of each entrant, that of its folder.
    struct phrase obstacle; ///< Why no game can be played again, or "". It names no path.
};

// The folders

static bool is_taken(json_t *folders, const char *wanted)
{
    const char *name;
    json_t *folder;
    json_object_foreach(folders, name, folder) {
        if (strcasecmp(text_of(folder), wanted) == 0) {
            return true;
        }
    }
    return false;
}

/// Its name is safe in a shell and a URL, and is unique even where capitals do not count.
static void add_folder(json_t *folders, const char *name)
{
    char stem[ENTRANT_NAME_SIZE], folder[ENTRANT_NAME_SIZE + sizeof "-2147483647"];
    bot_text_copy(stem, sizeof stem, *name ? name : "_");
    char *end = stem;
    for (const char *at = stem; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (isalnum(byte) || byte >= 0x80 || (byte == '-' && end > stem && end[-1] != '_')) {
            *end++ = *at;
        } else if (end == stem || end[-1] != '_') {
            *end++ = '_';
        }
    }
    *end = '\0';
    snprintf(folder, sizeof folder, "%s", stem);
    for (int number = 2; is_taken(folders, folder); number++) {
        snprintf(folder, sizeof folder, "%s-%d", stem, number);
    }
    json_object_set_new(folders, name, json_string(folder));
}

static void name_folders(struct pages *pages)
{
    for (size_t i = 0; i < pages->experiment.entrant_count; i++) {
        if (*pages->experiment.entrants[i].bot) {
            add_folder(pages->folders, pages->experiment.entrants[i].name);
        }
    }
    FOR_EACH_ITEM(entry, json_object_get(pages->tournament, "set_aside")) {
        if (!json_object_get(pages->folders, field_text(entry, "name"))) {
            add_folder(pages->folders, field_text(entry, "name"));
        }
    }
}

/// A path that is too long for the system is so here too, and is not cut to another.
struct files {
    char folder[2 * PATH_MAX], page[2 * PATH_MAX], recording[2 * PATH_MAX], inspector[2 * PATH_MAX];
};

static struct files files_in(const struct pages *pages, const char *folder)
{
    struct files files;
    snprintf(files.folder, sizeof files.folder, "%s/%s", pages->root, folder);
    snprintf(files.page, sizeof files.page, "%s/%s/" ENTRANT_PAGE, pages->root, folder);
    snprintf(files.recording, sizeof files.recording, "%s/%s/" LOST_RECORDING, pages->root, folder);
    snprintf(files.inspector, sizeof files.inspector, "%s/%s/" LOST_PAGE, pages->root, folder);
    return files;
}

static bool may_write(const struct pages *pages)
{
    const char *name;
    json_t *folder;
    json_object_foreach(pages->folders, name, folder) {
        struct files files = files_in(pages, text_of(folder));
        struct overwrite_check check = {
            pages->arguments,
            {{files.page, FILE_REPORT_PAGE},
             {files.recording, FILE_RECORDING},
             {files.inspector, FILE_INSPECTOR_PAGE},
             {option_text(pages->arguments, "html"), FILE_REPORT_PAGE}}};
        overwrite_protect(&check, pages->store->path);
        if (!overwrite_allowed(&check)) {
            return false;
        }
    }
    return true;
}

static bot_status make_folder(const char *path, bot_error *error)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_SYSTEM, "cannot make %s: %s", path, strerror(errno));
}

/// What an earlier run left there may be of another game, or even of another entrant.
static bot_status remove_stale(const char *path, enum file_kind kind, bot_error *error)
{
    return file_kind_of(path) != kind || unlink(path) == 0 ? BOT_OK : fail_to_write(path, error);
}

// The game that an entrant lost

/// Results may come from anyone, so their bots are confined whatever they say.
static void restore_bots(struct pages *pages)
{
    struct roster_options options = {home_folder(), pages->store->path};
    const char *version = field_text(pages->tournament, "version");
    bot_error error = {0};
    pages->experiment.is_confined = true;
    if (!store_has_inputs(pages->store)) {
        phrase_add(&pages->obstacle, "the results do not keep the bots");
    } else if (experiment_count_servers(&pages->experiment, GAME_PLUGIN)) {
        phrase_add(&pages->obstacle, "the game is a plug-in, which a report never runs");
    } else if (strcmp(version, BOTWRIGHT_VERSION) != 0) {
        phrase_add(&pages->obstacle,
                   "the games were played by Botwright %s, and this is " BOTWRIGHT_VERSION,
                   version);
    } else if (roster_restore(&pages->roster, &pages->experiment, &options, pages->store, &error)) {
        phrase_add(&pages->obstacle, *sandbox_check().message
                                         ? "bots cannot be confined on the computer that wrote this"
                                         : "the bots cannot be read from the results");
    } else {
        roster_keep_secret(&pages->roster, pages->root);
        return;
    }
    fail("warning: the pages have no recordings: %s",
         error.status ? error.message : pages->obstacle.text);
}

/// Gives the report its remark. An error may name a path or another's fault, and so is not for the
/// page.
static bot_status play_again(const struct pages *pages, struct entrant_report *report,
                             const char *recording, bot_error *error)
{
    const struct experiment *experiment = &pages->experiment;
    size_t entrant = experiment_find_entrant(experiment, report->name), side = 0;
    struct fixture fixture = {0};
    if (report->lost_game <= schedule_game_count(experiment)) {
        fixture = schedule_fixture(experiment, report->lost_game);
    }
    while (side < fixture.side_count && fixture.sides[side] != entrant) {
        side++;
    }
    if (side == fixture.side_count) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "the results are damaged: it was not to play in that game");
    }
    struct game_setup setup = {&pages->roster,
                               {.recording = recording,
                                .recorded_player = side * (size_t)experiment->team_size,
                                .is_handed_out = true},
                               .store_lock = -1};
    struct worker worker = {&setup, .fixture = fixture, .attempt = 1};
    struct outcome *outcome;
    *error = (bot_error){BOT_ERROR_CANCELLED, "interrupted"};
    worker_run(&worker, is_interrupted, &outcome, error);
    if (!outcome) {
        return BOT_ERROR_SYSTEM;
    }
    if (!store_has_outcome(pages->store, outcome)) {
        report->remark =
            "The game was played again to record it, and went otherwise than in the tournament. "
            "That happens if one of its bots depends on the clock, on memory that it never set, or "
            "on time or rights that it had only then.";
        fail("warning: game %lld, for %s, went otherwise than in the results",
             (long long)report->lost_game, report->name);
    }
    free(outcome);
    return BOT_OK;
}

static bool has_tick(const char *path)
{
    bot_recording *recording = NULL;
    bot_line line = {0};
    bool has_line = !bot_recording_open(path, &recording, NULL);
    while (has_line && line.kind != BOT_LINE_TICK) {
        has_line = bot_recording_next(recording, &line);
    }
    bot_recording_close(recording);
    return has_line;
}

static bot_status record_loss(const struct pages *pages, struct entrant_report *report,
                              const struct files *files, bot_error *error)
{
    if (play_again(pages, report, files->recording, error)) {
        if (is_interrupted()) {
            return BOT_ERROR_CANCELLED;
        }
        fail("warning: game %lld, for %s, has no recording: %s", (long long)report->lost_game,
             report->name, error->message);
        report->remark = "There is no recording, since the game could not be played again.";
    } else if (!has_tick(files->recording)) {
        report->remark =
            report->remark
                ? "There is no recording, since the game went otherwise when it was played again."
                : "There is no recording, since the game ended for this bot before its "
                  "first tick was over.";
    } else {
        report->has_recording = true;
        return write_inspector_page(files->recording, files->inspector, error);
    }
    return remove_stale(files->recording, FILE_RECORDING, error);
}

// The pages

static bot_status write_page(const struct pages *pages, const struct entrant_report *report,
                             const char *path, bot_error *error)
{
    struct blob_stream page;
    if (blob_stream_open(&page)) {
        entrant_report_print_html(report, pages->tournament, page.out);
    }
    return write_whole_stream(path, &page, error);
}

static bot_status fill_folder(const struct pages *pages, const char *name, const char *folder,
                              bot_error *error)
{
    struct files files = files_in(pages, folder);
    struct entrant_report report;
    struct phrase remark = {"There is no recording, since "};
    bot_status status = entrant_report_read(&report, name, pages->store, &pages->experiment, error);
    status = status ? status : make_folder(files.folder, error);
    status = status ? status : remove_stale(files.recording, FILE_RECORDING, error);
    status = status ? status : remove_stale(files.inspector, FILE_INSPECTOR_PAGE, error);
    if (*pages->obstacle.text) {
        phrase_add(&remark, "%s.", pages->obstacle.text);
        report.remark = remark.text;
    } else if (!status && report.lost_game) {
        status = record_loss(pages, &report, &files, error);
    }
    status = status ? status : write_page(pages, &report, files.page, error);
    if (!status) {
        show_line(stderr, "%s: %s", name, files.page);
    }
    entrant_report_free(&report);
    return status;
}

static int fill_folders(struct pages *pages)
{
    struct fingerprints fingerprints = {0};
    bot_error error;
    bot_status status =
        store_read_identity(pages->store, &pages->experiment, &fingerprints, &error);
    json_decref(fingerprints.parameters);
    if (status) {
        return fail("%s", error.message);
    }
    name_folders(pages);
    if (!may_write(pages)) {
        return EXIT_USAGE;
    }
    if (make_folder(pages->root, &error)) {
        return fail("%s", error.message);
    }
    catch_interrupts();
    restore_bots(pages);
    const char *name;
    json_t *folder;
    json_object_foreach(pages->folders, name, folder) {
        if (is_interrupted() || fill_folder(pages, name, text_of(folder), &error)) {
            return fail("%s", is_interrupted() ? "interrupted" : error.message);
        }
    }
    return EXIT_SUCCESS;
}

int write_entrant_pages(const struct arguments *arguments, const struct store *store,
                        const json_t *tournament)
{
    struct pages *pages = calloc(1, sizeof *pages);
    if (!pages) {
        return fail("out of memory");
    }
    pages->arguments = arguments;
    pages->root = option_text(arguments, "pages");
    pages->store = store;
    pages->tournament = tournament;
    pages->folders = json_object();
    int status = fill_folders(pages);
    roster_close(&pages->roster);
    json_decref(pages->folders);
    free(pages);
    return status;
}
