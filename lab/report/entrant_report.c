#include "lab/report/entrant_report.h"

#include "lab/common/blob.h"
#include "lab/report/tournament_report.h"

#include <stdlib.h>
#include <string.h>

// In these ?1 is the entrant's name. Beside a min(), a bare column is from the row that has it.

#define OWN_SIDES SIDES_WITH_FORFEITS " JOIN bots USING (bot) WHERE name = ?1"

static const char kinds_of_forfeit[] =
    "SELECT " FORFEIT_COLUMNS ", count(*) AS games, min(game) AS game FROM " OWN_SIDES
    " AND " HAS_FORFEITED " GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC, 7";

/// Of its forfeits, one in mid-game has more to show than one at the start.
static const char telling_loss[] =
    "WITH own AS (SELECT game, points, " HAS_FORFEITED " AS is_forfeit,"
    " ifnull(forfeits.seconds, games.seconds) AS lasted FROM " OWN_SIDES ") "
    "SELECT game FROM own WHERE points < (SELECT max(points) FROM sides WHERE game = own.game) "
    "ORDER BY is_forfeit != (SELECT avg(is_forfeit) > 0.5 FROM own), lasted = 0, points, game "
    "LIMIT 1";

/// ?2 is the game that it lost, whose printout comes first.
static const char printouts[] =
    "SELECT substr(text, 1, 10000), count(*), iif(max(game = ?2), ?2, min(game)) FROM output"
    " JOIN sides USING (game, side) JOIN bots USING (bot) WHERE name = ?1"
    " GROUP BY 1 ORDER BY max(game = ?2) DESC, 2 DESC, 3 LIMIT ?3";

static const char sides_of_game[] =
    "SELECT name, score, " HAS_FORFEITED " AS has_forfeited FROM " SIDES_WITH_FORFEITS
    " JOIN bots USING (bot) WHERE game = CAST(?1 AS INTEGER) ORDER BY points DESC, side";

struct reading {
    struct entrant_report *report;
    const struct store *store;
    const struct experiment *experiment;
    json_t *set_aside;
    const char *paths[3]; ///< Of the entry that plays, its machine, and the entry set aside; or "".
};

/// The length of the longest of the entrant's folders with which the text begins, or 0.
static size_t folder_at(const struct reading *reading, const char *text)
{
    size_t longest = 0;
    for (size_t i = 0; i < sizeof reading->paths / sizeof *reading->paths; i++) {
        const char *path = reading->paths[i], *slash = strrchr(path, '/');
        size_t length = slash && slash > path ? (size_t)(slash + 1 - path) : 0;
        longest = length > longest && strncmp(text, path, length) == 0 ? length : longest;
    }
    return longest;
}

/// A new string, in which "/home/teacher/class/ann/bot.c" has become "ann/bot.c".
static json_t *without_folders(const struct reading *reading, const char *text)
{
    struct blob_stream kept;
    for (bool is_open = blob_stream_open(&kept); is_open && *text;) {
        size_t length = folder_at(reading, text);
        if (!length) {
            fputc(*text, kept.out);
        }
        text += length ? length : 1;
    }
    json_t *string = blob_stream_close(&kept) ? json_string(kept.bytes) : NULL;
    free(kept.bytes);
    return string;
}

static bool names_file_of(const char *errors, const char *bot)
{
    size_t length = strlen(bot);
    for (const char *at = errors; *bot == '/' && (at = strstr(at, bot)); at++) {
        if (at[length] == ':' || at[length] == '/') {
            return true;
        }
    }
    return false;
}

/// A C file that lacks a symbol may have been compiled with its neighbours, and one file may
/// include another. The compiler then quotes what is not the entrant's own.
static bool quotes_another(const struct reading *reading, const char *errors, const char *own)
{
    bool does = false;
    for (size_t i = 0; i < reading->experiment->entrant_count; i++) {
        const struct entrant *other = &reading->experiment->entrants[i];
        does |= strcmp(other->name, reading->report->name) != 0 && strcmp(other->bot, own) != 0 &&
                names_file_of(errors, other->bot);
    }
    const char *name;
    json_t *note;
    json_object_foreach(reading->set_aside, name, note) {
        does |= !field_is(note, "bot", own) && names_file_of(errors, field_text(note, "bot"));
    }
    return does;
}

