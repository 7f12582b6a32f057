// What the subcommands that study a recording share.
#ifndef CLI_STUDY_H
#define CLI_STUDY_H

#include "cli/machine_file.h"
#include "lab/live/loader.h"
#include "lab/study/rerun.h"

#define MAX_RERUN_SETTINGS 256

#define RERUN_OPTIONS                                                                       \
    {"machine", "FILE", "run this machine file in place of the bot's own"},                 \
    {                                                                                       \
        "unit-machine", "FILE", "run this machine file in place of that of the bot's units" \
    }

/// Opens the recording that is the first operand, has it studied, and tells what is amiss with it.
/// Returns the exit status.
int study_recording(const struct arguments *arguments,
                    int (*study)(const struct arguments *arguments, struct playhead *playhead));

/// The value of --at. Exits if there is none.
fsm_time moment_option(const struct arguments *arguments);

/// A bot that is ready to play a recording again.
struct candidate {
    struct loaded_bot loaded;
    bot_client_options options; ///< As they were recorded, but for --set.
    bot_setting settings[MAX_RERUN_SETTINGS];
    const char *machine_files[OWNERS]; ///< Each may be NULL.
};

/// False once the errors are printed. Close it either way.
bool candidate_open(struct candidate *candidate, const char *bot, const struct arguments *arguments,
                    const struct playhead *recorded);
void candidate_close(struct candidate *candidate);

#endif
