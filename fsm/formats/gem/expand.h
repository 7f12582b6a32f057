// Carrying out a text's instructions: include, define, macro calls, mod and arithmetic.
#ifndef FSM_FORMATS_GEM_EXPAND_H
#define FSM_FORMATS_GEM_EXPAND_H

#include "fsm/formats/gem/files.h"
#include "fsm/formats/gem/tree.h"

/// The root of a file's blocks, or NULL if the reader is stopped. Its macros are its own. `cause`
/// is where the file was named, if anywhere; `modes` ends with NULL, or is NULL.
const struct gem_node *gem_expand(struct gem_roots *roots, const struct gem_file *file,
                                  struct gem_place cause, const char *const *modes);

#endif
