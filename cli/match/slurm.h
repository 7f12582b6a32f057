// The options with which `match` hands its games to Slurm.
#ifndef CLI_MATCH_SLURM_H
#define CLI_MATCH_SLURM_H

#include "cli/cli.h"
#include "lab/match/slurm.h"

/// Without --slurm it asks for no shards. What it points to lasts. Exits on wrong usage.
struct slurm_request slurm_options(const struct arguments *arguments);

#endif
