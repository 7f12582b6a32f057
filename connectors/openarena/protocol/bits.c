// Reading and writing bit streams, and the protocol's two Huffman codes.
#include "connectors/openarena/protocol/bits.h"

#include <string.h>

// The code of each byte. Its lowest bit is the first on the wire.
static const struct code {
    uint16_t bits;
    uint8_t length;
} codes[256] = {
    {0x002, 2},  {0x01b, 5},  {0x048, 7},  {0x06c, 7},  {0x0a1, 8},  {0x011, 8},  {0x010, 7},
    {0x03f, 6},  {0x015, 5},  {0x034, 7},  {0x069, 7},  {0x00b, 7},  {0x013, 7},  {0x02d, 6},
    {0x039, 8},  {0x0ac, 9},  {0x025, 7},  {0x058, 9},  {0x1f0, 9},  {0x1f8, 9},  {0x1dd, 10},
    {0x3f3, 10}, {0x22b, 10}, {0x323, 10}, {0x0f4, 9},  {0x18d, 10}, {0x0ab, 10}, {0x363, 10},
    {0x1eb, 10}, {0x043, 8},  {0x04f, 9},  {0x0d4, 8},  {0x037, 6},  {0x0d3, 10}, {0x044, 9},
    {0x2cd, 10}, {0x3c5, 10}, {0x3f9, 10}, {0x30d, 10}, {0x3cd, 10}, {0x094, 9},  {0x1ac, 10},
    {0x033, 10}, {0x014, 10}, {0x271, 10}, {0x2f0, 10}, {0x1f4, 9},  {0x078, 8},  {0x027, 7},
    {0x0c3, 8},  {0x0ef, 8},  {0x197, 9},  {0x053, 8},  {0x0b1, 8},  {0x00d, 9},  {0x161, 9},
    {0x007, 9},  {0x0f1, 9},  {0x199, 9},  {0x191, 10}, {0x123, 10}, {0x0bc, 9},  {0x144, 9},
    {0x1f3, 10}, {0x0cf, 8},  {0x050, 7},  {0x07c, 7},  {0x004, 7},  {0x021, 8},  {0x051, 8},
    {0x080, 9},  {0x070, 9},  {0x13d, 9},  {0x063, 10}, {0x2d7, 10}, {0x371, 10}, {0x19d, 9},
    {0x2ab, 10}, {0x1c7, 10}, {0x333, 10}, {0x12c, 9},  {0x09d, 10}, {0x16b, 10}, {0x36b, 10},
    {0x1d3, 10}, {0x171, 10}, {0x1e3, 10}, {0x233, 10}, {0x0d7, 10}, {0x2cb, 10}, {0x170, 9},
    {0x0a8, 9},  {0x0c7, 9},  {0x105, 9},  {0x0eb, 9},  {0x0d8, 8},  {0x0f3, 9},  {0x03c, 8},
    {0x1ab, 9},  {0x18f, 9},  {0x097, 9},  {0x030, 7},  {0x041, 8},  {0x14f, 9},  {0x01c, 6},
    {0x028, 8},  {0x0bd, 9},  {0x0c4, 9},  {0x098, 8},  {0x08f, 9},  {0x00c, 8},  {0x0b3, 8},
    {0x085, 8},  {0x08c, 8},  {0x047, 8},  {0x079, 8},  {0x059, 7},  {0x040, 7},  {0x017, 8},
    {0x019, 8},  {0x04b, 8},  {0x0e1, 8},  {0x0a3, 8},  {0x073, 8},  {0x06f, 8},  {0x068, 7},
    {0x008, 7},  {0x065, 7},  {0x01f, 6},  {0x029, 7},  {0x04c, 7},  {0x07d, 7},  {0x00f, 8},
    {0x083, 8},  {0x001, 8},  {0x087, 8},  {0x067, 8},  {0x0e7, 8},  {0x057, 8},  {0x074, 8},
    {0x1cb, 9},  {0x1c4, 9},  {0x081, 9},  {0x04d, 9},  {0x131, 9},  {0x163, 10}, {0x180, 9},
    {0x3d7, 10}, {0x02b, 10}, {0x145, 10}, {0x06b, 10}, {0x03d, 10}, {0x32b, 10}, {0x0f9, 10},
    {0x0e3, 10}, {0x245, 10}, {0x12b, 10}, {0x031, 10}, {0x3eb, 10}, {0x1b9, 10}, {0x114, 9},
    {0x1f9, 10}, {0x133, 10}, {0x02c, 10}, {0x2dd, 10}, {0x1c1, 10}, {0x31d, 10}, {0x1d1, 10},
    {0x138, 9},  {0x061, 10}, {0x2e3, 10}, {0x345, 10}, {0x26b, 10}, {0x0cd, 10}, {0x0cb, 10},
    {0x14d, 10}, {0x038, 9},  {0x3c1, 10}, {0x23d, 10}, {0x3bc, 10}, {0x0c5, 10}, {0x3ac, 10},
    {0x3e3, 10}, {0x299, 10}, {0x3d3, 10}, {0x214, 10}, {0x203, 10}, {0x1bc, 10}, {0x29d, 10},
    {0x381, 10}, {0x263, 10}, {0x08d, 10}, {0x054, 8},  {0x103, 9},  {0x05d, 8},  {0x020, 6},
    {0x009, 7},  {0x3c7, 10}, {0x307, 10}, {0x0b8, 8},  {0x1f1, 9},  {0x22c, 10}, {0x045, 10},
    {0x003, 10}, {0x11d, 10}, {0x1c5, 10}, {0x34d, 10}, {0x01d, 10}, {0x000, 9},  {0x3b9, 10},
    {0x0dd, 10}, {0x181, 10}, {0x10d, 10}, {0x0b9, 10}, {0x1cd, 10}, {0x394, 10}, {0x1bd, 10},
    {0x194, 10}, {0x38d, 10}, {0x158, 10}, {0x3bd, 10}, {0x0c1, 10}, {0x3dd, 10}, {0x0f8, 10},
    {0x0d1, 9},  {0x091, 9},  {0x099, 10}, {0x2f8, 10}, {0x023, 10}, {0x071, 10}, {0x2d3, 10},
    {0x391, 10}, {0x049, 7},  {0x231, 10}, {0x107, 10}, {0x261, 10}, {0x223, 10}, {0x018, 8},
    {0x205, 10}, {0x2c1, 10}, {0x1d7, 10}, {0x0f0, 10}, {0x2c5, 10}, {0x300, 10}, {0x3d1, 10},
    {0x3a8, 10}, {0x21d, 10}, {0x500, 11}, {0x005, 10}, {0x358, 10}, {0x2f9, 10}, {0x1a8, 10},
    {0x2b9, 10}, {0x28d, 10}, {0x02f, 7},  {0x024, 6},
};

