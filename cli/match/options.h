// From the command line of `match` to an experiment.
#ifndef CLI_MATCH_OPTIONS_H
#define CLI_MATCH_OPTIONS_H

#include "cli/cli.h"
#include "lab/match/schedule.h"

/// Fills in an experiment of all zeros from the operands, or with none from the database, and then
/// from the options. Exits on wrong usage.
bot_status experiment_from_arguments(const struct arguments *arguments,
                                     struct experiment *experiment, bot_error *error);

/// --shard, or the whole.
struct shard shard_option(const struct arguments *arguments);

/// The database whose experiment the command carries on with, with the bots and maps that are
/// stored there. NULL if it names them, or plays a stored experiment anew.
const char *stored_inputs_path(const struct arguments *arguments);

#endif
