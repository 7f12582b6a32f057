// Having Slurm play those games of an experiment that its store lacks, as an array of shards.
//
// The jobs are known by a name that comes from the database's path. So no record of them can be
// lost or grow stale, and whoever comes next finds them in the queue.
#ifndef LAB_MATCH_SLURM_H
#define LAB_MATCH_SLURM_H

#include "lab/match/tournament.h"

#define MAX_SBATCH_OPTIONS 64
#define SHARD_FOLDER_ENDING ".shards" ///< After the database's name.

struct slurm_request {
    int shard_count;
    const char *program;               ///< `botwright`, by a path that the nodes know too.
    const char *const *sbatch_options; ///< Ends with NULL.
    bool is_forced;                    ///< The shards get --force.
};

/// In place of tournament_play(), with `jobs` for each shard. Waits for any jobs that an earlier
/// call left, submits the shards that then lack games, waits, and merges. A shard that falls short
/// is told of by `notice`, and leaves `done` below `total`. Cancelling leaves the jobs running.
bot_status slurm_play(struct tournament *tournament, const struct slurm_request *request,
                      bot_error *error);

#endif
