#include "lab/play/loader.h"

#include "bot/errors.h"
#include "connectors/plugin.h"
#include "lab/machine/generate.h"
#include "lab/play/compiler.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool may_hold_c_scripts(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".scxml") == 0 || strcasecmp(dot, ".fsmbin") == 0);
}

bot_status loader_dlopen(const char *path, const char *shown, void **handle, bot_error *error)
{
    *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *handle ? BOT_OK
                   : bot_fail(error, BOT_ERROR_FORMAT, "cannot load bot %s: %s", shown,
                              plugin_load_failure(path));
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

static bot_status open_sources(const char *home, const char *shown, struct loaded_bot *loaded,
                               bot_error *error)
{
    struct workshop workshop;
    bot_status status = workshop_open(&workshop, error);
    struct compiler_command command =
        compiler_command(home, loaded->files.paths, loaded->files.count, &workshop);
    if (status == BOT_OK) {
        status = compiler_run(&command)
                     ? open_plugin(workshop.plugin, shown, loaded, error)
                     : bot_fail(error, BOT_ERROR_FORMAT, "bot %s does not compile", shown);
    }
    subprocess_close(&workshop.folder);
    return status;
}

static bot_status open_files(const char *home, const char *shown, struct loaded_bot *loaded,
                             bot_error *error)
{
    if (!bot_files_are_sources(&loaded->files)) {
        return open_plugin(*loaded->files.paths, shown, loaded, error);
    }
    bot_error alone;
    bot_status status = open_sources(home, shown, loaded, &alone);
    if (!status || !bot_files_widen(&loaded->files, &alone)) {
        return status ? bot_fail(error, status, "%s", alone.message) : BOT_OK;
    }
    status = open_sources(home, shown, loaded, NULL);
    return status ? bot_fail(error, status, NOR_WITH_ITS_FOLDER, alone.message) : BOT_OK;
}

static bot_status open_policy(const char *home, struct loaded_bot *loaded, bot_error *error)
{
    struct bot_files *files = &loaded->files;
    bot_status status = policy_read(files->origin, &loaded->policy_text, &loaded->policy, error);
    if (status) {
        return status;
    }
    const char *path = loaded->policy_text.path.bytes, *base = loaded->policy->base;
    bot_error fault = {BOT_ERROR_FORMAT, "a policy builds on a bot in C, of fewer than 256 files"};
    bot_files_free(files);
    if (bot_files_find(home, base, files, &fault) || files->kind == BOT_IS_POLICY ||
        open_files(home, base, loaded, &fault) || !bot_files_add(files, path)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s: %s", path, fault.message);
    }
    snprintf(files->origin, sizeof files->origin, "%s", path);
    return policy_extend(loaded->policy, &loaded->def, error);
}

bot_status loader_find_machine_file(const bot_def *bot, enum owner owner, const char *folder,
                                    char path[static PATH_MAX], bot_error *error)
{
    const char *file = owner == OF_BOT ? bot->machine_file
                       : bot->units    ? bot->units->machine_file
                                       : NULL;
    *path = '\0';
    return !file || snprintf(path, PATH_MAX, "%s/%s", *file == '/' ? "" : folder,
                             file + (*file == '/')) < PATH_MAX
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "the path of the machine file of %s is too long", bot->name);
}

bot_status loader_open(const char *home, const char *bot, struct loaded_bot *loaded,
                       bot_error *error)
{
    *loaded = (struct loaded_bot){0};
    bot_status status = bot_files_find(home, bot, &loaded->files, error);
    status = status                                ? status
             : loaded->files.kind == BOT_IS_POLICY ? open_policy(home, loaded, error)
                                                   : open_files(home, bot, loaded, error);
    for (enum owner owner = 0; owner < OWNERS && loaded->def && !status; owner++) {
        status = loader_find_machine_file(loaded->def, owner, loaded->files.folder,
                                          loaded->machine_files[owner], error);
    }
    if (status) {
        loader_close(loaded);
    }
    return status;
}

void loader_close(struct loaded_bot *loaded)
{
    if (loaded->handle) {
        dlclose(loaded->handle);
    }
    policy_close(loaded->policy);
    policy_text_free(&loaded->policy_text);
    bot_files_free(&loaded->files);
    free(loaded->plugin.bytes);
    *loaded = (struct loaded_bot){0};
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
    struct compiler_command command =
        compiler_command(home, (char *[]){workshop->source}, 1, workshop);
    if (!status && !compiler_run(&command)) {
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
                          plugin_load_failure(workshop.plugin));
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

/// NULL unless the file may have scripts in C, for which the bindings have no language.
static fsm_machine *read_unbound(const char *path, const fsm_bindings *bindings)
{
    fsm_machine *machine = NULL;
    if (!bindings->language && may_hold_c_scripts(path)) {
        fsm_machine_read(path, &unbound, &machine, NULL);
    }
    return machine;
}

bot_status loader_read_machine(const char *path, const fsm_bindings *bindings,
                               fsm_machine **machine, bot_error *error)
{
    fsm_bindings allowed = *bindings;
    fsm_machine *trial = read_unbound(path, bindings);
    allowed.partial |= trial && loader_must_compile(trial, bindings);
    fsm_machine_release(trial);
    fsm_error fault;
    return fsm_machine_read(path, &(fsm_load_options){&allowed, .self_contained = true}, machine,
                            &fault)
               ? bot_fail(error, BOT_ERROR_FORMAT, "%s", fault.message)
               : BOT_OK;
}

fsm_bindings loader_complete_bindings(const char *home, const char *path, fsm_bindings bindings)
{
    return complete(home, read_unbound(path, &bindings), bindings);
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
