#define _GNU_SOURCE // NOLINT: for memfd_create()
#include "lab/play/compiled_bot.h"

#include "base/hash.h"
#include "lab/common/blob.h"

#include <botwright/fsm/image.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Telling whether a plug-in has changed.

static bool holds(struct blob blob, uint64_t offset, uint64_t size)
{
    return offset <= blob.size && size <= blob.size - offset;
}

uint64_t hash_plugin(uint64_t digest, struct blob plugin)
{
    const char *bytes = plugin.bytes;
    ElfW(Ehdr) header = {0};
    ElfW(Shdr) section;
    if (holds(plugin, 0, sizeof header)) {
        memcpy(&header, bytes, sizeof header);
    }
    if (!header.e_shnum || !holds(plugin, header.e_shoff, header.e_shnum * sizeof section)) {
        return hash_bytes(digest, bytes, plugin.size);
    }
    // In a forged file, thousands of sections could each span all of it.
    for (size_t i = 0, hashed = 0; i < header.e_shnum && hashed < plugin.size; i++) {
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        // The notes hold a build id, which covers the debugging information too.
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOTE &&
            section.sh_type != SHT_NOBITS && holds(plugin, section.sh_offset, section.sh_size)) {
            digest = hash_bytes(digest, bytes + section.sh_offset, section.sh_size);
            hashed += section.sh_size;
        }
    }
    return digest;
}

struct blob *compiled_bot_part(struct compiled_bot *compiled, size_t number, const char **name)
{
    const struct {
        const char *name;
        struct blob *blob;
    } parts[COMPILED_BOT_PARTS] = {
        {"bot.so", &compiled->plugin},
        {"machine.fsmbin", &compiled->machines[OF_BOT].image},
        {"scripts.so", &compiled->machines[OF_BOT].scripts},
        {"unit_machine.fsmbin", &compiled->machines[OF_UNITS].image},
        {"unit_scripts.so", &compiled->machines[OF_UNITS].scripts},
        {"policy.py", &compiled->policy.source},
        {"policy.path", &compiled->policy.path},
        {"policy.digest", &compiled->policy.digest},
    };
    *name = parts[number].name;
    return parts[number].blob;
}

bot_status compiled_bot_take(struct compiled_bot *compiled, const char *home,
                             const struct loaded_bot *loaded, fsm_machine *const machines[OWNERS],
                             bot_error *error)
{
    bot_status status = compiled_bot_duplicate(
        &(struct compiled_bot){loaded->plugin, .policy = loaded->policy_text}, compiled, error);
    for (enum owner owner = 0; owner < OWNERS && !status; owner++) {
        if (!machines[owner]) {
            continue;
        }
        size_t size;
        const void *image = fsm_machine_image(machines[owner], &size);
        status = blob_copy(image, size, &compiled->machines[owner].image, error);
        if (!status && loader_must_compile(machines[owner], bindings_for(loaded->def, owner))) {
            status = loader_build_scripts(home, machines[owner], &compiled->machines[owner].scripts,
                                          error);
        }
    }
    return status;
}

void compiled_bot_free(struct compiled_bot *compiled)
{
    for (size_t i = 0; i < COMPILED_BOT_PARTS; i++) {
        free(compiled_bot_part(compiled, i, &(const char *){0})->bytes);
    }
    *compiled = (struct compiled_bot){0};
}

bot_status compiled_bot_duplicate(const struct compiled_bot *compiled,
                                  struct compiled_bot *duplicate, bot_error *error)
{
    bot_status status = BOT_OK;
    *duplicate = *compiled;
    for (size_t i = 0; i < COMPILED_BOT_PARTS; i++) {
        struct blob *part = compiled_bot_part(duplicate, i, &(const char *){0}), original = *part;
        *part = (struct blob){0};
        status = status || !original.bytes ? status
                                           : blob_copy(original.bytes, original.size, part, error);
    }
    return status;
}

