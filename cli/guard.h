// The one check on all that a command writes. It may replace only a file of the kind that it is
// about to write, unless --force is given, and never one of its inputs or its other outputs.
//
//     struct guard guard = {arguments, {{option_text(arguments, "record"), FILE_RECORDING}}};
//     guard_input(&guard, map);
//     if (!guard_allows(&guard)) {
//         return EXIT_USAGE;
//     }
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "cli/cli.h"
#include "lab/common/file_kind.h"
#include "lab/live/loader.h"

#define MAX_OUTPUTS 4

#define FORCE_OPTION                                                                  \
    {                                                                                 \
        "force", NULL, "replace even a file that this command could not have written" \
    }

struct guard {
    const struct arguments *arguments;
    struct output {
        const char *path; ///< NULL for one that is not asked for.
        enum file_kind kind;
    } outputs[MAX_OUTPUTS];
    const char *endangered; ///< An output that is an input too.
};

/// Names a file that the command reads. `path` may be NULL.
void guard_input(struct guard *guard, const char *path);

/// The same for the map, scenario or recording in a game's URL, and for a bot's files.
void guard_game(struct guard *guard, const char *url);
void guard_bot(struct guard *guard, const struct loaded_bot *bot);

/// False once it has said which file would be lost. Ask before anything is written.
bool guard_allows(const struct guard *guard);

/// All of that for a command that reads its operands, and writes `path` unless that is NULL.
bool guard_allows_one(const struct arguments *arguments, const char *path, enum file_kind kind);

#endif
