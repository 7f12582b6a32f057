#include "fsm/formats/gem/tree.h"

bool gem_tree_begin(struct gem_tree *tree, struct gem_reader *reader, struct gem_place place)
{
    struct gem_node *root = gem_take(reader, sizeof *root);
    if (root) {
        *root = (struct gem_node){GEM_BLOCK, "", place};
    }
    *tree = (struct gem_tree){reader, root, root};
    return root;
}

static bool end_block(struct gem_tree *tree, struct gem_place place)
{
    if (tree->open == tree->root) {
        return gem_stop(tree->reader, tree->early_end.origin ? tree->early_end : place,
                        FSM_ERROR_SOURCE, "unmatched }; is a { missing before it?");
    }
    if (tree->open->place.origin != place.origin && !tree->early_end.origin && !tree->left_open) {
        tree->early_end = place;
    }
    tree->open = tree->open->parent;
    tree->depth--;
    return true;
}

static bool add_node(struct gem_tree *tree, struct gem_token token, const char *text)
{
    if (++tree->reader->nodes > GEM_MAX_NODES) {
        return gem_stop(tree->reader, token.place, FSM_ERROR_LIMIT,
                        "the text expands to more than %d blocks and values", GEM_MAX_NODES);
    }
    struct gem_node *parent = tree->open;
    struct gem_node *node = gem_take(tree->reader, sizeof *node);
    if (!node) {
        return false;
    }
    *node = (struct gem_node){token.kind, text, token.place, parent};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return true;
}

static bool begin_block(struct gem_tree *tree, struct gem_token token)
{
    if (++tree->depth > GEM_MAX_NESTING) {
        return gem_stop(tree->reader, token.place, FSM_ERROR_LIMIT,
                        "blocks are nested more than %d deep", GEM_MAX_NESTING);
    }
    if (!add_node(tree, token, "")) {
        return false;
    }
    tree->open = tree->open->last;
    return true;
}

bool gem_tree_add(struct gem_tree *tree, struct gem_token token)
{
    if (token.kind == GEM_BLOCK) {
        return begin_block(tree, token);
    }
    if (token.kind == GEM_BLOCK_END) {
        return end_block(tree, token.place);
    }
    const char *text = gem_token_value(tree->reader, token);
    struct gem_node *block = tree->open;
    if (text && token.kind == GEM_WORD && block->parent && !block->first && !*block->text) {
        block->text = text;
        return true;
    }
    return text && add_node(tree, token, text);
}

void gem_tree_leave(struct gem_tree *tree, const struct gem_origin *origin)
{
    if (tree->open != tree->root && tree->open->place.origin == origin && !tree->left_open) {
        tree->left_open = tree->open;
    }
}

/// A block that lacks its } takes that of its parent, and swallows its own siblings. One with its
/// like inside it is therefore a better suspect than the parent that is left open.
static const struct gem_node *find_swallower(const struct gem_node *unclosed)
{
    for (const struct gem_node *block = unclosed; block; block = block->last) {
        FOR_EACH_CHILD(child, block) {
            if (*block->text && gem_is_block(child, block->text)) {
                return block;
            }
        }
    }
    return unclosed;
}

bool gem_tree_finish(struct gem_tree *tree)
{
    if (tree->open == tree->root) {
        return true;
    }
    const struct gem_node *block = find_swallower(tree->left_open ? tree->left_open : tree->open);
    return gem_stop(tree->reader, block->place, FSM_ERROR_SOURCE,
                    "the block {%.80s is never closed; a } is missing", block->text);
}
