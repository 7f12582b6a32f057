// The blocks of a text whose instructions have been carried out.
#ifndef FSM_FORMATS_GEM_TREE_H
#define FSM_FORMATS_GEM_TREE_H

#include "fsm/formats/gem/tokens.h"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `child`
#define FOR_EACH_CHILD(child, parent) \
    for (const struct gem_node *child = (parent)->first; (child); (child) = (child)->next)
// NOLINTEND(bugprone-macro-parentheses)

/// A block or a value.
struct gem_node {
    enum gem_kind kind;
    const char *text; ///< Of a block, its key: the word that it begins with, or "".
    struct gem_place place;
    struct gem_node *parent, *first, *last, *next;
};

/// A tree that is growing. A block may begin in one file or macro and end in another; where one
/// first does is kept, as the likely cause if the braces do not match in the end.
struct gem_tree {
    struct gem_reader *reader;
    struct gem_node *root, *open;
    int depth;
    struct gem_place early_end;
    const struct gem_node *left_open;
};

/// These give false if the reader is stopped.
bool gem_tree_begin(struct gem_tree *tree, struct gem_reader *reader, struct gem_place place);
bool gem_tree_add(struct gem_tree *tree, struct gem_token token);
bool gem_tree_finish(struct gem_tree *tree);

/// Says that no more tokens come from `origin`.
void gem_tree_leave(struct gem_tree *tree, const struct gem_origin *origin);

static inline bool gem_is_block(const struct gem_node *node, const char *key)
{
    return node->kind == GEM_BLOCK && gem_same(node->text, key);
}

// Taking a block's values in order, each as the type that its key asks for.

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
