#include "lab/match/slurm_folder.h"

#include "lab/common/whole_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOG_TAIL 4096

// All that varies arrives as arguments, so nothing of the user's is ever read as shell.
static const char script[] =
    "#!/bin/sh\n"
    "own=$1/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$2\n"
    "shift 2\n"
    "exec \"$@\" --shard \"$shard\" --db \"$own.db\" >>\"$own.log\" 2>&1\n";

bot_status shard_folder_open(struct shard_folder *folder, const char *database, bot_error *error)
{
    // Whatever link leads to the database, it is to have one folder.
    char real[PATH_MAX];
    if (!realpath(database, real)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot find %s: %s", database, strerror(errno));
    }
    errno = ENAMETOOLONG;
    if (snprintf(folder->path, PATH_MAX, "%s" SHARD_FOLDER_ENDING, real) >= PATH_MAX ||
        (mkdir(folder->path, 0777) != 0 && errno != EEXIST)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make %s.shards: %s", database,
                        strerror(errno));
    }
    return BOT_OK;
}

static struct shard_file named(const struct shard_folder *folder, const char *name)
{
    struct shard_file file;
    snprintf(file.path, sizeof file.path, "%s/%s", folder->path, name);
    return file;
}

static struct shard_file numbered(const struct shard_folder *folder, int shard, const char *ending)
{
    char name[BOT_NAME_SIZE / 2];
    snprintf(name, sizeof name, "%d.%s", shard, ending);
    return named(folder, name);
}

struct shard_file shard_folder_plan(const struct shard_folder *folder)
{
    return named(folder, "plan"); // Not "*.db", which people will want to merge.
}

struct shard_file shard_folder_script(const struct shard_folder *folder)
{
    return named(folder, "job.sh");
}

struct shard_file shard_folder_log(const struct shard_folder *folder, int shard)
{
    return numbered(folder, shard, "log");
}

bot_status shard_folder_prepare(const struct shard_folder *folder, const struct store *store,
                                const struct roster *roster, bot_error *error)
{
    struct shard_file file = shard_folder_plan(folder);
    struct store plan;
    unlink(file.path);
    bot_status status = store_open_to_write(&plan, file.path, error);
    status = status ? status
                    : store_claim(&plan, roster->experiment, &roster->fingerprints, &roster->inputs,
                                  error);
    status = status ? status : merge_game_list(&plan, store->path, error);
    store_close(&plan);
    file = shard_folder_script(folder);
    return status ? status : write_whole_file(file.path, script, strlen(script), error);
}

bot_status shard_folder_begin_log(const struct shard_folder *folder, int shard, int64_t games,
                                  bot_error *error)
{
    char line[BOT_TEXT_SIZE];
    snprintf(line, sizeof line, "[submitted] 0/%" PRId64 " games\n", games);
    return write_whole_file(shard_folder_log(folder, shard).path, line, strlen(line), error);
}

/// Of a line of progress, "[###...] 12/40 games". Of any other, -1.
static int64_t games_left_in(const char *line)
{
    char *at = *line == '[' ? strchr(line, ']') : NULL;
    if (!at) {
        return -1;
    }
    int64_t done = strtoll(at + 1, &at, 10);
    int64_t total = *at == '/' ? strtoll(at + 1, &at, 10) : -1;
    bool is_sound = 0 <= done && done <= total && total <= MAX_GAMES &&
                    strncmp(at, " games", strlen(" games")) == 0;
    return is_sound ? total - done : -1;
}

int64_t shard_folder_games_left(const struct shard_folder *folder, int shard)
{
    FILE *log = fopen(shard_folder_log(folder, shard).path, "r");
    if (!log) {
        return -1;
    }
    fseek(log, -LOG_TAIL, SEEK_END); // A shorter one is read from its start.
    int64_t left = -1;
    for (char line[BOT_TEXT_SIZE]; fgets(line, sizeof line, log);) {
        int64_t told = games_left_in(line);
        left = told >= 0 ? told : left;
    }
    fclose(log);
    return left;
}

static bot_status gather(const char *path, struct store *store, bot_error *error)
{
    // This puts a killed shard's file to rest, or removes it if the shard had not even begun.
    struct store shard;
    bot_status status = store_open_to_write(&shard, path, error);
    bool is_empty = shard.is_new;
    store_close(&shard);
    return status || is_empty ? status : merge_sources(store, &path, 1, &(struct merger){0}, error);
}

bot_status shard_folder_gather(const struct shard_folder *folder, struct store *store,
                               bot_error *error)
{
    bot_status status = BOT_OK;
    // An earlier run may have had any number of shards.
    for (int shard = 1; shard <= MAX_SHARDS; shard++) {
        struct shard_file file = numbered(folder, shard, "db");
        bot_error fault;
        if (access(file.path, F_OK) == 0 && gather(file.path, store, &fault) && !status) {
            status = bot_fail(error, fault.status, "shard %d's database is in the way: %s", shard,
                              fault.message);
        }
    }
    return status;
}
