#include "lab/play/loader.h"

#include "base/array.h"
#include "bot/errors.h"
#include "lab/machine/generate.h"
#include "os/subprocess.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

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

bot_status loader_dlopen(const char *path, const char *shown, void **handle, bot_error *error)
{
    *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *handle ? BOT_OK
                   : bot_fail(error, BOT_ERROR_FORMAT, "cannot load bot %s: %s", shown,
                              load_failure(path));
}

bot_status loader_find_bot(void *handle, const char *shown, const bot_def **bot, bot_error *error)
{
    const bot_plugin *plugin = dlsym(handle, "bot_exported");
    if (!plugin) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s exports no bot; add BOT_EXPORT(your_bot_def); to it", shown);
    }
    if (plugin->interface_version != BOT_INTERFACE_VERSION) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s was built for interface version %u, and this is version %d; "
                        "compile it again",
                        shown, plugin->interface_version, BOT_INTERFACE_VERSION);
    }
    *bot = plugin->bot;
    return BOT_OK;
}

static bot_status open_plugin(const char *path, const char *shown, struct loaded_bot *loaded,
                              bot_error *error)
{
    bot_status status = blob_read(path, &loaded->plugin, error);
    status = status ? status : loader_dlopen(path, shown, &loaded->handle, error);
    status = status ? status : loader_find_bot(loaded->handle, shown, &loaded->def, error);
    if (status) {
        free(loaded->plugin.bytes);
        loaded->plugin = (struct blob){0};
    }
    if (status && loaded->handle) {
        dlclose(loaded->handle);
        loaded->handle = NULL;
    }
    return status;
}

/// Notes what a bot that has been loaded was made of.
static bot_status note_files(const struct sources *files, struct loaded_bot *loaded,
                             bot_error *error)
{
    for (size_t i = 0; i < files->count; i++) {
        if (!(loaded->files[loaded->file_count++] = strdup(files->paths[i]))) {
            loader_close(loaded);
            return out_of_memory(error);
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
    // The compiler's own temporary files go beside its output, and so go with that folder. With no
    // folder in __FILE__, the code is the same wherever the project lies.
    static const char script[] =
        "home=$1; shift; TMPDIR=${2%/*}; export TMPDIR; exec ${CC:-cc} -std=gnu11 -O2 -g -Wall "
        "-shared -fPIC -fvisibility=hidden -ffp-contract=off -I\"$home/include\" "
        "-fmacro-prefix-map=\"${3%/*}/=\" $CFLAGS \"$@\" -lm >&2";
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
    struct subprocess folder;
    char source[PATH_MAX];
    char plugin[PATH_MAX];
};

/// Close the workshop's folder whether or not this succeeds.
static bot_status workshop_open(struct workshop *workshop, bot_error *error)
{
    bot_status status =
        from_os(subprocess_open(&workshop->folder, &(struct subprocess_plan){"compile"}), error);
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
    subprocess_close(&workshop.folder);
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
    if (!resolve(loaded->machine_files[OF_BOT], folder, def->machine_file) ||
        !resolve(loaded->machine_files[OF_UNITS], folder,
                 def->units ? def->units->machine_file : NULL)) {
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
    free(loaded->plugin.bytes);
    *loaded = (struct loaded_bot){0};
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

void loader_prefer_own(const char *prefix, char bot[static PATH_MAX])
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

bool loader_has_example(const char *home, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/bots/%s.so", home, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

// A machine's C scripts

bool loader_must_compile(const fsm_machine *machine, const fsm_bindings *bindings)
{
    const char *language = fsm_machine_language(machine);
    return !bindings->language && language && strcmp(language, "c") == 0;
}

/// Leaves the plug-in in the workshop, whose folder is to be closed in any case.
static bot_status compile_scripts(const char *home, const fsm_machine *machine,
                                  struct workshop *workshop, bot_error *error)
{
    bot_status status = workshop_open(workshop, error);
    status = status ? status : generate_c_file(machine, "chart", workshop->source, error);
    if (!status &&
        !run_compiler(home, &(struct sources){{workshop->source}, 1}, workshop->plugin)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "the chart's scripts do not compile");
    }
    return status;
}

bot_status loader_build_scripts(const char *home, const fsm_machine *machine, struct blob *plugin,
                                bot_error *error)
{
    struct workshop workshop;
    bot_status status = compile_scripts(home, machine, &workshop, error);
    status = status ? status : blob_read(workshop.plugin, plugin, error);
    subprocess_close(&workshop.folder);
    return status;
}

const fsm_language *loader_language_in(void *handle)
{
    return dlsym(handle, "chart_language");
}

bot_status loader_compile_scripts(const char *home, const fsm_machine *machine,
                                  const fsm_language **language, void **handle, bot_error *error)
{
    struct workshop workshop;
    bot_status status = compile_scripts(home, machine, &workshop, error);
    *handle = status ? NULL : dlopen(workshop.plugin, RTLD_NOW | RTLD_LOCAL);
    if (!status && !*handle) {
        status = bot_fail(error, BOT_ERROR_FORMAT, "cannot load the chart's scripts: %s",
                          load_failure(workshop.plugin));
    }
    subprocess_close(&workshop.folder);
    *language = *handle ? loader_language_in(*handle) : NULL;
    return status;
}

static const fsm_load_options unbound = {&(const fsm_bindings){.partial = true}, .copy = true};

/// Takes over the machine, which may be NULL.
static fsm_bindings complete(const char *home, fsm_machine *machine, fsm_bindings bindings)
{
    if (home && machine && loader_must_compile(machine, &bindings)) {
        loader_compile_scripts(home, machine, &bindings.language, &(void *){0}, NULL);
    }
    fsm_machine_release(machine);
    return bindings;
}

fsm_bindings loader_complete_bindings(const char *home, const char *path, fsm_bindings bindings)
{
    fsm_machine *machine = NULL;
    if (!bindings.language && may_hold_c_scripts(path)) {
        fsm_machine_read(path, &unbound, &machine, NULL);
    }
    return complete(home, machine, bindings);
}

fsm_bindings loader_complete_for_image(const char *home, struct blob image, fsm_bindings bindings)
{
    fsm_machine *machine = NULL;
    fsm_machine_load(image.bytes, image.size, &unbound, &machine, NULL);
    return complete(home, machine, bindings);
}

bot_status loader_load_image(struct blob image, fsm_bindings bindings, fsm_machine **machine,
                             bot_error *error)
{
    bindings.language = bindings.language ? bindings.language : fsm_scxml_language();
    fsm_error fault;
    return fsm_machine_load(image.bytes, image.size, &(fsm_load_options){&bindings, .copy = true},
                            machine, &fault)
               ? bot_fail(error, BOT_ERROR_MACHINE, "%s", fault.message)
               : BOT_OK;
}
