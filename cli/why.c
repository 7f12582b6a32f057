// botwright why: a recorded bot's decision at one moment.
#include "cli/recording_operand.h"
#include "lab/common/json_fields.h"
#include "lab/study/study.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"at", "SECONDS", "the game time; the last tick up to then is explained"},
    {"unit", "N", "explain the unit with this index, and not the bot itself"},
    {"json", NULL, "as JSON"},
    {0},
};

static uint32_t unit_option(const struct arguments *arguments)
{
    return (uint32_t)option_integer(arguments, "unit", 1, UINT32_MAX, 0);
}

static int explain(const struct arguments *arguments, struct tick_cursor *cursor)
{
    json_t *answer;
    bot_error error;
    bot_status status =
        why_ask(cursor, moment_option(arguments), unit_option(arguments), &answer, &error);
    if (answer && option_text(arguments, "json")) {
        show_json(stdout, answer);
    } else if (answer) {
        why_print(answer, stdout);
    }
    json_decref(answer);
    fflush(stdout);
    return status == BOT_OK ? EXIT_SUCCESS : fail("%s", error.message);
}

static int why_main(const struct arguments *arguments)
{
    // Wrong usage is told before the file is looked at.
    moment_option(arguments);
    unit_option(arguments);
    return study_recording(arguments, explain);
}

const struct command why_command = {
    .name = "why",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Explain what a recorded bot decided at one moment, and why not otherwise.",
    .example = "game.rec --at 17.35",
    .options = options,
    .run = why_main,
};
