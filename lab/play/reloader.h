// Keeping a running bot on the latest sound version of its machine file.
#ifndef LAB_PLAY_RELOADER_H
#define LAB_PLAY_RELOADER_H

#include "lab/play/narrator.h"

#include <sys/stat.h>

struct reloader {
    const char *home; ///< As for the loader.
    const char *path;
    const fsm_bindings *bindings;
    struct narrator *narrator; ///< Is told of reloads and of faults.
    struct stat read;          ///< The file as it was last read.
    struct stat seen;          ///< The file as it was at the last look.
    bot_error fault;           ///< The first error of the latest reload.
    /// May be set. Is told how each reload went: `fault` is NULL if it went well.
    void (*on_reload)(const char *file, const char *fault, void *user);
    void *user;
};

/// Call it just before the file is first read, and then set `bindings` and `narrator`.
void reloader_begin(struct reloader *reloader, const char *home, const char *path);

/// Looks at the file, between ticks. Once it has changed and then stayed as it is from one look to
/// the next, so that an editor is done saving it, the bot gets its machine unless that is broken.
void reloader_look(struct reloader *reloader, bot_client *client);

/// Whether the last look has found a change that the next may take.
bool reloader_is_waiting(const struct reloader *reloader);

#endif
