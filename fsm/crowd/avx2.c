// The kernel for x86 processors with AVX2. Nothing else in the library is compiled for them.
#include "fsm/crowd/crowd.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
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

static inline unsigned test_row(const struct row *row, const word *values, uint32_t width)
{
    (void)width;
    const uint32_t *at = row->offset;
    counts found = {values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                    values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
    words within = found - *(const counts *)row->low <= *(const counts *)row->span;
    return (unsigned)_mm256_movemask_ps((__m256)within);
}

#include "fsm/crowd/kernel.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

crowd_kernel *find_avx2_kernel(void)
{
    return __builtin_cpu_supports("avx2") ? choose_block : NULL;
}

#else

crowd_kernel *find_avx2_kernel(void)
{
    return NULL;
}

#endif
