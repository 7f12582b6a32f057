// botwright report: what a file of results comes to.
#include "cli/report.h"

#include "bot/errors.h"
#include "cli/guard.h"
#include "cli/study.h"
#include "lab/common/json_fields.h"
#include "lab/common/whole_file.h"
#include "lab/standings/standings.h"
#include "lab/study/report.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"json", NULL, "as JSON"},
    {"csv", NULL, "a tournament's bots as CSV"},
    {"table", "NAME", "as CSV, one of " CSV_TABLES},
    {"html", "FILE", "write a tournament as one page with plots"},
    FORCE_OPTION,
    {0},
};

static int report_on_recording(const struct arguments *arguments, struct playhead *playhead)
{
    json_t *report = report_recording(playhead);
    if (option_text(arguments, "json")) {
        show_json(stdout, report);
    } else {
        report_print(report, stdout);
    }
    json_decref(report);
    return playhead->tick ? EXIT_SUCCESS : fail("%s has no tick that can be read", playhead->path);
}

struct format {
    bool is_json, is_csv;
    enum csv_table table;
    const char *page; ///< A file to write, or NULL.
};

static bot_status write_page(const json_t *standings, const char *path, bot_error *error)
{
    char *page = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&page, &size);
    if (out) {
        standings_print_html(standings, out);
    }
    bot_status status =
        out && fclose(out) == 0 ? write_whole_file(path, page, size, error) : out_of_memory(error);
    free(page);
    return status;
}

static bot_status present(const json_t *standings, const struct store *store, struct format format,
                          bot_error *error)
{
    if (format.is_csv) {
        return standings_print_csv(standings, store, format.table, stdout, error);
    }
    if (format.is_json) {
        show_json(stdout, standings);
    } else if (!format.page) {
        standings_print(standings, stdout);
    }
    return BOT_OK;
}

static int report_on_results(const char *path, struct format format)
{
    struct store store;
    json_t *standings = NULL;
    bot_error error;
    bot_status status = store_open(&store, path, &error);
    status = status ? status : standings_read(&store, &standings, &error);
    if (!status && format.page) {
        status = write_page(standings, format.page, &error);
    }
    status = status ? status : present(standings, &store, format, &error);
    json_decref(standings);
    store_close(&store);
    return status ? fail("%s", error.message) : EXIT_SUCCESS;
}

int report_standings(const char *path, bool as_json)
{
    return report_on_results(path, (struct format){.is_json = as_json});
}

static void refuse_options_for_results(const struct arguments *arguments)
{
    static const char *const names[] = {"csv", "table", "html"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (option_text(arguments, names[i])) {
            usage_error(arguments->command, "--%s is for a match's results, and %s is a recording",
                        names[i], arguments->operands[0]);
        }
    }
}

static int report_main(const struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    struct format format = {
        .is_json = option_text(arguments, "json"),
        .is_csv = option_text(arguments, "csv") || option_text(arguments, "table"),
        .table = (enum csv_table)option_choice(arguments, "table", CSV_TABLES, CSV_BOTS),
        .page = option_text(arguments, "html"),
    };
    if (format.is_json && format.is_csv) {
        usage_error(arguments->command, "only one of JSON and CSV can be printed at a time");
    }
    if (!guard_allows_one(arguments, format.page, FILE_REPORT_PAGE)) {
        return EXIT_USAGE;
    }
    if (file_kind_of(path) == FILE_RECORDING) {
        refuse_options_for_results(arguments);
    }
    return format.is_csv || format.page || store_is_database(path)
               ? report_on_results(path, format)
               : study_recording(arguments, report_on_recording);
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Sum up a tournament's results, or a recording and what looks wrong in it.",
    .example = "game.rec --json",
    .options = options,
    .run = report_main,
};
