// The resource folders, of which each overlays those before it, and finding a path among them.
#ifndef FSM_FORMATS_GEM_ROOTS_H
#define FSM_FORMATS_GEM_ROOTS_H

#include "fsm/formats/gem/table.h"

#include <limits.h>

#define GEM_MAX_ROOTS 64

struct gem_root {
    const char *prefix; ///< As given, to be put before a path: "mod/", or "".
    const char *real;   ///< From /, with no link in it. It ends with a / too.
};

struct gem_roots {
    struct gem_reader *reader;
    struct gem_root items[GEM_MAX_ROOTS + 1];
    size_t count;
    struct gem_table listings; ///< Of the folders that have been searched ignoring case.
};

/// `folders` ends with NULL, or is NULL. False if the reader is stopped.
bool gem_roots_open(struct gem_roots *roots, struct gem_reader *reader, const char *const *folders);

/// Puts on top the root that a file, given by its path on disk, appears to belong to.
void gem_roots_add_around(struct gem_roots *roots, const char *path);

/// Turns a path on disk into one from the roots, if its folder lies in any.
bool gem_roots_relate(const struct gem_roots *roots, const char *path, char resource[PATH_MAX]);

/// Turns a path from the roots into one on disk, if any of them has it.
bool gem_roots_find(struct gem_roots *roots, const char *resource, char path[PATH_MAX]);

/// The innermost root that holds a path which realpath() gave, or NULL.
const struct gem_root *gem_roots_holder(const struct gem_roots *roots, const char *real);

#endif