uint64_t compiled_bot_digest(const struct compiled_bot *compiled)
{
    uint64_t digest = hash_plugin(HASH_START, compiled->plugin);
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        const struct compiled_machine *machine = &compiled->machines[owner];
        digest = hash_bytes(digest, machine->image.bytes, machine->image.size);
        digest = hash_plugin(digest, machine->scripts); // for the headers that they include
    }
    const struct policy_text *policy = &compiled->policy;
    digest = hash_bytes(digest, policy->source.bytes, policy->source.size);
    return hash_bytes(digest, policy->digest.bytes, policy->digest.size);
}

/// By the process's number, since to a debugger "self" is itself.
static void path_of(const struct plugin *plugin, char path[static PATH_MAX])
{
    char process[PATH_MAX] = "/proc/self";
    (void)!realpath("/proc/self", process);
    snprintf(path, PATH_MAX, "%.100s/fd/%d", process, plugin->file);
}

/// The dynamic linker loads a file only once, so each copy is a file of its own, in memory. It is
/// sealed, so that a confined bot has nothing to write to.
static bool plugin_lay_out(struct plugin *plugin, struct blob blob)
{
    if (!blob.bytes) {
        return true;
    }
    plugin->file = memfd_create("bot.so", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    plugin->has_file = plugin->file >= 0;
    return plugin->has_file && write(plugin->file, blob.bytes, blob.size) == (ssize_t)blob.size &&
           fcntl(plugin->file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) == 0;
}

static bot_status plugin_load(struct plugin *plugin, const char *name, bot_error *error)
{
    char path[PATH_MAX];
    path_of(plugin, path);
    return loader_dlopen(path, name, &plugin->handle, error);
}

static void plugin_close(struct plugin *plugin)
{
    if (!plugin->has_file) {
        return;
    }
    char path[PATH_MAX];
    path_of(plugin, path);
    if (plugin->handle) {
        dlclose(plugin->handle);
    }
    // Some can never be unloaded. The file then stays open, so that no other copy gets its name.
    if (!dlopen(path, RTLD_NOW | RTLD_NOLOAD)) {
        close(plugin->file);
    }
}

static bot_status load_machine(struct bot_copy *copy, const struct compiled_machine *machine,
                               enum owner owner, const char *name, bot_error *error)
{
    fsm_bindings bindings = *bindings_for(copy->def, owner);
    if (machine->scripts.bytes) {
        bot_status status = plugin_load(&copy->scripts[owner], name, error);
        if (status) {
            return status;
        }
        bindings.language = loader_language_in(copy->scripts[owner].handle);
    }
    return loader_load_image(machine->image, bindings, &copy->machines[owner], error);
}

bot_status bot_copy_lay_out(struct bot_copy *copy, const struct compiled_bot *compiled,
                            bot_error *error)
{
    *copy = (struct bot_copy){0};
    bool is_done = plugin_lay_out(&copy->code, compiled->plugin);
    for (enum owner owner = 0; owner < OWNERS && is_done; owner++) {
        is_done = plugin_lay_out(&copy->scripts[owner], compiled->machines[owner].scripts);
    }
    return is_done ? BOT_OK
                   : bot_fail(error, BOT_ERROR_SYSTEM, "cannot copy the bot: %s", strerror(errno));
}

bot_status bot_copy_load(struct bot_copy *copy, const struct compiled_bot *compiled,
                         const char *name, bot_error *error)
{
    bot_status status = plugin_load(&copy->code, name, error);
    status = status ? status : loader_find_bot(copy->code.handle, name, &copy->def, error);
    if (!status && compiled->policy.source.bytes) {
        status = policy_open(&compiled->policy, &copy->policy, error);
        status = status ? status : policy_extend(copy->policy, &copy->def, error);
    }
    for (enum owner owner = 0; owner < OWNERS && !status; owner++) {
        if (compiled->machines[owner].image.bytes) {
            status = load_machine(copy, &compiled->machines[owner], owner, name, error);
        }
    }
    return status;
}

void bot_copy_close(struct bot_copy *copy)
{
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        fsm_machine_release(copy->machines[owner]);
        plugin_close(&copy->scripts[owner]);
    }
    policy_close(copy->policy);
    plugin_close(&copy->code);
    *copy = (struct bot_copy){0};
}
