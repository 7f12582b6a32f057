#include "lab/live/loader.h"

#include "connectors/system/keeper.h"
#include "lab/base/digest.h"
#include "lab/machine/generate.h"

#include <botwright/fsm/formats.h>

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/// Paths of C files, all absolute so that none can pass for an option.
struct sources {
    char *paths[MAX_BOT_SOURCES];
    size_t count;
};

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);
    return length > strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static bool may_hold_c_scripts(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".scxml") == 0 || strcasecmp(dot, ".fsmbin") == 0);
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/// Why dlopen() failed, without the path.
static const char *load_failure(const char *path)
{
    const char *cause = dlerror();
    size_t length = strlen(path);
    return cause + (strncmp(cause, path, length) == 0 ? length + strspn(cause + length, ": ") : 0);
}

/// Loads a plug-in. `shown` is what the user called it.
static bot_status open_plugin(const char *path, const char *shown, struct loaded_bot *loaded,
                              bot_error *error)
{
    loaded->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!loaded->handle) {
        return bot_fail(error, BOT_ERROR_FORMAT, "cannot load bot %s: %s", shown,
                        load_failure(path));
    }
    const bot_plugin *plugin = dlsym(loaded->handle, "bot_exported");
    if (plugin && plugin->interface_version == BOT_INTERFACE_VERSION) {
        loaded->def = plugin->bot;
        loaded->digest = digest_add_plugin(DIGEST_START, path);
        return BOT_OK;
    }
    bot_status status =
        plugin ? bot_fail(error, BOT_ERROR_FORMAT,
                          "%s was built for interface version %u, and this is version %d; "
                          "compile it again",
                          shown, plugin->interface_version, BOT_INTERFACE_VERSION)
               : bot_fail(error, BOT_ERROR_FORMAT,
                          "%s exports no bot; add BOT_EXPORT(your_bot_def); to it", shown);
    loader_close(loaded);
    return status;
}

/// Notes what a bot that has been loaded was made of.
static bot_status note_files(const struct sources *files, struct loaded_bot *loaded,
                             bot_error *error)
{
    for (size_t i = 0; i < files->count; i++) {
        if (!(loaded->files[loaded->file_count++] = strdup(files->paths[i]))) {
            loader_close(loaded);
            return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
        }
    }
    return BOT_OK;
}

static bot_status open_built(char *path, const char *shown, struct loaded_bot *loaded,
                             bot_error *error)
{
    bot_status status = open_plugin(path, shown, loaded, error);
    return status ? status : note_files(&(struct sources){{path}, 1}, loaded, error);
}

static bool run_compiler(const char *home, const struct sources *sources, const char *output)
{
    // The shell is there to split $CC and $CFLAGS into words; paths reach it only as arguments.
    // The compiler's own temporary files go beside its output, and so go with that folder.
    static const char script[] = "home=$1; shift; TMPDIR=${2%/*}; export TMPDIR; exec ${CC:-cc} "
                                 "-std=gnu11 -O2 -g -Wall -shared "
                                 "-fPIC -fvisibility=hidden -ffp-contract=off -I\"$home/include\" "
                                 "$CFLAGS \"$@\" -lm >&2";
    const char *args[MAX_BOT_SOURCES + 8] = {"sh", "-c", script, "sh", home, "-o", output};
    memcpy(&args[7], sources->paths, sources->count * sizeof *args);
    pid_t pid;
    if (posix_spawn(&pid, "/bin/sh", NULL, NULL, (char *const *)args, environ) != 0) {
        return false;
    }
    int status = 1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

/// A temporary folder to compile in, and the files that it may come to hold.
struct workshop {
    struct keeper folder;
    char source[PATH_MAX];
    char plugin[PATH_MAX];
};

/// Close the workshop's folder whether or not this succeeds.
static bot_status workshop_open(struct workshop *workshop, bot_error *error)
{
    bot_status status = keeper_open(&workshop->folder, &(struct keeper_plan){"compile"}, error);
    join(workshop->source, workshop->folder.path, "chart.c");
    join(workshop->plugin, workshop->folder.path, "bot.so");
    return status;
}

static bot_status open_sources(const char *home, const struct sources *sources, const char *shown,
                               struct loaded_bot *loaded, bot_error *error)
{
    struct workshop workshop;
    bot_status status = workshop_open(&workshop, error);
    if (status == BOT_OK) {
        status = run_compiler(home, sources, workshop.plugin)
                     ? open_plugin(workshop.plugin, shown, loaded, error)
                     : bot_fail(error, BOT_ERROR_FORMAT, "bot %s does not compile", shown);
    }
    keeper_close(&workshop.folder);
    return status ? status : note_files(sources, loaded, error);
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

static bot_status open_folder(const char *home, const char *folder, const char *shown,
                              struct loaded_bot *loaded, bot_error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_source, alphasort);
    struct sources sources = {0};
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (sources.count < MAX_BOT_SOURCES && join(path, folder, entries[i]->d_name)) {
            sources.paths[sources.count] = strdup(path);
            sources.count += sources.paths[sources.count] != NULL;
        }
        free(entries[i]);
    }
    free(entries);
    bot_status status =
        count > 0 && sources.count == (size_t)count
            ? open_sources(home, &sources, shown, loaded, error)
            : bot_fail(error, BOT_ERROR_NOT_FOUND, "folder %s must hold from 1 to %d .c files",
                       shown, MAX_BOT_SOURCES);
    for (size_t i = 0; i < sources.count; i++) {
        free(sources.paths[i]);
    }
    return status;
}

