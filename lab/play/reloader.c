#include "lab/play/reloader.h"

#include "base/array.h"
#include "lab/play/loader.h"

#include <botwright/fsm/formats.h>

#include <string.h>

/// All zeros for a file that is not there.
static struct stat look_at(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? info : (struct stat){0};
}

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static void add_file(struct reloader *reloader, const char *path, struct stat info)
{
    for (size_t i = 0; i < reloader->file_count; i++) {
        if (strcmp(reloader->files[i].path, path) == 0) {
            return;
        }
    }
    bool has_room = ARRAY_RESERVE(reloader->files, reloader->file_room, reloader->file_count + 1);
    char *copy = has_room ? strdup(path) : NULL;
    if (copy) {
        reloader->files[reloader->file_count++] = (struct watched_file){copy, info, info};
    }
}

void reloader_watch(struct reloader *reloader, const char *path)
{
    add_file(reloader, path, look_at(path));
}

void reloader_begin(struct reloader *reloader, const char *home, const char *path)
{
    *reloader = (struct reloader){home, path};
    reloader_watch(reloader, path);
}

void reloader_copy(struct reloader *copy, const struct reloader *reloader)
{
    *copy = (struct reloader){reloader->home, reloader->path};
    for (size_t i = 0; i < reloader->file_count; i++) {
        add_file(copy, reloader->files[i].path, reloader->files[i].read);
    }
}

void reloader_end(struct reloader *reloader)
{
    while (reloader->file_count) {
        free(reloader->files[--reloader->file_count].path);
    }
    free(reloader->files);
    reloader->files = NULL;
    reloader->file_room = 0;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void tell_fault(const fsm_fault *fault, void *user)
{
    struct reloader *reloader = user;
    const char *file = fault->place.file ? fault->place.file : reloader->path;
    narrator_tell_fault(reloader->narrator, fault, base_name(file));
    if (fault->is_warning || reloader->fault.status) {
        return;
    }
    if (strcmp(file, reloader->path) != 0) {
        bot_fail(&reloader->fault, BOT_ERROR_MACHINE, "%s:%u: %s", base_name(file),
                 fault->place.line, fault->text);
    } else if (fault->place.line) {
        bot_fail(&reloader->fault, BOT_ERROR_MACHINE, "line %u: %s", fault->place.line,
                 fault->text);
    } else {
        bot_fail(&reloader->fault, BOT_ERROR_MACHINE, "%s", fault->text);
    }
}

static void watch(const char *path, void *reloader)
{
    reloader_watch(reloader, path);
}

static void reload(struct reloader *reloader, bot_client *client)
{
    reloader_end(reloader);
    reloader_watch(reloader, reloader->path);
    fsm_bindings bindings =
        loader_complete_bindings(reloader->home, reloader->path, *reloader->bindings);
    fsm_load_options options = {
        .bindings = &bindings, .fault = tell_fault, .user = reloader, .includes = watch};
    fsm_machine *machine;
    fsm_error unread;
    bot_error refused;
    reloader->fault = (bot_error){0};
    const char *failure = fsm_machine_read(reloader->path, &options, &machine, &unread)
                              ? unread.message
                          : bot_client_reload(client, machine, &refused) ? refused.message
                                                                         : NULL;
    fsm_machine_release(machine);
    if (failure && !reloader->fault.status) {
        narrator_tell(reloader->narrator, LINE_ALARM, "%s", failure);
    }
    narrator_tell(reloader->narrator, failure ? LINE_ALARM : LINE_DECISION,
                  failure ? "%s is broken; the bot keeps its machine" : "reloaded %s",
                  base_name(reloader->path));
    if (reloader->on_reload) {
        reloader->on_reload(base_name(reloader->path),
                            failure && reloader->fault.status ? reloader->fault.message : failure,
                            reloader->user);
    }
}

void reloader_look(struct reloader *reloader, bot_client *client)
{
    bool is_at_rest = true;
    for (size_t i = 0; i < reloader->file_count; i++) {
        struct watched_file *file = &reloader->files[i];
        struct stat now = look_at(file->path);
        is_at_rest &= is_unchanged(&now, &file->seen);
        file->seen = now;
    }
    if (is_at_rest && reloader_is_waiting(reloader)) {
        reload(reloader, client);
    }
}

bool reloader_is_waiting(const struct reloader *reloader)
{
    bool has_changed = false;
    for (size_t i = 0; i < reloader->file_count; i++) {
        has_changed |= !is_unchanged(&reloader->files[i].seen, &reloader->files[i].read);
    }
    return has_changed;
}
