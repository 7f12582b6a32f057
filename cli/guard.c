#include "cli/guard.h"

#include <string.h>
#include <sys/stat.h>

void guard_input(struct guard *guard, const char *path)
{
    struct stat info;
    if (!path || stat(path, &info) != 0 || !S_ISREG(info.st_mode)) {
        return;
    }
    for (size_t i = 0; i < MAX_OUTPUTS; i++) {
        if (is_same_file(guard->outputs[i].path, path)) {
            guard->endangered = guard->outputs[i].path;
        }
    }
}

void guard_game(struct guard *guard, const char *url)
{
    const char *colon = strchr(url, ':');
    guard_input(guard, colon ? colon + 1 : NULL);
}

void guard_bot(struct guard *guard, const struct loaded_bot *bot)
{
    guard_input(guard, bot->machine_files[OF_BOT]);
    guard_input(guard, bot->machine_files[OF_UNITS]);
    for (size_t i = 0; i < bot->file_count; i++) {
        guard_input(guard, bot->files[i]);
    }
}

static bool is_written_twice(const struct guard *guard, const struct output *output)
{
    struct stat info;
    if (stat(output->path, &info) == 0 && S_ISCHR(info.st_mode)) {
        return false; // /dev/null has room for all.
    }
    for (const struct output *other = guard->outputs; other < output; other++) {
        if (is_same_file(other->path, output->path)) {
            return true;
        }
    }
    return false;
}

static bool allows_output(const struct guard *guard, const struct output *output)
{
    const char *command = guard->arguments->command->name;
    if (is_written_twice(guard, output)) {
        fail("%s would overwrite %s, which is another of its outputs; name another file", command,
             output->path);
        return false;
    }
    enum file_kind found = file_kind_of(output->path);
    if (found != FILE_NOTHING && found != output->kind && !option_text(guard->arguments, "force")) {
        fail("%s would overwrite %s, which is %s; name another file, or give --force to replace it "
             "with %s",
             command, output->path, file_kind_name(found), file_kind_name(output->kind));
        return false;
    }
    return true;
}

bool guard_allows(const struct guard *guard)
{
    const char *command = guard->arguments->command->name;
    if (guard->endangered) {
        fail("%s would overwrite %s, which it reads; name another file", command,
             guard->endangered);
        return false;
    }
    bool writes = false;
    for (const struct output *output = guard->outputs; output < guard->outputs + MAX_OUTPUTS;
         output++) {
        writes |= output->path != NULL;
        if (output->path && !allows_output(guard, output)) {
            return false;
        }
    }
    if (!writes && option_text(guard->arguments, "force")) {
        fail("--force has no effect, since this %s writes no file", command);
        return false;
    }
    return true;
}

bool guard_allows_one(const struct arguments *arguments, const char *path, enum file_kind kind)
{
    struct guard guard = {arguments, {{path, kind}}};
    for (int i = 0; i < arguments->operand_count; i++) {
        guard_input(&guard, arguments->operands[i]);
    }
    return guard_allows(&guard);
}
