// Taking a block's values in order, each as the type that its key asks for.
#ifndef FSM_FORMATS_GEM_VALUES_H
#define FSM_FORMATS_GEM_VALUES_H

#include "fsm/formats/gem/tree.h"

/// After its first fault it tells of no more, and gives no more values.
struct gem_values {
    struct gem_reader *reader;
    const struct gem_node *block, *next;
    bool failed;
};

struct gem_values gem_values_of(struct gem_reader *reader, const struct gem_node *block);

/// A string or a word that can be a name, or NULL.
const struct gem_node *gem_next_name(struct gem_values *values);

/// `least` if it fails.
int32_t gem_next_integer(struct gem_values *values, int32_t least, int32_t most);

/// Asserts that none is left. Gives whether all went well.
bool gem_values_end(struct gem_values *values);

/// The one name that a block must hold, or NULL.
const struct gem_node *gem_only_name(struct gem_reader *reader, const struct gem_node *block);

/// Asserts that a block holds one name or more and nothing else. Gives how many, or 0.
size_t gem_count_names(struct gem_reader *reader, const struct gem_node *block);

/// The index of a block's key in a list that ends with NULL. Anything else is a fault, and gives
/// -1. `within` is "a state".
int gem_find_key(struct gem_reader *reader, const struct gem_node *node, const char *const *keys,
                 const char *within);

#endif
