#include "lab/play/bot_files.h"

#include "base/array.h"
#include "bot/errors.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);
    return length > strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static int is_source(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && ends_with(name, ".c") && !ends_with(name, "_test.c");
}

static int is_plugin(const struct dirent *entry)
{
    return ends_with(entry->d_name, ".so");
}

void bot_files_free(struct bot_files *files)
{
    while (files->count) {
        free(files->paths[--files->count]);
    }
}

bool bot_files_add(struct bot_files *files, const char *path)
{
    bool is_added = files->count < MAX_BOT_SOURCES && (files->paths[files->count] = strdup(path));
    files->count += is_added;
    return is_added;
}

/// False if there are none, or too many.
static bool list_folder(struct bot_files *files)
{
    struct dirent **entries = NULL;
    int count = scandir(files->folder, &entries, is_source, alphasort);
    bool is_whole = count > 0;
    bot_files_free(files);
    files->kind = BOT_IS_FOLDER;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        is_whole =
            is_whole && join(path, files->folder, entries[i]->d_name) && bot_files_add(files, path);
        free(entries[i]);
    }
    free(entries);
    return is_whole;
}

bool bot_files_widen(struct bot_files *files, const bot_error *failure)
{
    return files->kind == BOT_IS_ONE_SOURCE && strstr(failure->message, "undefined symbol") &&
           list_folder(files);
}

static bot_status refuse_unknown(const char *examples, const char *bot, bot_error *error)
{
    char known[FSM_MESSAGE_SIZE] = "";
    struct dirent **entries = NULL;
    int count = scandir(examples, &entries, is_plugin, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%.*s", i ? ", " : "",
                 (int)(strlen(name) - strlen(".so")), name);
        free(entries[i]);
    }
    free(entries);
    return bot_fail(error, BOT_ERROR_NOT_FOUND,
                    "unknown bot \"%s\"; name an example (%s), a .c, .so or .py file, or a folder, "
                    "such as . for this one",
                    bot, count > 0 ? known : "none is installed");
}

static bot_status take_file(struct bot_files *files, const char *path, bot_error *error)
{
    snprintf(files->folder, PATH_MAX, "%.*s", (int)(strrchr(path, '/') - path), path);
    return bot_files_add(files, path) ? BOT_OK : out_of_memory(error);
}

bot_status bot_files_find(const char *home, const char *bot, struct bot_files *files,
                          bot_error *error)
{
    *files = (struct bot_files){0};
    char examples[PATH_MAX], path[PATH_MAX];
    bool is_file = ends_with(bot, ".c") || ends_with(bot, ".so") || ends_with(bot, ".py");
    bool is_name = join(examples, home, "bots") && !is_file && !strchr(bot, '/');
    if (is_name && snprintf(path, PATH_MAX, "%s/%s.so", examples, bot) < PATH_MAX &&
        access(path, F_OK) == 0) {
        snprintf(files->origin, sizeof files->origin, "%s", bot);
        return take_file(files, path, error);
    }
    struct stat info;
    if (!realpath(bot, files->origin) || stat(files->origin, &info) != 0) {
        return is_name ? refuse_unknown(examples, bot, error)
                       : bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot open bot %s: %s", bot,
                                  strerror(errno));
    }
    if (S_ISDIR(info.st_mode)) {
        memcpy(files->folder, files->origin, PATH_MAX);
        return list_folder(files)
                   ? BOT_OK
                   : bot_fail(error, BOT_ERROR_FORMAT, "folder %s must hold from 1 to %d .c files",
                              bot, MAX_BOT_SOURCES);
    }
    files->kind = ends_with(bot, ".c")    ? BOT_IS_ONE_SOURCE
                  : ends_with(bot, ".py") ? BOT_IS_POLICY
                                          : BOT_IS_PLUGIN;
    return is_file && S_ISREG(info.st_mode) ? take_file(files, files->origin, error)
                                            : refuse_unknown(examples, bot, error);
}

static bool has_sources(const char *folder)
{
    DIR *entries = opendir(folder);
    const struct dirent *entry = NULL;
    while (entries && (entry = readdir(entries)) && !is_source(entry)) {
    }
    if (entries) {
        closedir(entries);
    }
    return entry;
}

void bot_files_prefer_own(const char *prefix, char bot[static PATH_MAX])
{
    static const char *const endings[] = {"", ".c", ".so"};
    for (size_t i = 0; *bot && !strpbrk(bot, "./") && i < COUNT_OF(endings); i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s%s%s", *prefix ? prefix : "./", bot, endings[i]) <
                PATH_MAX &&
            (*endings[i] ? access(path, F_OK) == 0 : has_sources(path))) {
            memcpy(bot, path, strlen(path) + 1);
        }
    }
}

bool bot_files_has_example(const char *home, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/bots/%s.so", home, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}
