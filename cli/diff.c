// botwright diff: where a bot first decides otherwise than a recorded one.
#include "cli/recording_operand.h"
#include "lab/common/json_fields.h"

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

static int compare(const struct arguments *arguments, struct tick_cursor *recorded,
                   const struct bot_operand *bot)
{
    struct rerun_options how = {bot->loaded.def, bot->options, bot->replay.reloads,
                                bot->replay.reload_count};
    struct rerun rerun;
    bot_error error;
    bot_status status = rerun_compare(recorded, &how, &rerun, &error);
    if (rerun.ticks) {
        json_t *outcome = rerun_json(&rerun, status == BOT_OK ? recorded : &rerun.replayed);
        if (option_text(arguments, "json")) {
            print_json(outcome);
        } else {
            rerun_print(outcome, stdout);
        }
        json_decref(outcome);
        fflush(stdout);
    }
    bool differs = rerun.difference;
    tick_cursor_close(&rerun.replayed);
    return status != BOT_OK ? fail("%s", error.message) : differs ? EXIT_FAILED : EXIT_SUCCESS;
}

static int diff(const struct arguments *arguments, struct tick_cursor *recorded)
{
    static struct bot_operand bot; // It is still in use when a usage error exits.
    int status = study_open_bot(&bot, arguments, arguments->operands[1], false, recorded) &&
                         bot_operand_follow_machines(&bot)
                     ? compare(arguments, recorded, &bot)
                     : EXIT_FAILED;
    bot_operand_close(&bot);
    return status;
}

static int diff_main(const struct arguments *arguments)
{
    if (option_text(arguments, "json")) {
        reserve_output();
    }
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
