// botwright report: what a file of results comes to.
#include "base/array.h"
#include "bot/errors.h"
#include "cli/cli.h"
#include "cli/overwrite.h"
#include "cli/recording_operand.h"
#include "lab/common/blob.h"
#include "lab/common/json_fields.h"
#include "lab/common/write_file.h"
#include "lab/report/tournament_report.h"
#include "lab/study/study.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"json", NULL, "as JSON"},
    {"csv", NULL, "a tournament's bots as CSV"},
    {"table", "NAME", "as CSV, one of " CSV_TABLES},
    {"html", "FILE", "write a tournament as one page with plots"},
    FORCE_OPTION,
    {0},
};

static int report_on_recording(const struct arguments *arguments, struct tick_cursor *cursor)
{
    json_t *report = report_recording(cursor);
    if (option_text(arguments, "json")) {
        show_json(stdout, report);
    } else {
        report_print(report, stdout);
    }
    json_decref(report);
    return cursor->tick ? EXIT_SUCCESS : fail("%s has no tick that can be read", cursor->path);
}

struct format {
    bool is_json, is_csv;
    enum csv_table table;
    const char *page; ///< A file to write, or NULL.
};

static bot_status write_page(const json_t *report, const char *path, bot_error *error)
{
    struct blob_stream page;
    if (blob_stream_open(&page)) {
        tournament_report_print_html(report, page.out);
    }
    bot_status status = blob_stream_close(&page)
                            ? write_whole_file(path, page.bytes, page.size, error)
                            : out_of_memory(error);
    free(page.bytes);
    return status;
}

static bot_status present(const json_t *report, const struct store *store, struct format format,
                          bot_error *error)
{
    if (format.is_csv) {
        return tournament_report_print_csv(report, store, format.table, stdout, error);
    }
    if (format.is_json) {
        show_json(stdout, report);
    } else if (!format.page) {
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
    status = status ? status : tournament_report_read(&store, &report, &error);
    if (!status && format.page) {
        status = write_page(report, format.page, &error);
    }
    status = status ? status : present(report, &store, format, &error);
    json_decref(report);
    store_close(&store);
    return status ? fail("%s", error.message) : EXIT_SUCCESS;
}

int print_tournament_report(const char *path, bool as_json)
{
    return report_on_results(path, (struct format){.is_json = as_json});
}

static void refuse_options_for_results(const struct arguments *arguments)
{
    static const char *const names[] = {"csv", "table", "html"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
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
    if (!overwrite_allowed_for_one(arguments, format.page, FILE_REPORT_PAGE)) {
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
