// The kernel for any processor: the compiler finds its own instructions for these vectors.
#define WIDTH 16

#include "fsm/crowd/vectors.h"

#include <string.h>

static inline bytes squeeze(const words quarter[4])
{
    typedef int32_t all_words __attribute__((vector_size(4 * WIDTH)));
    typedef int16_t all_halves __attribute__((vector_size(2 * WIDTH)));
    all_words all;
    memcpy(&all, quarter, sizeof all);
    return __builtin_convertvector(__builtin_convertvector(all, all_halves), bytes);
}

static inline uint64_t nonzero_bits(const bytes *vectors)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < GRAIN / WIDTH; i++) {
        bytes ones = (bytes)(vectors[i] != 0) & 1;
        uint64_t halves[2];
        memcpy(halves, &ones, sizeof halves);
        // The product has the eight low bits of a half side by side in its top byte.
        bits |= (halves[0] * 0x0102040810204080U >> 56 | halves[1] * 0x0102040810204080U >> 56 << 8)
                << WIDTH * i;
    }
    return bits;
}

static inline void look_up_rows(struct decision_tables tables, const word *staged,
                                const uint8_t *states, uint8_t *next)
{
    for (size_t i = 0; i < BLOCK; i++) {
        const struct row *row = &tables.rows[states[i]];
        unsigned bits = 0;
#pragma GCC unroll 8
        for (unsigned n = ROW_WIDTH; n-- > 0;) {
            uint32_t value = n < tables.width ? staged[(size_t)row->place[n] * STAGED_ROOM + i] : 0;
            bits = n < tables.width ? 2 * bits + (value - row->low[n] <= row->span[n]) : 0;
        }
        next[i] = tables.outcomes[(unsigned)states[i] << ROW_WIDTH | bits];
    }
}

#include "fsm/crowd/kernel.h"

size_t choose_portably(const fsm_crowd *crowd, size_t first, size_t end, fsm_change *changes)
{
    return choose_block(crowd, first, end, changes);
}
