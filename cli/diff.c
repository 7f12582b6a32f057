// botwright diff: where a bot first decides otherwise than a recorded one.
#include "cli/study.h"
#include "lab/base/fields.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"set", "KEY=VALUE", "tune a parameter otherwise than it was recorded; may be repeated",
     .repeats = OPTION_LIST},
    OFF_OPTION,
    RERUN_OPTIONS,
    GEM_OPTIONS,
    {"json", NULL, "as JSON"},
    {0},
};

static int compare(const struct arguments *arguments, struct playhead *recorded,
                   const struct candidate *candidate)
{
    const char **switched_off = option_list(arguments, "off");
    struct rerun_options how = {candidate->loaded.def, candidate->options};
    how.client.switched_off = *switched_off ? switched_off : how.client.switched_off;
    struct rerun rerun;
    bot_error error;
    bot_status status = rerun_compare(recorded, &how, &rerun, &error);
    free(switched_off);
    if (rerun.ticks) {
        json_t *outcome = rerun_json(&rerun, status == BOT_OK ? recorded : &rerun.replayed);
        if (option_text(arguments, "json")) {
            show_json(stdout, outcome);
        } else {
            rerun_print(outcome, stdout);
        }
        json_decref(outcome);
        fflush(stdout);
    }
    bool differs = rerun.difference;
    playhead_close(&rerun.replayed);
    if (differs && recorded->machine_counts[OF_BOT] > 1) {
        fail("note: by then the recorded bot had been reloaded; this one kept one machine");
    }
    return status != BOT_OK ? fail("%s", error.message) : differs ? EXIT_FAILED : EXIT_SUCCESS;
}

static int diff(const struct arguments *arguments, struct playhead *recorded)
{
    struct candidate candidate;
    int status = candidate_open(&candidate, arguments->operands[1], arguments, recorded)
                     ? compare(arguments, recorded, &candidate)
                     : EXIT_FAILED;
    candidate_close(&candidate);
    return status;
}

static int diff_main(const struct arguments *arguments)
{
    return study_recording(arguments, diff);
}

const struct command diff_command = {
    .name = "diff",
    .operands = "FILE BOT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Show the first tick of a recording at which a bot now decides otherwise.",
    .example = "game.rec follower --set patience=2",
    .options = options,
    .run = diff_main,
};
