// Seeded random numbers: SplitMix64, for which any seed is a good one.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

struct rng {
    uint64_t state;
};

static inline uint64_t rng_u64(struct rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint32_t rng_u32(struct rng *rng)
{
    return (uint32_t)(rng_u64(rng) >> 32);
}

/// From 0 up to 1.
static inline float rng_fraction(struct rng *rng)
{
    return (float)(rng_u64(rng) >> 40) * 0x1p-24F;
}

/// From 0 to `count` - 1.
static inline int rng_below(struct rng *rng, int count)
{
    return (int)((uint64_t)rng_u32(rng) * (uint64_t)count >> 32);
}

/// A seed for another generator.
static inline uint64_t rng_seed(struct rng *rng)
{
    uint64_t high = rng_u32(rng);
    return high << 32 | rng_u32(rng);
}

static inline void rng_shuffle(struct rng *rng, unsigned *values, int count)
{
    for (int last = count - 1; last > 0; last--) {
        int other = rng_below(rng, last + 1);
        unsigned value = values[other];
        values[other] = values[last];
        values[last] = value;
    }
}

/// From -`reach` to `reach`.
static inline float rng_within(struct rng *rng, float reach)
{
    return ((float)(rng_u32(rng) >> 8) / (1 << 23) - 1) * reach;
}

#endif
