// The kernel for x86 processors with AVX2. Nothing else in the library is compiled for them.
#include "fsm/crowd/crowd.h"

// On Windows, GCC does not align the stack for such vectors.
#if defined(HAS_VECTORS) && defined(__x86_64__) && !defined(_WIN32)

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi")
#endif

#define WIDTH 32

#include "fsm/crowd/vectors.h"

static inline bytes squeeze(const words quarter[4])
{
    // Packing works within each half of a vector, so the order has to be put right.
    __m256i packed =
        _mm256_packs_epi16(_mm256_packs_epi32((__m256i)quarter[0], (__m256i)quarter[1]),
                           _mm256_packs_epi32((__m256i)quarter[2], (__m256i)quarter[3]));
    return (bytes)_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

static inline uint64_t nonzero_bits(const bytes *vectors)
{
    uint64_t low = (uint32_t)_mm256_movemask_epi8((__m256i)(vectors[0] == 0));
    uint64_t high = (uint32_t)_mm256_movemask_epi8((__m256i)(vectors[1] == 0));
    return ~(high << 32 | low);
}

#define FOR_EACH_LANE(i) UNROLLED(8) for (size_t i = 0; (i) < 8; (i)++)

/// Turns up to eight staged values of eight agents into a vector for each agent.
static inline void transpose(const word *staged, size_t count, __m256 agents[8])
{
    __m256 in[8];
    __m256 pairs[8];
    __m256 fours[8];
    FOR_EACH_LANE(i) {
        in[i] = *(const reals *)(staged + (i < count ? i : 0) * STAGED_ROOM);
    }
    FOR_EACH_LANE(i) {
        pairs[i] =
            i % 2 ? _mm256_unpackhi_ps(in[i - 1], in[i]) : _mm256_unpacklo_ps(in[i], in[i + 1]);
    }
    FOR_EACH_LANE(i) {
        size_t first = i / 4 * 4 + i % 4 / 2;
        fours[i] = i % 2 ? _mm256_shuffle_ps(pairs[first], pairs[first + 2], 0xee)
                         : _mm256_shuffle_ps(pairs[first], pairs[first + 2], 0x44);
    }
    FOR_EACH_LANE(i) {
        agents[i] = i < 4 ? _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x20)
                          : _mm256_permute2f128_ps(fours[i - 4], fours[i], 0x31);
    }
}

static inline __attribute__((always_inline)) void
look_up_eight(const struct decision_tables *tables, bool has_more, const word *staged,
              const uint8_t *states, uint8_t *restrict next)
{
    __m256 first[8];
    __m256 more[8];
    transpose(staged, tables->staged_count, first);
    if (has_more) {
        transpose(staged + (size_t)8 * STAGED_ROOM, tables->staged_count - 8, more);
    }
    FOR_EACH_LANE(i) {
        size_t state = states[i];
        const struct row *row = &tables->rows[state];
        words places = *(const words *)row->place;
        __m256 found = _mm256_permutevar8x32_ps(first[i], (__m256i)places);
        if (has_more) {
            found = _mm256_blendv_ps(found, _mm256_permutevar8x32_ps(more[i], (__m256i)places),
                                     (__m256)(places > 7));
        }
        words within = (counts)found - *(const counts *)row->low <= *(const counts *)row->span;
        next[i] =
            tables->outcomes[state << ROW_WIDTH | (unsigned)_mm256_movemask_ps((__m256)within)];
    }
}

static inline void look_up_rows(struct decision_tables tables, const word *staged,
                                const uint8_t *states, uint8_t *next)
{
    for (size_t i = 0; tables.staged_count <= 8 && i < BLOCK; i += 8) {
        look_up_eight(&tables, false, staged + i, states + i, next + i);
    }
    for (size_t i = 0; tables.staged_count > 8 && i < BLOCK; i += 8) {
        look_up_eight(&tables, true, staged + i, states + i, next + i);
    }
}

#include "fsm/crowd/kernel.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

crowd_kernel *find_avx2_kernel(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? choose_block : NULL;
}

#else

crowd_kernel *find_avx2_kernel(void)
{
    return NULL;
}

#endif