static json_t *errors_of(const struct reading *reading, const json_t *note)
{
    const char *errors = field_text(note, "errors");
    return quotes_another(reading, errors, field_text(note, "bot"))
               ? json_string("It does not compile or load by itself. The compiler's messages are "
                             "left out, since they quote another entry.")
               : without_folders(reading, errors);
}

static bool add_forfeits(json_t *row, void *user)
{
    const struct reading *reading = user;
    json_t *forfeits = reading->report->forfeits;
    if (*field_text(row, "message")) {
        json_object_set_new(row, "message", without_folders(reading, field_text(row, "message")));
    }
    return json_array_size(forfeits) == MAX_FORFEIT_GROUPS || json_array_append(forfeits, row) == 0;
}

static bool note_loss(json_t *row, void *report)
{
    ((struct entrant_report *)report)->lost_game = json_integer_value(json_object_get(row, "game"));
    return true;
}

static bot_status read_loss(const struct reading *reading, bot_error *error)
{
    struct entrant_report *report = reading->report;
    bot_status status = store_visit_rows(reading->store, (struct query){telling_loss, report->name},
                                         note_loss, report, error);
    struct phrase game = {""};
    phrase_add(&game, "%lld", (long long)report->lost_game);
    return status ? status
                  : store_collect_rows(reading->store, (struct query){sides_of_game, game.text},
                                       report->lost_sides, error);
}

/// As rows of JSON they would lose their line ends.
static bot_status read_printouts(const struct reading *reading, bot_error *error)
{
    const struct entrant_report *report = reading->report;
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(reading->store->db, printouts, -1, &row, NULL) != SQLITE_OK) {
        return store_fail(reading->store, error);
    }
    sqlite3_bind_text(row, 1, report->name, -1, SQLITE_STATIC);
    sqlite3_bind_int64(row, 2, report->lost_game);
    sqlite3_bind_int(row, 3, MAX_PRINTOUTS);
    while (sqlite3_step(row) == SQLITE_ROW) {
        json_array_append_new(
            report->printouts,
            json_pack("{so sI sI}", "text", without_folders(reading, store_text(row, 0)), "games",
                      sqlite3_column_int64(row, 1), "game", sqlite3_column_int64(row, 2)));
    }
    return sqlite3_finalize(row) == SQLITE_OK ? BOT_OK : store_fail(reading->store, error);
}

bot_status entrant_report_read(struct entrant_report *report, const char *name,
                               const struct store *store, const struct experiment *experiment,
                               bot_error *error)
{
    *report = (struct entrant_report){name, .forfeits = json_array(), .printouts = json_array(),
                                      .lost_sides = json_array()};
    json_t *set_aside = json_object();
    bot_status status = store_read_set_aside(store, set_aside, error);
    const json_t *note = json_object_get(set_aside, name);
    struct reading reading = {
        report, store, experiment, set_aside, {"", "", field_text(note, "bot")}};
    size_t index = experiment_find_entrant(experiment, name);
    if (index < experiment->entrant_count) {
        reading.paths[0] = experiment->entrants[index].bot;
        reading.paths[1] = experiment->entrants[index].machine;
    }
    report->errors = note ? errors_of(&reading, note) : NULL;
    status = status ? status
                    : store_visit_rows(store, (struct query){kinds_of_forfeit, name}, add_forfeits,
                                       &reading, error);
    status = status ? status : read_loss(&reading, error);
    status = status ? status : read_printouts(&reading, error);
    json_decref(set_aside);
    return status;
}

void entrant_report_free(struct entrant_report *report)
{
    json_decref(report->errors);
    json_decref(report->forfeits);
    json_decref(report->printouts);
    json_decref(report->lost_sides);
}
