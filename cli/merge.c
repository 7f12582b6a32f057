// botwright merge: one database from those of an experiment's shards.
#include "base/array.h"
#include "cli/overwrite.h"
#include "lab/common/write_file.h"
#include "lab/match/store.h"
#include "os/atomic_file.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct option_def options[] = {
    {"db", "FILE", "gets the games that it lacks; made if it is not there", 'o'},
    FORCE_OPTION,
    {0},
};

static void tell(const char *path, const struct merge_counts *counts, int64_t missing)
{
    printf("%s: %" PRId64 " games added, %" PRId64 " there already, %" PRId64 " still missing\n",
           path, counts->added, counts->repeated, missing);
    if (counts->differing) {
        fail("%" PRId64 " games were played twice and went differently; the first of each is kept",
             counts->differing);
    }
}

static bot_status merge_into(const char *path, const struct arguments *arguments,
                             struct merge_counts *counts, int64_t *missing, bot_error *error)
{
    struct store store;
    bot_status status = store_open_to_write(&store, path, error);
    status = status ? status
                    : store_merge(&store, (const char *const *)arguments->operands,
                                  (size_t)arguments->operand_count, counts, error);
    status = status ? status : store_count_missing(&store, missing, error);
    store_close(&store);
    return status;
}

/// SQLite would apply what another database has left there to the new one.
static void remove_journals(const char *database)
{
    static const char *const endings[] = {"-wal", "-journal"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char path[PATH_MAX + sizeof "-journal"];
        snprintf(path, sizeof path, "%s%s", database, endings[i]);
        remove(path);
    }
}

/// For a file that holds no results, which stays unless the merge succeeds.
static bot_status merge_over(const char *path, const struct arguments *arguments,
                             struct merge_counts *counts, int64_t *missing, bot_error *error)
{
    struct atomic_file atomic_file;
    bot_status status = atomic_file_open(&atomic_file, path)
                            ? merge_into(atomic_file.path, arguments, counts, missing, error)
                            : fail_to_write(path, error);
    if (status == BOT_OK) {
        remove_journals(atomic_file.target);
        status = atomic_file_commit(&atomic_file) ? BOT_OK : fail_to_write(path, error);
    }
    atomic_file_close(&atomic_file);
    return status;
}

static int merge_main(const struct arguments *arguments)
{
    const char *path = option_required(arguments, "db", "--db FILE for its results");
    if (!overwrite_allowed_for_one(arguments, path, FILE_RESULTS)) {
        return EXIT_USAGE;
    }
    enum file_kind found = file_kind_of(path);
    bool is_replaced = found != FILE_NOTHING && found != FILE_RESULTS;
    struct merge_counts counts = {0};
    int64_t missing = 0;
    bot_error error;
    if ((is_replaced ? merge_over : merge_into)(path, arguments, &counts, &missing, &error)) {
        return fail("%s", error.message);
    }
    tell(path, &counts, missing);
    return EXIT_SUCCESS;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "SHARD...",
    .least_operands = 1,
    .most_operands = MAX_SHARDS,
    .summary = "Gather the games of one experiment from several databases.",
    .example = "1.db 2.db 3.db --db all.db",
    .options = options,
    .run = merge_main,
};
