// The kernel for any processor: the compiler finds its own instructions for these vectors.
#include "base/compiler.h"

#ifdef HAS_VECTORS
#define WIDTH 16
#else
#define WIDTH 1
#endif

#include "fsm/crowd/vectors.h"

#include <string.h>

static inline bytes squeeze(const words quarter[PARTS])
{
#ifdef HAS_VECTORS
    typedef int32_t all_words __attribute__((vector_size(4 * WIDTH)));
    typedef int16_t all_halves __attribute__((vector_size(2 * WIDTH)));
    all_words all;
    memcpy(&all, quarter, sizeof all);
    return __builtin_convertvector(__builtin_convertvector(all, all_halves), bytes);
#else
    return (bytes)*quarter;
#endif
}

static inline uint64_t nonzero_bits(const bytes *vectors)
{
    bytes ones[GRAIN / WIDTH];
    uint64_t eights[GRAIN / 8], bits = 0;
    for (unsigned i = 0; i < GRAIN / WIDTH; i++) {
        ones[i] = WHERE(bytes, vectors[i] != 0) & 1;
    }
    memcpy(eights, ones, sizeof eights);
    UNROLLED(8)
    for (unsigned i = 0; i < GRAIN / 8; i++) {
        // The product has the low bits of the eight bytes side by side in its top byte.
        bits |= eights[i] * 0x0102040810204080U >> 56 << 8 * i;
    }
    return bits;
}

static inline void look_up_rows(struct decision_tables tables, const word *staged,
                                const uint8_t *states, uint8_t *next)
{
    for (size_t i = 0; i < BLOCK; i++) {
        const struct row *row = &tables.rows[states[i]];
        unsigned bits = 0;
        UNROLLED(8)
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
