// Keeping a running bot on the latest sound version of its machine file and its sub-machines.
#ifndef LAB_PLAY_RELOADER_H
#define LAB_PLAY_RELOADER_H

#include "lab/play/narrator.h"

#include <sys/stat.h>

struct watched_file {
    char *path;
    struct stat read; ///< As it was last read.
    struct stat seen; ///< As it was at the last look.
};

struct reloader {
    const char *home; ///< As for the loader.
    const char *path;
    const fsm_bindings *bindings;
    struct narrator *narrator;  ///< Is told of reloads and of faults.
    struct watched_file *files; ///< Those that the latest reading asked for.
    size_t file_count, file_room;
    bot_error fault; ///< The first error of the latest reload.
    /// May be set. Is told how each reload went: `fault` is NULL if it went well.
    void (*on_reload)(const char *file, const char *fault, void *user);
    void *user;
};

/// Call it just before the file is first read, and then set `bindings` and `narrator`.
void reloader_begin(struct reloader *reloader, const char *home, const char *path);

/// Call it just before a further file is read.
void reloader_watch(struct reloader *reloader, const char *path);

/// For another bot with the same machine.
void reloader_copy(struct reloader *copy, const struct reloader *reloader);

/// It may be all zeros.
void reloader_end(struct reloader *reloader);

/// Looks at the files, between ticks. Once one has changed and then all have stayed as they are
/// from one look to the next, so that an editor is done saving, the bot gets its machine unless
/// that is broken.
void reloader_look(struct reloader *reloader, bot_client *client);

/// Whether the last look has found a change that the next may take.
bool reloader_is_waiting(const struct reloader *reloader);

#endif
