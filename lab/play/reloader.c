#include "lab/play/reloader.h"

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

void reloader_begin(struct reloader *reloader, const char *home, const char *path)
{
    *reloader = (struct reloader){home, path, .read = look_at(path), .seen = look_at(path)};
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void tell_fault(const fsm_fault *fault, void *user)
{
    struct reloader *reloader = user;
    narrator_tell_fault(reloader->narrator, fault, base_name(reloader->path));
    if (fault->is_warning || reloader->fault.status) {
        return;
    }
    if (fault->place.line) {
        bot_fail(&reloader->fault, BOT_ERROR_MACHINE, "line %u: %s", fault->place.line,
                 fault->text);
    } else {
        bot_fail(&reloader->fault, BOT_ERROR_MACHINE, "%s", fault->text);
    }
}

static void reload(struct reloader *reloader, bot_client *client)
{
    fsm_bindings bindings =
        loader_complete_bindings(reloader->home, reloader->path, *reloader->bindings);
    fsm_load_options options = {.bindings = &bindings, .fault = tell_fault, .user = reloader};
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
    struct stat now = look_at(reloader->path);
    if (is_unchanged(&now, &reloader->seen) && !is_unchanged(&now, &reloader->read)) {
        reloader->read = now;
        reload(reloader, client);
    }
    reloader->seen = now;
}

bool reloader_is_waiting(const struct reloader *reloader)
{
    return !is_unchanged(&reloader->seen, &reloader->read);
}