/// A file that compiles but leaves symbols undefined is taken to be part of the bot in its folder.
static bot_status open_file(const char *home, char *path, const char *shown,
                            struct loaded_bot *loaded, bot_error *error)
{
    bot_error alone;
    bot_status status = open_sources(home, &(struct sources){{path}, 1}, shown, loaded, &alone);
    if (status == BOT_OK) {
        return status;
    }
    if (!strstr(alone.message, "undefined symbol")) {
        return bot_fail(error, status, "%s", alone.message);
    }
    *strrchr(path, '/') = '\0';
    status = open_folder(home, path, shown, loaded, NULL);
    return status
               ? bot_fail(error, status, "%s; nor does it load with the other files of its folder",
                          alone.message)
               : status;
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
                    "unknown bot \"%s\"; name an example (%s), a .c or .so file, or a folder, "
                    "such as . for this one",
                    bot, count > 0 ? known : "none is installed");
}

/// Leaves in `path` the bot's folder, or a file in it.
static bot_status open_any(const char *home, const char *bot, char path[PATH_MAX],
                           struct loaded_bot *loaded, bot_error *error)
{
    char examples[PATH_MAX];
    bool is_file = ends_with(bot, ".c") || ends_with(bot, ".so");
    bool is_name = join(examples, home, "bots") && !is_file && !strchr(bot, '/');
    if (is_name && snprintf(path, PATH_MAX, "%s/%s.so", examples, bot) < PATH_MAX &&
        access(path, F_OK) == 0) {
        snprintf(loaded->origin, sizeof loaded->origin, "%s", bot);
        return open_built(path, bot, loaded, error);
    }
    struct stat info;
    if (!realpath(bot, path) || stat(path, &info) != 0) {
        return is_name ? refuse_unknown(examples, bot, error)
                       : bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot open bot %s: %s", bot,
                                  strerror(errno));
    }
    snprintf(loaded->origin, sizeof loaded->origin, "%s", path);
    if (S_ISDIR(info.st_mode)) {
        return open_folder(home, path, bot, loaded, error);
    }
    if (!is_file || !S_ISREG(info.st_mode)) {
        return refuse_unknown(examples, bot, error);
    }
    return ends_with(bot, ".c") ? open_file(home, path, bot, loaded, error)
                                : open_built(path, bot, loaded, error);
}

/// The path of a file that a bot names, if it does. False if that is too long.
static bool resolve(char path[PATH_MAX], const char *folder, const char *file)
{
    return !file || join(path, *file == '/' ? "" : folder, file + (*file == '/'));
}

bot_status loader_open(const char *home, const char *bot, struct loaded_bot *loaded,
                       bot_error *error)
{
    *loaded = (struct loaded_bot){0};
    char folder[PATH_MAX];
    bot_status status = open_any(home, bot, folder, loaded, error);
    const bot_def *def = loaded->def;
    if (!def) {
        return status;
    }
    struct stat info;
    if (stat(folder, &info) != 0 || !S_ISDIR(info.st_mode)) {
        *strrchr(folder, '/') = '\0';
    }
    if (!resolve(loaded->machine_file, folder, def->machine_file) ||
        !resolve(loaded->unit_machine_file, folder, def->units ? def->units->machine_file : NULL)) {
        loader_close(loaded);
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the path of the machine file of %s is too long",
                        bot);
    }
    return BOT_OK;
}

void loader_close(struct loaded_bot *loaded)
{
    if (loaded->handle) {
        dlclose(loaded->handle);
    }
    for (size_t i = 0; i < loaded->file_count; i++) {
        free(loaded->files[i]);
    }
    *loaded = (struct loaded_bot){0};
}

static bot_status open_scripts(const char *home, struct workshop *workshop, void **handle,
                               bot_error *error)
{
    if (!run_compiler(home, &(struct sources){{workshop->source}, 1}, workshop->plugin)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "the chart's scripts do not compile");
    }
    *handle = dlopen(workshop->plugin, RTLD_NOW | RTLD_LOCAL);
    return *handle ? BOT_OK
                   : bot_fail(error, BOT_ERROR_FORMAT, "cannot load the chart's scripts: %s",
                              load_failure(workshop->plugin));
}

bot_status loader_compile_scripts(const char *home, const fsm_machine *machine,
                                  const fsm_language **language, void **handle, bot_error *error)
{
    *handle = NULL;
    struct workshop workshop;
    bot_status status = workshop_open(&workshop, error);
    if (status == BOT_OK) {
        status = generate_c_file(machine, "chart", workshop.source, error);
        status = status ? status : open_scripts(home, &workshop, handle, error);
    }
    keeper_close(&workshop.folder);
    *language = *handle ? dlsym(*handle, "chart_language") : NULL;
    return status;
}

fsm_bindings loader_complete_bindings(const char *home, const char *path, fsm_bindings bindings)
{
    fsm_machine *machine = NULL;
    if (!bindings.language && may_hold_c_scripts(path)) {
        fsm_machine_read(path, &(fsm_load_options){&(fsm_bindings){.partial = true}}, &machine,
                         NULL);
    }
    const char *name = machine ? fsm_machine_language(machine) : NULL;
    const fsm_language *language;
    void *handle;
    if (name && strcmp(name, "c") == 0 &&
        loader_compile_scripts(home, machine, &language, &handle, NULL) == BOT_OK) {
        bindings.language = language;
    }
    fsm_machine_release(machine);
    return bindings;
}
