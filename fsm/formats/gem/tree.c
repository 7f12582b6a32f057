// Building the tree of blocks from tokens, and taking typed values from a block.
#include "fsm/formats/gem/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// Taking a block's values in order, each as the type that its key asks for.

struct gem_values gem_values_of(struct gem_reader *reader, const struct gem_node *block)
{
    return (struct gem_values){reader, block, block->first};
}

static const char *spell(const struct gem_node *node, char *text, size_t size)
{
    snprintf(text, size,
             node->kind == GEM_BLOCK         ? "the block {%.80s}"
             : node->kind == GEM_STRING      ? "\"%.80s\""
             : node->kind == GEM_DECIMAL     ? "the decimal %.80s"
             : node->kind == GEM_PLACEHOLDER ? "%.80s, which no argument fills"
                                             : "%.80s",
             node->text);
    return text;
}

static void refuse(struct gem_values *values, const char *expected)
{
    const struct gem_node *node = values->next;
    char text[128];
    if (!values->failed) {
        gem_fault(values->reader, (node ? node : values->block)->place, FSM_ERROR_TYPE,
                  "{%s} takes %s%s%s", values->block->text, expected, node ? ", not " : "",
                  node ? spell(node, text, sizeof text) : "");
    }
    values->failed = true;
    values->next = NULL;
}

static bool is_name(const char *text)
{
    size_t size = 0;
    while ((unsigned char)text[size] >= ' ' && text[size] != '\x7F') {
        size++;
    }
    return !text[size] && size > 0 && size <= FSM_MAX_NAME;
}

const struct gem_node *gem_next_name(struct gem_values *values)
{
    const struct gem_node *node = values->next;
    if (!node || (node->kind != GEM_STRING && node->kind != GEM_WORD)) {
        refuse(values, "a name");
        return NULL;
    }
    if (!is_name(node->text)) {
        refuse(values, "a name of 1 to 255 bytes with no control character");
        return NULL;
    }
    values->next = node->next;
    return node;
}

int32_t gem_next_integer(struct gem_values *values, int32_t least, int32_t most)
{
    const struct gem_node *node = values->next;
    if (node && node->kind == GEM_INTEGER) {
        long long number = strtoll(node->text, NULL, strpbrk(node->text, "xX") ? 16 : 10);
        if (number >= least && number <= most) {
            values->next = node->next;
            return (int32_t)number;
        }
    }
    char expected[64] = "an integer";
    if (least > INT32_MIN || (node && node->kind == GEM_INTEGER)) {
        snprintf(expected, sizeof expected, "an integer from %d to %d", least, most);
    }
    refuse(values, expected);
    return least;
}

bool gem_values_end(struct gem_values *values)
{
    if (values->next) {
        refuse(values, "a } here");
    }
    return !values->failed;
}

const struct gem_node *gem_only_name(struct gem_reader *reader, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(reader, block);
    const struct gem_node *name = gem_next_name(&values);
    return gem_values_end(&values) ? name : NULL;
}

size_t gem_count_names(struct gem_reader *reader, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(reader, block);
    size_t count = 0;
    do {
        gem_next_name(&values);
        count++;
    } while (values.next);
    return values.failed ? 0 : count;
}

int gem_find_key(struct gem_reader *reader, const struct gem_node *node, const char *const *keys,
                 const char *within)
{
    char list[128] = "";
    int count = 0;
    for (; keys[count]; count++) {
        if (gem_is_block(node, keys[count])) {
            return count;
        }
    }
    if (node->kind != GEM_BLOCK || !*node->text) {
        gem_fault(reader, node->place, FSM_ERROR_SOURCE, "expected {key ...} in %s, not %s", within,
                  node->kind == GEM_BLOCK ? "a block with no key" : spell(node, list, sizeof list));
        return -1;
    }
    const char *meant = fsm_suggest(node->text, keys, (size_t)count);
    for (int i = 0; i < count; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", keys[i]);
    }
    gem_fault(reader, node->place, FSM_ERROR_UNKNOWN,
              meant ? "unknown key \"%.80s\" in %s; did you mean \"%s\"?"
                    : "unknown key \"%.80s\" in %s, which takes %s",
              node->text, within, meant ? meant : list);
    return -1;
}
