// botwright report: what a file of results comes to.
#include "lab/report.h"

#include "cli/study.h"
#include "lab/fields.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"json", NULL, "as JSON"},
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

static int report_main(const struct arguments *arguments)
{
    return study_recording(arguments, report_on_recording);
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Sum up a recording by state, and find what looks wrong in it.",
    .example = "game.rec --json",
    .options = options,
    .run = report_main,
};
