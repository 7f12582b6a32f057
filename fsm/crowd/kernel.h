// Choosing the next states of one block of agents. kernel_portable.c and kernel_avx2.c each compile
// this, having defined:
//
//   WIDTH                    the bytes in a vector, for vectors.h
//   squeeze(words *)         PARTS vectors of words that are 0 or -1, as one of bytes
//   nonzero_bits(bytes *)    a bit for each of GRAIN bytes that is not zero
//   look_up_rows(...)        each agent's next state, from its row and the staged values
#include "fsm/crowd/crowd.h"

#include <string.h>

#define VECTORS (BLOCK / WIDTH)
#define FOR_EACH_VECTOR(i) UNROLLED(8) for (size_t i = 0; (i) < VECTORS; (i)++)

#define CACHED_AGENTS 32768
#define ALIGNED _Alignas(32)

struct block {
    const fsm_crowd *crowd;
    size_t first, count;
    ALIGNED union {
        float floats[BLOCK];
        uint8_t bools[BLOCK];
    } spare;
};

/// Columns are read a block at a time, which the processor does not see as a stream.
static inline void fetch_ahead(const void *at, size_t size_of_each)
{
    PREFETCH((const char *)at + 2 * size_of_each * BLOCK);
}

static NOT_INLINED const void *copy_column(struct block *block, const char *column, size_t size,
                                           float initial)
{
    size_t copied = column ? block->count * size : 0;
    if (column) {
        memcpy(&block->spare, column + block->first * size, copied);
    }
    memset((char *)&block->spare + copied, initial != 0, BLOCK * size - copied);
    for (size_t i = 0; !column && size == sizeof(float) && i < BLOCK; i++) {
        block->spare.floats[i] = initial;
    }
    return &block->spare;
}

/// The block's part of a column; or a copy, where that is missing or ends too soon.
static inline const void *read_column(struct block *block, uint32_t param, size_t size)
{
    const char *column = block->crowd->columns[param];
    return column && block->count == BLOCK
               ? column + block->first * size
               : copy_column(block, column, size,
                             block->crowd->machine->image.params[param].initial);
}

// By columns. A mask has 0xff for each agent of which something is true.

/// Keeps in the mask the agents for which `test`, which is about the vector `j` of `column`, gives
/// `wanted`.
#define NARROW_BY_WORDS(column, fetches, test)                      \
    FOR_EACH_VECTOR(i) {                                            \
        words quarter[PARTS];                                       \
        UNROLLED(4) for (size_t n = 0; n < PARTS; n++)              \
        {                                                           \
            size_t j = PARTS * i + n;                               \
            quarter[n] = WHERE(words, test);                        \
            if ((fetches) && n * WIDTH % 64 == 0) {                 \
                fetch_ahead(&(column)[j], sizeof(float));           \
            }                                                       \
        }                                                           \
        mask[i] &= squeeze(quarter) ^ (uint8_t)(wanted ? 0 : 0xff); \
    }

static NOT_INLINED void narrow_by_float(struct block *block, const struct guard *guard, bool wanted,
                                        bytes *restrict mask)
{
    const reals *values = read_column(block, guard->param, sizeof(float));
    float bound = guard->bound;
    bool is_inverted = guard->relations & RELATION_NONE;
    unsigned relations = is_inverted ? ALL_RELATIONS & ~guard->relations : guard->relations;
    wanted ^= is_inverted;
    if (relations == RELATION_BELOW) {
        NARROW_BY_WORDS(values, true, values[j] < bound)
    } else if (relations == RELATION_ABOVE) {
        NARROW_BY_WORDS(values, true, values[j] > bound)
    } else if (relations & RELATION_BELOW) {
        NARROW_BY_WORDS(values, true, values[j] <= bound)
    } else if (relations & RELATION_ABOVE) {
        NARROW_BY_WORDS(values, true, values[j] >= bound)
    } else {
        NARROW_BY_WORDS(values, true, values[j] == bound)
    }
}

static void narrow_by_bool(struct block *block, const struct guard *guard, bool wanted,
                           bytes *restrict mask)
{
    const bytes *values = read_column(block, guard->param, sizeof(bool));
    bool asks_true = guard->relations & RELATION_AT;
    uint8_t flip = asks_true == wanted ? 0xff : 0;
    FOR_EACH_VECTOR(i) {
        fetch_ahead(&values[i], sizeof(bool));
        mask[i] &= WHERE(bytes, values[i] == 0) ^ flip;
    }
}

static NOT_INLINED void narrow_by_age(const struct block *block, int32_t least, bool wanted,
                                      bytes *restrict mask)
{
    const counts *since = (const counts *)(block->crowd->since + block->first);
    uint32_t stamp = block->crowd->stamp;
    NARROW_BY_WORDS(since, false, (words)(stamp - since[j]) > least - 1)
}

static void narrow(struct block *block, const struct guard *guard, bool wanted, bytes *mask);

static NOT_INLINED void narrow_by_opposite(struct block *block, const struct guard *guard,
                                           bool wanted, bytes *mask)
{
    ALIGNED bytes others[VECTORS];
    memset(others, 0xff, sizeof others);
    narrow(block, guard, !wanted, others);
    FOR_EACH_VECTOR(i) {
        mask[i] &= (bytes)~others[i];
    }
}