void oa_decoder_init(struct oa_decoder *decoder)
{
    *decoder = (struct oa_decoder){0};
    for (unsigned byte = 0; byte < 256; byte++) {
        struct code code = codes[byte];
        for (unsigned run = code.bits; run < 1U << OA_LONGEST_CODE; run += 1U << code.length) {
            decoder->runs[run].byte = (uint8_t)byte;
            decoder->runs[run].length = code.length;
        }
    }
}

void oa_reader_fail(struct oa_reader *reader, const char *fault)
{
    if (!reader->fault) {
        reader->fault = fault;
    }
}

/// The next `count` bits, at most 16, with zeros for those past the end.
static uint32_t peek(const struct oa_reader *reader, unsigned count)
{
    uint32_t window = 0;
    size_t first = reader->bit / 8;
    for (size_t i = 0; i < 3 && first + i < reader->size; i++) {
        window |= (uint32_t)reader->bytes[first + i] << 8 * i;
    }
    return window >> reader->bit % 8 & ((1U << count) - 1);
}

uint32_t oa_read(struct oa_reader *reader, unsigned width)
{
    unsigned done = width % 8;
    uint32_t value = peek(reader, done);
    reader->bit += done;
    for (; done < width; done += 8) {
        uint32_t run = peek(reader, OA_LONGEST_CODE);
        if (reader->decoder->runs[run].length == 0) {
            oa_reader_fail(reader, "a code that stands for no byte");
        }
        value |= (uint32_t)reader->decoder->runs[run].byte << done;
        reader->bit += reader->decoder->runs[run].length;
    }
    if (reader->bit > 8 * reader->size) {
        oa_reader_fail(reader, "it ends too soon");
    }
    return reader->fault ? 0 : value;
}

int32_t oa_read_signed(struct oa_reader *reader, unsigned width)
{
    uint32_t sign = 1U << (width - 1);
    return (int32_t)((oa_read(reader, width) ^ sign) - sign);
}

void oa_read_string(struct oa_reader *reader, char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)oa_read(reader, 8);
        if (!text[i]) {
            return;
        }
    }
    text[0] = '\0';
    oa_reader_fail(reader, "a string is too long");
}

static void oa_write_bit(struct oa_writer *writer, bool bit)
{
    size_t index = writer->bit / 8;
    unsigned shift = writer->bit++ % 8;
    if (index < writer->capacity) {
        writer->bytes[index] = (uint8_t)((shift ? writer->bytes[index] : 0) | bit << shift);
    }
}

static void write_raw(struct oa_writer *writer, uint32_t bits, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        oa_write_bit(writer, bits >> i & 1);
    }
}

void oa_write(struct oa_writer *writer, uint32_t value, unsigned width)
{
    write_raw(writer, value, width % 8);
    for (unsigned done = width % 8; done < width; done += 8) {
        struct code code = codes[value >> done & 0xff];
        write_raw(writer, code.bits, code.length);
    }
}

void oa_write_string(struct oa_writer *writer, const char *text)
{
    do {
        oa_write(writer, (uint8_t)*text, 8);
    } while (*text++);
}

size_t oa_writer_finish(struct oa_writer *writer)
{
    // A stream that ends on a byte's edge gets a whole byte of padding.
    write_raw(writer, 0, 8 - writer->bit % 8);
    return writer->bit / 8 <= writer->capacity ? writer->bit / 8 : 0;
}

// The adaptive Huffman code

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
