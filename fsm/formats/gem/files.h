// Finding and reading Gem files among the resource folders.
#ifndef FSM_FORMATS_GEM_FILES_H
#define FSM_FORMATS_GEM_FILES_H

#include "fsm/formats/gem/context.h"

#include <limits.h>

// The resource folders, of which each overlays those before it, and finding a path among them.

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

// Reading the first file, and those that it names. Each function gives NULL if it has stopped the
// reader.

/// `path` is on disk, or else from the roots; a later root's file is read in its place. A file
/// outside all the roots brings its own.
const struct gem_file *gem_file_first(struct gem_roots *roots, const char *path);

/// The same for a text that is at hand, which must last as long as the reader.
const struct gem_file *gem_file_given(struct gem_roots *roots, const char *path,
                                      struct gem_text text);

/// The file that is named at `place`, unless that is already within it.
const struct gem_file *gem_file_named(struct gem_roots *roots, struct gem_place place,
                                      const char *written);

#endif
