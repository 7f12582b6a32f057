// The check that keeps a command from overwriting what it should not. A command may replace only a
// file of the kind that it is about to write, unless --force is given, and never one of its inputs
// or its other outputs.
//
//     struct overwrite_check check = {arguments, {{record_path, FILE_RECORDING}}};
//     overwrite_protect(&check, map);
//     if (!overwrite_allowed(&check)) {
//         return EXIT_USAGE;
//     }
#ifndef CLI_OVERWRITE_H
#define CLI_OVERWRITE_H

#include "cli/cli.h"
#include "lab/common/file_kind.h"
#include "lab/play/loader.h"

#define MAX_OUTPUTS 4

#define FORCE_OPTION                                                                  \
    {                                                                                 \
        "force", NULL, "replace even a file that this command could not have written" \
    }

struct overwrite_check {
    const struct arguments *arguments;
    struct output {
        const char *path; ///< NULL for one that is not asked for.
        enum file_kind kind;
    } outputs[MAX_OUTPUTS];
    const char *overwritten_input; ///< An output that is an input too.
};

/// Names a file that the command reads. `path` may be NULL.
void overwrite_protect(struct overwrite_check *check, const char *path);

/// The same for the map, scenario or recording in a game's URL, and for a bot's files.
void overwrite_protect_game(struct overwrite_check *check, const char *url);
void overwrite_protect_bot(struct overwrite_check *check, const struct loaded_bot *bot);

/// False once it has said which file would be lost. Ask before anything is written.
bool overwrite_allowed(const struct overwrite_check *check);

/// All of that for a command that reads its operands, and writes `path` unless that is NULL.
bool overwrite_allowed_for_one(const struct arguments *arguments, const char *path,
                               enum file_kind kind);

// For `match` and `rematch`

struct roster;

/// Names an experiment's file, maps, bots and machines as inputs.
void overwrite_protect_roster(struct overwrite_check *check, const struct roster *roster);

/// As overwrite_allowed(), for the database, the servers' logs and Slurm's folder.
bool overwrite_allowed_for_match(const struct arguments *arguments, const struct roster *roster);

/// Empties the file if it holds anything but results, which the check allows only with --force.
bot_status make_way_for_results(const char *path, bot_error *error);

#endif
