// The arena's random numbers: SplitMix64, for which any seed is a good one.
#ifndef ARENA_DICE_H
#define ARENA_DICE_H

#include <stdint.h>

struct dice {
    uint64_t state;
};

static inline uint32_t dice_roll(struct dice *dice)
{
    dice->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = dice->state;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

/// From 0 to `count` - 1.
static inline int dice_below(struct dice *dice, int count)
{
    return (int)((uint64_t)dice_roll(dice) * (uint64_t)count >> 32);
}

/// A seed for other dice.
static inline uint64_t dice_seed(struct dice *dice)
{
    uint64_t high = dice_roll(dice);
    return high << 32 | dice_roll(dice);
}

static inline void dice_shuffle(struct dice *dice, unsigned *values, int count)
{
    for (int last = count - 1; last > 0; last--) {
        int other = dice_below(dice, last + 1);
        unsigned value = values[other];
        values[other] = values[last];
        values[last] = value;
    }
}

/// From -`reach` to `reach`.
static inline float dice_within(struct dice *dice, float reach)
{
    return ((float)(dice_roll(dice) >> 8) / (1 << 23) - 1) * reach;
}

#endif
