// An experiment as people write it down. docs/experiments.md has the format.
#ifndef LAB_MATCH_EXPERIMENT_FILE_H
#define LAB_MATCH_EXPERIMENT_FILE_H

#include "lab/match/experiment.h"

#define EXPERIMENT_FILE_VERSION 1
#define MAX_EXPERIMENT_FILE (256L * 1024) ///< In bytes.

/// Fills in an experiment of all zeros, which is then still to be completed. An error names its
/// line.
bot_status experiment_read_file(struct experiment *experiment, const char *path, bot_error *error);

#endif
