// botwright report: what a file of results comes to.
#include "base/array.h"
#include "bot/errors.h"
#include "cli/cli.h"
#include "cli/entrant_pages.h"
#include "cli/overwrite.h"
#include "cli/recording_operand.h"
#include "lab/common/blob.h"
#include "lab/common/json_fields.h"
#include "lab/common/write_file.h"
#include "lab/report/search_report.h"
#include "lab/report/tournament_report.h"
#include "lab/study/player_table.h"
#include "lab/study/study.h"
#include "lab/study/tick_table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MAX_RECORDINGS 1000

static const struct option_def options[] = {
    {"json", NULL, "as JSON"},
    {"csv", NULL,
     "a tournament's bots, a search's candidates, a recording's ticks or several's players, as "
     "CSV"},
    {"table", "NAME",
     "as CSV, one of " CSV_TABLES "; of a search, candidates|games; of recordings, ticks|players"},
    {"html", "FILE", "write a tournament or a search as one page with plots"},
    {"pages", "DIR", "write a folder for each entrant: its own results, errors and a game it lost"},
    FORCE_OPTION,
    {0},
};

static int fail_without_ticks(const struct tick_cursor *cursor)
{
    return cursor->tick ? EXIT_SUCCESS : fail("%s has no tick that can be read", cursor->path);
}

static int print_ticks(const struct arguments *arguments, struct tick_cursor *cursor)
{
    (void)arguments;
    tick_table_print(cursor, stdout);
    return fail_without_ticks(cursor);
}

static int report_on_recording(const struct arguments *arguments, struct tick_cursor *cursor)
{
    json_t *report = report_recording(cursor);
    if (option_text(arguments, "json")) {
        show_json(stdout, report);
    } else {
        report_print(report, stdout);
    }
    json_decref(report);
    return fail_without_ticks(cursor);
}

static int add_player(json_t *players, const char *path)
{
    struct tick_cursor cursor;
    bot_error error;
    int status = EXIT_SUCCESS;
    if (tick_cursor_open(&cursor, path, &error) != BOT_OK) {
        status = fail("%s", error.message);
    } else if (json_array_append_new(players, player_table_entry(&cursor)) != 0) {
        status = cursor.tick
                     ? fail("%s is not of a player with a body, so it cannot be compared", path)
                     : fail_without_ticks(&cursor);
    }
    close_recording(&cursor);
    return status;
}

struct format {
    bool is_json, is_csv;
    const char *table_name;            ///< If one is asked for.
    enum csv_table table;              ///< Of a tournament.
    const char *page;                  ///< A file to write, or NULL.
    const struct arguments *for_pages; ///< The command line, if it has --pages.
};

static bot_status write_page(const json_t *report, bool is_search, const char *path,
                             bot_error *error)
{
    struct blob_stream page;
    if (blob_stream_open(&page)) {
        (is_search ? search_report_print_html : tournament_report_print_html)(report, page.out);
    }
    return write_whole_stream(path, &page, error);
}

static bool wants_candidates(struct format format)
{
    return format.table_name && strcmp(format.table_name, "candidates") == 0;
}

static bot_status present_search(json_t *report, const struct store *store, struct format format,
                                 bot_error *error)
{
    if (format.table_name && !wants_candidates(format)) {
        return format.table == CSV_GAMES
                   ? tournament_report_print_csv(report, store, CSV_GAMES, stdout, error)
                   : bot_fail(error, BOT_ERROR_ARGUMENT,
                              "%s holds a search, whose tables are candidates and games",
                              store->path);
    }
    if (format.is_csv) {
        search_report_print_csv(report, stdout);
    } else if (format.is_json) {
        json_object_del(report, "candidates"); // They would bury the rest.
        show_json(stdout, report);
    } else if (!format.page) {
        search_report_print(report, stdout);
    }
    return BOT_OK;
}

static bot_status present(json_t *report, const struct store *store, struct format format,
                          bot_error *error)
{
    if (wants_candidates(format)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "%s holds a match, which has no candidates",
                        store->path);
    }
    if (format.is_csv) {
        return tournament_report_print_csv(report, store, format.table, stdout, error);
    }
    if (format.is_json) {
        show_json(stdout, report);
    } else if (!format.page && !format.for_pages) {
        tournament_report_print(report, stdout);
    }
    return BOT_OK;
}

