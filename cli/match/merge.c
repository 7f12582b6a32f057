// botwright merge: one database from those of an experiment's shards.
#include "lab/match/merge.h"

#include "cli/cli.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct option_def options[] = {
    {"db", "FILE", "gets the games that it lacks; made if it is not there", 'o'},
    {0},
};

static void tell(const char *path, const struct merger *merger, int64_t missing)
{
    printf("%s: %" PRId64 " games added, %" PRId64 " there already, %" PRId64 " still missing\n",
           path, merger->added, merger->repeated, missing);
    if (merger->differing) {
        fail("%" PRId64 " games were played twice and went differently; the first of each is kept",
             merger->differing);
    }
}

static int merge_main(const struct arguments *arguments)
{
    const char *path = option_text(arguments, "db");
    if (!path || !*path) {
        usage_error(arguments->command, "merge needs --db FILE for its results");
    }
    for (int i = 0; i < arguments->operand_count; i++) {
        if (is_same_file(arguments->operands[i], path)) {
            usage_error(arguments->command, "%s cannot be merged into itself; leave it out",
                        arguments->operands[i]);
        }
    }
    struct store store;
    struct merger merger = {0};
    int64_t missing = 0;
    bot_error error;
    bool has_failed = store_open_to_write(&store, path, &error) ||
                      merge_sources(&store, (const char *const *)arguments->operands,
                                    (size_t)arguments->operand_count, &merger, &error) ||
                      merge_count_missing(&store, &missing, &error);
    store_close(&store);
    if (has_failed) {
        return fail("%s", error.message);
    }
    tell(path, &merger, missing);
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
