#define _GNU_SOURCE // NOLINT: for FNM_EXTMATCH
#include "cli/match/outputs.h"

#include "lab/common/json_fields.h"
#include "lab/common/whole_file.h"
#include "lab/match/slurm_folder.h"
#include "os/new_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

/// Files of a folder that `match` writes, by a pattern of the shell. Lists end with all zeros.
struct family {
    const char *pattern;
    enum file_kind kind;
};

static const struct family server_logs[] = {{"game-+([0-9]).log", FILE_SERVER_LOG}, {0}};

// Each shard guards its own database.
static const struct family slurm_files[] = {
    {"plan", FILE_RESULTS}, {"job.sh", FILE_SHARD_SCRIPT}, {"+([0-9]).log", FILE_SHARD_LOG}, {0}};

void guard_roster(struct guard *guard, const struct roster *roster)
{
    const struct experiment *experiment = roster->experiment;
    guard_input(guard, experiment->file);
    for (size_t i = 0; i < experiment->server_count; i++) {
        guard_game(guard, experiment->servers[i]);
    }
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        guard_input(guard, experiment->entrants[i].machine);
        guard_input(guard, experiment->entrants[i].bot);
    }
    FOR_EACH_ITEM(path, roster->bot_files) {
        guard_input(guard, text_of(path));
    }
}

/// A database is added to, so --db may also be the one that the experiment is read from.
static bool allows_beside_results(const struct arguments *arguments, const struct roster *roster,
                                  struct output output)
{
    const char *results = option_text(arguments, "db");
    struct guard guard = {arguments, {{results, FILE_RESULTS}, output}};
    guard_roster(&guard, roster);
    const char *databases[] = {option_text(arguments, "besides"), arguments->operands[0]};
    for (size_t i = 0; i < sizeof databases / sizeof *databases; i++) {
        guard_input(&guard, is_same_file(databases[i], results) ? NULL : databases[i]);
    }
    return guard_allows(&guard);
}

static bool allows_folder(const struct arguments *arguments, const struct roster *roster,
                          const char *folder, const struct family *families)
{
    DIR *entries = folder ? opendir(folder) : NULL;
    if (!entries) {
        return true;
    }
    bool is_allowed = true;
    for (const struct dirent *entry; is_allowed && (entry = readdir(entries));) {
        const struct family *family = families;
        while (family->pattern && fnmatch(family->pattern, entry->d_name, FNM_EXTMATCH) != 0) {
            family++;
        }
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        is_allowed = !family->pattern ||
                     allows_beside_results(arguments, roster, (struct output){path, family->kind});
    }
    closedir(entries);
    return is_allowed;
}

bool guard_allows_match(const struct arguments *arguments, const struct roster *roster)
{
    char shards[PATH_MAX + sizeof SHARD_FOLDER_ENDING];
    bool has_shards = option_text(arguments, "slurm") &&
                      new_file_find_target(option_text(arguments, "db"), shards);
    if (has_shards) {
        memcpy(shards + strlen(shards), SHARD_FOLDER_ENDING, sizeof SHARD_FOLDER_ENDING);
    }
    return allows_beside_results(arguments, roster, (struct output){0}) &&
           allows_folder(arguments, roster, option_text(arguments, "server-logs"), server_logs) &&
           allows_folder(arguments, roster, has_shards ? shards : NULL, slurm_files);
}

bot_status make_way_for_results(const char *path, bot_error *error)
{
    enum file_kind found = file_kind_of(path);
    return found == FILE_NOTHING || found == FILE_RESULTS ? BOT_OK
                                                          : write_whole_file(path, "", 0, error);
}
