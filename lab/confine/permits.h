// Which files are an entry's own, and so may be read by it and by its compiler.
//
// A folder owns all that is in it. A single file owns only its namesakes beside it, such as
// alice.h and alice.fsm for alice.c, since nobody can tell whose the rest are.
#ifndef LAB_CONFINE_PERMITS_H
#define LAB_CONFINE_PERMITS_H

#include "lab/play/bot_files.h"

#include <jansson.h>

/// Starts as zeros.
struct permits {
    char **paths;
    size_t count, room;
    char folder[PATH_MAX];
};

/// `bot` is an example's name or an absolute path. `secrets` is an array of paths, which need not
/// exist yet. They are left out even where they lie in the entry's folder, and so is a database's
/// journal. False when out of memory.
bool permits_add_entry(struct permits *permits, const char *home, const char *bot,
                       const json_t *secrets);

bool permits_add(struct permits *permits, const char *path);

void permits_free(struct permits *permits);

#endif
