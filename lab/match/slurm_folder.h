// The folder beside a database through which its shards and the submitter talk.
//
// It may lie on a shared file system, where a write-ahead log works for one host only. So shards
// never open the main database but read a plan, and their own are opened only once Slurm has let
// go of them. Until then their logs tell how far they are.
#ifndef LAB_MATCH_SLURM_FOLDER_H
#define LAB_MATCH_SLURM_FOLDER_H

#include "lab/match/merge.h"
#include "lab/match/roster.h"

#define SHARD_FOLDER_ENDING ".shards"

struct shard_folder {
    char path[PATH_MAX]; ///< Absolute.
};

struct shard_file {
    char path[PATH_MAX + BOT_NAME_SIZE];
};

/// Makes DATABASE.shards, if it is not there.
bot_status shard_folder_open(struct shard_folder *folder, const char *database, bot_error *error);

struct shard_file shard_folder_plan(const struct shard_folder *folder);
struct shard_file shard_folder_script(const struct shard_folder *folder);
struct shard_file shard_folder_log(const struct shard_folder *folder, int shard);

/// Writes the plan: the experiment, its fingerprints, and which games `store` has. Also the job's
/// script, whose arguments are the folder, the number of shards, and the command to run.
bot_status shard_folder_prepare(const struct shard_folder *folder, const struct store *store,
                                const struct roster *roster, bot_error *error);

/// Begins a shard's log anew, with the number of games before it.
bot_status shard_folder_begin_log(const struct shard_folder *folder, int shard, int64_t games,
                                  bot_error *error);

/// By the last word on it in the log, or -1.
int64_t shard_folder_games_left(const struct shard_folder *folder, int shard);

/// Merges every shard's database that it can, and fails with the first that it cannot.
bot_status shard_folder_gather(const struct shard_folder *folder, struct store *store,
                               bot_error *error);

#endif
