// botwright extract: a test from one moment of a recording.
#include "lab/study/extract.h"

#include "cli/guard.h"
#include "cli/study.h"
#include "lab/base/fields.h"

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

static bool may_write(const struct arguments *arguments, const struct candidate *candidate)
{
    const char *test = option_text(arguments, "output");
    char clip[PATH_MAX];
    bool has_clip = test && extract_name_clip(test, clip, NULL) == BOT_OK;
    struct guard guard = {arguments, {{test, FILE_TEST}, {has_clip ? clip : NULL, FILE_RECORDING}}};
    guard_input(&guard, arguments->operands[0]);
    guard_input(&guard, candidate->machine_files[OF_BOT]);
    guard_input(&guard, candidate->machine_files[OF_UNITS]);
    guard_bot(&guard, &candidate->loaded);
    return guard_allows(&guard);
}

static int write_test(const struct arguments *arguments, const struct playhead *recorded,
                      const struct candidate *candidate)
{
    struct extract_options request = {
        .recording = recorded->path,
        .time = recorded->time - field_flag(recorded->tick, "over"), // which is never decided
        .home = home_folder(),
        .bot = &candidate->loaded,
        .client = candidate->options,
        .machine_files = {candidate->machine_files[OF_BOT], candidate->machine_files[OF_UNITS]},
        .output = option_text(arguments, "output"),
        .out = stdout,
        .note = tell_note,
    };
    bot_error error;
    return extract_test(&request, &error) == BOT_OK ? EXIT_SUCCESS : fail("%s", error.message);
}

static int extract(const struct arguments *arguments, struct playhead *recorded)
{
    bot_error error;
    if (playhead_find(recorded, moment_option(arguments), NULL, NULL, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    const char *given = option_text(arguments, "bot");
    const char *bot = given ? given : field_text(recorded->header, "source");
    if (!*bot) {
        return fail("%s does not say where its bot came from; give --bot", recorded->path);
    }
    struct candidate candidate;
    int status = EXIT_FAILED;
    if (candidate_open(&candidate, bot, arguments, recorded)) {
        status = may_write(arguments, &candidate) ? write_test(arguments, recorded, &candidate)
                                                  : EXIT_USAGE;
    } else if (!given && !candidate.loaded.def) {
        fail("if the bot has moved, say where it is with --bot");
    }
    candidate_close(&candidate);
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
