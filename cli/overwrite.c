// The check that keeps a command from overwriting what it should not.
#define _GNU_SOURCE // NOLINT: for FNM_EXTMATCH
#include "cli/overwrite.h"

#include "base/array.h"
#include "connectors/plugin_url.h"
#include "lab/common/json_fields.h"
#include "lab/common/write_file.h"
#include "lab/match/slurm.h"
#include "os/atomic_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

void overwrite_protect(struct overwrite_check *check, const char *path)
{
    struct stat info;
    if (!path || stat(path, &info) != 0 || !S_ISREG(info.st_mode)) {
        return;
    }
    for (size_t i = 0; i < MAX_OUTPUTS; i++) {
        if (is_same_file(check->outputs[i].path, path)) {
            check->overwritten_input = check->outputs[i].path;
        }
    }
}

void overwrite_protect_game(struct overwrite_check *check, const char *url)
{
    const char *colon = strchr(url, ':');
    overwrite_protect(check, colon ? colon + 1 : NULL);
    struct plugin_url parts;
    if (plugin_url_read(url, &parts, NULL) == BOT_OK) {
        overwrite_protect(check, parts.file);
        overwrite_protect(check, parts.place);
    }
}

void overwrite_protect_bot(struct overwrite_check *check, const struct loaded_bot *bot)
{
    overwrite_protect(check, bot->machine_files[OF_BOT]);
    overwrite_protect(check, bot->machine_files[OF_UNITS]);
    for (size_t i = 0; i < bot->files.count; i++) {
        overwrite_protect(check, bot->files.paths[i]);
    }
}

static bool is_written_twice(const struct overwrite_check *check, const struct output *output)
{
    struct stat info;
    if (stat(output->path, &info) == 0 && S_ISCHR(info.st_mode)) {
        return false; // /dev/null has room for all.
    }
    for (const struct output *other = check->outputs; other < output; other++) {
        if (is_same_file(other->path, output->path)) {
            return true;
        }
    }
    return false;
}

static bool allows_output(const struct overwrite_check *check, const struct output *output)
{
    const char *command = check->arguments->command->name;
    if (is_written_twice(check, output)) {
        fail("%s would overwrite %s, which is another of its outputs; name another file", command,
             output->path);
        return false;
    }
    enum file_kind found = file_kind_of(output->path);
    if (found != FILE_NOTHING && found != output->kind && !option_text(check->arguments, "force")) {
        fail("%s would overwrite %s, which is %s; name another file, or give --force to replace it "
             "with %s",
             command, output->path, file_kind_name(found), file_kind_name(output->kind));
        return false;
    }
    return true;
}

bool overwrite_allowed(const struct overwrite_check *check)
{
    const char *command = check->arguments->command->name;
    if (check->overwritten_input) {
        fail("%s would overwrite %s, which it reads; name another file", command,
             check->overwritten_input);
        return false;
    }
    bool writes = false;
    for (const struct output *output = check->outputs; output < check->outputs + MAX_OUTPUTS;
         output++) {
        writes |= output->path != NULL;
        if (output->path && !allows_output(check, output)) {
            return false;
        }
    }
    if (!writes && option_text(check->arguments, "force")) {
        fail("--force has no effect, since this %s writes no file", command);
        return false;
    }
    return true;
}

bool overwrite_allowed_for_one(const struct arguments *arguments, const char *path,
                               enum file_kind kind)
{
    struct overwrite_check check = {arguments, {{path, kind}}};
    for (int i = 0; i < arguments->operand_count; i++) {
        overwrite_protect(&check, arguments->operands[i]);
    }
    return overwrite_allowed(&check);
}

// What `match` and `rematch` read and write

/// Files of a folder that `match` writes, by a pattern of the shell. Lists end with all zeros.
struct file_pattern {
    const char *pattern;
    enum file_kind kind;
};

static const struct file_pattern server_logs[] = {{"game-+([0-9]).log", FILE_SERVER_LOG}, {0}};

// Each shard checks its own database.
static const struct file_pattern slurm_files[] = {
    {"plan", FILE_RESULTS}, {"job.sh", FILE_SHARD_SCRIPT}, {"+([0-9]).log", FILE_SHARD_LOG}, {0}};

void overwrite_protect_roster(struct overwrite_check *check, const struct roster *roster)
{
    const struct experiment *experiment = roster->experiment;
    overwrite_protect(check, experiment->file);
    for (size_t i = 0; i < experiment->server_count; i++) {
        overwrite_protect_game(check, experiment->servers[i]);
    }
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        overwrite_protect(check, experiment->entrants[i].machine);
        overwrite_protect(check, experiment->entrants[i].bot);
    }
    FOR_EACH_ITEM(path, roster->bot_files) {
        overwrite_protect(check, text_of(path));
    }
}

/// A database is added to, so --db may also be the one that the experiment is read from.
static bool allows_beside_results(const struct arguments *arguments, const struct roster *roster,
                                  struct output output)
{
    const char *results = option_text(arguments, "db");
    struct overwrite_check check = {arguments, {{results, FILE_RESULTS}, output}};
    overwrite_protect_roster(&check, roster);
    const char *databases[] = {option_text(arguments, "besides"), arguments->operands[0]};
    for (size_t i = 0; i < COUNT_OF(databases); i++) {
        overwrite_protect(&check, is_same_file(databases[i], results) ? NULL : databases[i]);
    }
    return overwrite_allowed(&check);
}

static bool allows_folder(const struct arguments *arguments, const struct roster *roster,
                          const char *folder, const struct file_pattern *patterns)
{
    DIR *entries = folder ? opendir(folder) : NULL;
    if (!entries) {
        return true;
    }
    bool is_allowed = true;
    for (const struct dirent *entry; is_allowed && (entry = readdir(entries));) {
        const struct file_pattern *written = patterns;
        while (written->pattern && fnmatch(written->pattern, entry->d_name, FNM_EXTMATCH) != 0) {
            written++;
        }
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        is_allowed = !written->pattern ||
                     allows_beside_results(arguments, roster, (struct output){path, written->kind});
    }
    closedir(entries);
    return is_allowed;
}

bool overwrite_allowed_for_match(const struct arguments *arguments, const struct roster *roster)
{
    char shards[PATH_MAX + sizeof SHARD_FOLDER_ENDING];
    bool has_shards = option_text(arguments, "slurm") &&
                      atomic_file_find_target(option_text(arguments, "db"), shards);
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
