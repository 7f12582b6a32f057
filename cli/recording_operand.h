// A recording that the command line names, for `why`, `diff`, `extract` and `report`.
#ifndef CLI_RECORDING_OPERAND_H
#define CLI_RECORDING_OPERAND_H

#include "cli/bot_operand.h"
#include "lab/study/study.h"

#define RERUN_OPTIONS                                                                       \
    {"machine", "FILE", "run this machine file in place of the bot's own"},                 \
    {                                                                                       \
        "unit-machine", "FILE", "run this machine file in place of that of the bot's units" \
    }

/// Closes the cursor, with a warning if something is amiss with its recording.
void close_recording(struct tick_cursor *cursor);

/// Opens the recording that is the first operand, has it studied, and tells what is amiss with it.
/// Returns the exit status.
int study_recording(const struct arguments *arguments,
                    int (*study)(const struct arguments *arguments, struct tick_cursor *cursor));

/// The value of --at. Exits if there is none.
fsm_time moment_option(const struct arguments *arguments);

/// As bot_operand_open(), for a bot that is to play a recording again, with its present machines.
bool study_open_bot(struct bot_operand *bot, const struct arguments *arguments, const char *operand,
                    bool is_recorded, const struct tick_cursor *recorded);

#endif
