// Reading the first file, and those that it names. Each function gives NULL if it has stopped the
// reader.
#ifndef FSM_FORMATS_GEM_FILES_H
#define FSM_FORMATS_GEM_FILES_H

#include "fsm/formats/gem/roots.h"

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