/// Keeps in the mask the agents for which the guard gives `wanted`.
static void narrow(struct block *block, const struct guard *guard, bool wanted, bytes *mask)
{
    if (guard->op == GUARD_PARAM) {
        bool is_float = block->crowd->machine->image.params[guard->param].type == FSM_PARAM_FLOAT;
        if (is_float) {
            narrow_by_float(block, guard, wanted, mask);
        } else {
            narrow_by_bool(block, guard, wanted, mask);
        }
    } else if (guard->op == GUARD_IN_STATE) {
        narrow_by_age(block, (int32_t)guard->value, wanted, mask);
    } else if (guard->op == GUARD_NOT) {
        narrow(block, guard + 1, !wanted, mask);
    } else if (guard->op == (wanted ? GUARD_ALL : GUARD_ANY)) {
        FOR_EACH_OPERAND(operand, guard) {
            narrow(block, operand, wanted, mask);
        }
    } else {
        narrow_by_opposite(block, guard, wanted, mask);
    }
}

static void apply_rule(struct block *block, struct rule rule, bytes *restrict next)
{
    const bytes *states = (const bytes *)(block->crowd->states + block->first);
    ALIGNED bytes mask[VECTORS];
    if (!rule.more && !rule.spared) {
        FOR_EACH_VECTOR(i) {
            mask[i] = WHERE(bytes, states[i] == rule.first);
        }
    } else {
        FOR_EACH_VECTOR(i) {
            mask[i] = WHERE(bytes, (bytes)(states[i] - rule.first) <= rule.more) &
                      WHERE(bytes, (bytes)(states[i] - rule.spared) > rule.more_spared);
        }
    }
    if (rule.transition->guard) {
        narrow(block, rule.transition->guard, true, mask);
    }
    FOR_EACH_VECTOR(i) {
        next[i] = (bytes)((next[i] & ~mask[i]) | (mask[i] & rule.target));
    }
}

// By rows

static void stage(struct block *block, uint32_t param, words *restrict staged)
{
    if (param == STAGED_AGE) {
        const counts *since = (const counts *)(block->crowd->since + block->first);
        for (size_t i = 0; i < (size_t)PARTS * VECTORS; i++) {
            staged[i] = (words)(block->crowd->stamp - since[i]);
        }
    } else if (block->crowd->machine->image.params[param].type == FSM_PARAM_FLOAT) {
        const reals *values = read_column(block, param, sizeof(float));
        UNROLLED(8)
        for (size_t i = 0; i < (size_t)PARTS * VECTORS; i++) {
            fetch_ahead(&values[i], sizeof(float));
            staged[i] = ORDERED(BITS_OF(values[i]));
        }
    } else {
        const uint8_t *bools = read_column(block, param, sizeof(bool));
        for (size_t i = 0; i < BLOCK; i++) {
            ((word *)staged)[i] = bools[i] ? 0x3f800000 : 0; // 1.0F
        }
    }
}

static NOT_INLINED void look_up(struct block *block, uint8_t *restrict next)
{
    const struct decision_tables *tables = &block->crowd->tables;
    ALIGNED word staged[MAX_STAGED][STAGED_ROOM];
    for (uint32_t i = 0; i < tables->staged_count; i++) {
        stage(block, tables->staged[i], (words *)staged[i]);
    }
    look_up_rows(*tables, staged[0], block->crowd->states + block->first, next);
}

// Listing

/// Writes the places of the bytes that are not zero, and returns their number. Five at a time are
/// written whether they are there or not, since stopping after the last is what costs.
static inline size_t list_nonzero(const bytes *vectors, uint16_t places[BLOCK + 1])
{
    size_t count = 0;
    for (unsigned at = 0; at < BLOCK; at += GRAIN) {
        uint64_t bits = nonzero_bits(&vectors[at / WIDTH]);
        do {
            UNROLLED(5)
            for (int i = 0; i < 5; i++) {
                places[count] = (uint16_t)(at + lowest_bit(bits | UINT64_C(1) << 63));
                count += bits != 0;
                bits &= bits - 1;
            }
        } while (bits);
    }
    return count;
}

static size_t choose_block(const fsm_crowd *crowd, size_t first, size_t end, fsm_change *changes)
{
    struct block block;
    block.crowd = crowd;
    block.first = first;
    block.count = end - first;
    ALIGNED bytes next[VECTORS];
    FOR_EACH_VECTOR(i) {
        fetch_ahead(crowd->states + first + i * WIDTH, 1);
        next[i] = (bytes){0};
    }
    if (crowd->tables.rows) {
        look_up(&block, (uint8_t *)next);
    }
    for (uint32_t i = 0; !crowd->tables.rows && i < crowd->tables.rules.count; i++) {
        // A large crowd's ages are the least likely to be cached, so a few are sent for with each
        // rule.
        for (size_t at = (size_t)16 * i; crowd->size > CACHED_AGENTS && at < BLOCK;
             at += (size_t)16 * crowd->tables.rules.count) {
            fetch_ahead(crowd->since + first + BLOCK + at, sizeof *crowd->since);
        }
        apply_rule(&block, crowd->tables.rules.items[i], next);
    }
    const uint8_t *from = crowd->states + first;
    const uint8_t *to = (const uint8_t *)next;
    uint16_t places[BLOCK + 1];
    size_t count = list_nonzero(next, places);
    for (size_t n = 0; n < count; n++) {
        size_t i = places[n];
        changes[n] = (fsm_change){(uint32_t)(first + i), {from[i]}, {to[i]}};
    }
    return count;
}
