// The arguments of a macro call or an include, and putting them in place of placeholders.
#ifndef FSM_FORMATS_GEM_ARGUMENTS_H
#define FSM_FORMATS_GEM_ARGUMENTS_H

#include "fsm/formats/gem/tokens.h"

/// Scans the arguments of the instruction at `place`, and its ). Then replaces `text` with one that
/// has them filled in, on the same lines. False if the reader is stopped.
bool gem_apply_arguments(struct gem_reader *reader, struct gem_scanner *scanner,
                         struct gem_place place, struct gem_text *text);

#endif