static int report_on_results(const char *path, struct format format)
{
    struct store store;
    json_t *report = NULL;
    bot_error error;
    bot_status status = store_open(&store, path, &error);
    bool is_search = !status && store_is_search(&store);
    status =
        status ? status
               : (is_search ? search_report_read : tournament_report_read)(&store, &report, &error);
    if (!status && is_search && format.for_pages) {
        status = bot_fail(&error, BOT_ERROR_ARGUMENT,
                          "%s holds a search, which has no entrants to write pages for", path);
    }
    int exit_status = !status && format.for_pages
                          ? write_entrant_pages(format.for_pages, &store, report)
                          : EXIT_SUCCESS;
    if (!status && !exit_status && format.page) {
        status = write_page(report, is_search, format.page, &error);
    }
    if (!status && !exit_status) {
        status = (is_search ? present_search : present)(report, &store, format, &error);
    }
    json_decref(report);
    store_close(&store);
    return status ? fail("%s", error.message) : exit_status;
}

int print_tournament_report(const char *path, bool as_json)
{
    return report_on_results(path, (struct format){.is_json = as_json});
}

static void refuse_options_for_results(const struct arguments *arguments)
{
    static const char *const names[] = {"html", "pages"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (option_text(arguments, names[i])) {
            usage_error(arguments->command, "--%s is for a match's results, and %s is a recording",
                        names[i], arguments->operands[0]);
        }
    }
}

static int compare_players(const struct arguments *arguments, struct format format)
{
    if (arguments->operand_count > MAX_RECORDINGS) {
        usage_error(arguments->command, "at most %d recordings can be compared", MAX_RECORDINGS);
    }
    for (int i = 0; i < arguments->operand_count; i++) {
        if (store_is_database(arguments->operands[i])) {
            usage_error(arguments->command,
                        "players are compared from recordings, and %s is a database",
                        arguments->operands[i]);
        }
    }
    refuse_options_for_results(arguments);
    json_t *players = json_array();
    int status = EXIT_SUCCESS;
    for (int i = 0; i < arguments->operand_count && !status; i++) {
        status = add_player(players, arguments->operands[i]);
    }
    json_t *report = json_pack("{so}", "players", players);
    if (!status && format.is_json) {
        show_json(stdout, report);
    } else if (!status && format.is_csv) {
        player_table_print_csv(players, stdout);
    } else if (!status) {
        printf("%d players compared\n", arguments->operand_count);
        player_table_print(players, stdout);
    }
    json_decref(report);
    return status;
}

static int report_main(const struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    struct format format = {
        .is_json = option_text(arguments, "json"),
        .is_csv = option_text(arguments, "csv") || option_text(arguments, "table"),
        .table_name = option_text(arguments, "table"),
        .table = (enum csv_table)option_choice(arguments, "table",
                                               CSV_TABLES "|candidates|ticks|players", CSV_BOTS),
        .page = option_text(arguments, "html"),
        .for_pages = option_text(arguments, "pages") ? arguments : NULL,
    };
    if (format.is_json && format.is_csv) {
        usage_error(arguments->command, "only one of JSON and CSV can be printed at a time");
    }
    bool names_players = format.table_name && strcmp(format.table_name, "players") == 0;
    if (arguments->operand_count > 1 && format.table_name && !names_players) {
        usage_error(arguments->command, "--table %s is for one file; several have only players",
                    format.table_name);
    }
    if (arguments->operand_count > 1 || names_players) {
        return compare_players(arguments, format);
    }
    // --pages checks its files once the entrants are known, and this one with them.
    if (!format.for_pages && !overwrite_allowed_for_one(arguments, format.page, FILE_REPORT_PAGE)) {
        return EXIT_USAGE;
    }
    bool is_recording = file_kind_of(path) == FILE_RECORDING;
    bool is_database = store_is_database(path);
    bool wants_ticks = format.table_name
                           ? strcmp(format.table_name, "ticks") == 0
                           : format.is_csv && !is_database && !format.page && !format.for_pages;
    if (wants_ticks && is_database) {
        usage_error(arguments->command,
                    "--table ticks is for a recording, and %s is a database; `rematch --record` "
                    "records one of its games",
                    path);
    }
    if (is_recording || wants_ticks) {
        refuse_options_for_results(arguments);
    }
    if (wants_ticks) {
        return study_recording(arguments, print_ticks);
    }
    if (is_recording && format.table_name) {
        usage_error(arguments->command, "%s is a recording, whose tables are ticks and players",
                    path);
    }
    return format.is_csv || format.page || format.for_pages || is_database
               ? report_on_results(path, format)
               : study_recording(arguments, report_on_recording);
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .summary = "Sum up a tournament, a search or a recording, or compare recorded players.",
    .example = "game.rec --json",
    .options = options,
    .run = report_main,
};
