// botwright extract: a test from one moment of a recording.
#include "lab/study/extract.h"
#include "cli/overwrite.h"
#include "cli/recording_operand.h"
#include "lab/common/json_fields.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"at", "SECONDS", "the game time; the test is of the last tick up to then"},
    {"output", "FILE", "the C file to write, with a clip of the recording beside it", 'o'},
    FORCE_OPTION,
    {"bot", "BOT", "where the bot is now (where it was when it was recorded)"},
    RERUN_OPTIONS,
    {0},
};

static void tell_note(const char *text, void *user)
{
    (void)user;
    fail("%s", text);
}

static bool may_write(const struct arguments *arguments, const struct bot_operand *bot)
{
    const char *test = option_text(arguments, "output");
    char clip[PATH_MAX];
    bool has_clip = test && extract_name_clip(test, clip, NULL) == BOT_OK;
    struct overwrite_check check = {arguments,
                                    {{test, FILE_TEST}, {has_clip ? clip : NULL, FILE_RECORDING}}};
    overwrite_protect(&check, arguments->operands[0]);
    overwrite_protect(&check, bot->machine_files[OF_BOT]);
    overwrite_protect(&check, bot->machine_files[OF_UNITS]);
    overwrite_protect_bot(&check, &bot->loaded);
    return overwrite_allowed(&check);
}

static int write_test(const struct arguments *arguments, const struct tick_cursor *recorded,
                      const struct bot_operand *bot)
{
    if (bot->loaded.policy) {
        return fail("extract writes a test in C, which cannot play %s", bot->loaded.files.origin);
    }
    struct extract_options request = {
        .recording = recorded->path,
        .time = recorded->time - field_flag(recorded->tick, "over"), // which is never decided
        .home = home_folder(),
        .bot = &bot->loaded,
        .client = bot->options,
        .machine_files = {bot->machine_files[OF_BOT], bot->machine_files[OF_UNITS]},
        .output = option_text(arguments, "output"),
        .out = reserve_output(),
        .note = tell_note,
    };
    bot_error error;
    return extract_test(&request, &error) == BOT_OK ? EXIT_SUCCESS : fail("%s", error.message);
}

static int extract(const struct arguments *arguments, struct tick_cursor *recorded)
{
    bot_error error;
    if (tick_cursor_find(recorded, moment_option(arguments), NULL, NULL, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    const char *given = option_text(arguments, "bot");
    const char *operand = given ? given : field_text(recorded->header, "source");
    if (!*operand) {
        return fail("%s does not say where its bot came from; give --bot", recorded->path);
    }
    static struct bot_operand bot; // It is still in use when a usage error exits.
    int status = EXIT_FAILED;
    if (study_open_bot(&bot, arguments, operand, !given, recorded)) {
        status = may_write(arguments, &bot) ? write_test(arguments, recorded, &bot) : EXIT_USAGE;
    } else if (!given && !bot.loaded.def) {
        fail("if the bot has moved, say where it is with --bot");
    }
    bot_operand_close(&bot);
    return status;
}

static int extract_main(const struct arguments *arguments)
{
    // Wrong usage is told before the file is looked at.
    moment_option(arguments);
    return study_recording(arguments, extract);
}

const struct command extract_command = {
    .name = "extract",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a Check test that sets up a moment of a recording and asserts the decision.",
    .example = "game.rec --at 17.35 -o follows_test.c",
    .options = options,
    .run = extract_main,
};
