#include "connectors/openarena/adaptive.h"

#include "connectors/openarena/bits.h"

#include <string.h>

#define MAX_NODES (2 * 256 + 1)

struct node {
    struct node *parent, *children[2];
    unsigned weight;
    size_t rank;
};

struct tree {
    struct node nodes[MAX_NODES];    ///< The first is the escape, which announces a new byte.
    struct node *ranking[MAX_NODES]; ///< Heaviest first, so the escape is always last.
    struct node *leaves[256];
    size_t count;
};

static bool side_of(const struct node *node)
{
    return node->parent->children[1] == node;
}

static void write_path(struct oa_writer *writer, const struct node *node)
{
    if (node->parent) {
        write_path(writer, node->parent);
        oa_write_bit(writer, side_of(node));
    }
}

static void set_rank(struct tree *tree, struct node *node, size_t rank)
{
    node->rank = rank;
    tree->ranking[rank] = node;
}

static void trade_ranks(struct tree *tree, struct node *a, struct node *b)
{
    size_t rank = a->rank;
    set_rank(tree, a, b->rank);
    set_rank(tree, b, rank);
}

static void attach(struct node *child, struct node *parent, bool side)
{
    child->parent = parent;
    if (parent) {
        parent->children[side] = child;
    }
}

static void trade_places(struct node *a, struct node *b)
{
    struct node *parent = a->parent;
    bool side = parent && side_of(a);
    attach(a, b->parent, b->parent && side_of(b));
    attach(b, parent, side);
}

/// Counts one more use of `node` and its ancestors, keeping the ranking in order of weight.
static void bump(struct tree *tree, struct node *node)
{
    if (!node) {
        return;
    }
    struct node *leader = node;
    while (leader->rank > 0 && tree->ranking[leader->rank - 1]->weight == node->weight) {
        leader = tree->ranking[leader->rank - 1];
    }
    if (leader != node && leader != node->parent) {
        trade_places(node, leader);
    }
    trade_ranks(tree, node, leader);
    node->weight++;
    bump(tree, node->parent);
    if (node->parent && node->parent->rank == node->rank + 1) {
        trade_ranks(tree, node, node->parent);
    }
}

/// Splits the escape's place between it and a leaf for `byte`.
static void add_leaf(struct tree *tree, uint8_t byte)
{
    struct node *escape = &tree->nodes[0];
    struct node *fork = &tree->nodes[tree->count++];
    struct node *leaf = &tree->nodes[tree->count++];
    fork->weight = leaf->weight = 1;
    attach(fork, escape->parent, escape->parent && side_of(escape));
    attach(escape, fork, false);
    attach(leaf, fork, true);
    set_rank(tree, fork, escape->rank);
    set_rank(tree, leaf, fork->rank + 1);
    set_rank(tree, escape, fork->rank + 2);
    tree->leaves[byte] = leaf;
    bump(tree, fork->parent);
}

static void write_byte(struct oa_writer *writer, struct tree *tree, uint8_t byte)
{
    if (tree->leaves[byte]) {
        write_path(writer, tree->leaves[byte]);
        bump(tree, tree->leaves[byte]);
        return;
    }
    write_path(writer, &tree->nodes[0]);
    for (int bit = 7; bit >= 0; bit--) {
        oa_write_bit(writer, byte >> bit & 1);
    }
    add_leaf(tree, byte);
}

size_t oa_compress(const char *text, uint8_t *bytes, size_t capacity)
{
    size_t length = strlen(text);
    if (capacity < 2) {
        return 0;
    }
    bytes[0] = (uint8_t)(length >> 8);
    bytes[1] = (uint8_t)length;

    struct oa_writer writer = {.bytes = bytes, .capacity = capacity, .bit = 16};
    struct tree tree = {.count = 1};
    for (size_t i = 0; i < length; i++) {
        write_byte(&writer, &tree, (uint8_t)text[i]);
    }
    return oa_writer_finish(&writer);
}
