// Describing a Gem machine to the builder.
#ifndef FSM_FORMATS_GEM_TO_BUILDER_H
#define FSM_FORMATS_GEM_TO_BUILDER_H

#include "fsm/formats/gem/tree.h"

/// Describes to the builder the blocks from `first` on. `place` is that of the machine.
void gem_describe_machine(struct gem_reader *reader, const struct gem_node *first,
                          struct gem_place place);

#endif
