// What the comparisons mean. Executors, sieves and crowds all go by this.
#ifndef FSM_MACHINE_COMPARISON_H
#define FSM_MACHINE_COMPARISON_H

#include <botwright/fsm/builder.h>

/// How a value lies to a bound, as bits. A comparison is the set of those for which it holds.
enum relation {
    RELATION_BELOW = 1 << 0,
    RELATION_AT = 1 << 1,
    RELATION_ABOVE = 1 << 2,
    RELATION_NONE = 1 << 3, ///< One of the two is NaN.
    ALL_RELATIONS = (1 << 4) - 1,
};

static inline unsigned relations_of(fsm_comparison comparison)
{
    static const uint8_t sets[] = {
        [FSM_IS_SET] = RELATION_AT | RELATION_ABOVE, // to 1
        [FSM_LESS] = RELATION_BELOW,
        [FSM_LESS_OR_EQUAL] = RELATION_BELOW | RELATION_AT,
        [FSM_GREATER] = RELATION_ABOVE,
        [FSM_GREATER_OR_EQUAL] = RELATION_AT | RELATION_ABOVE,
        [FSM_EQUAL] = RELATION_AT,
        [FSM_NOT_EQUAL] = ALL_RELATIONS & ~RELATION_AT,
    };
    return sets[comparison];
}

/// With no branch, since the answer is hard to foresee.
static inline bool is_related_so(float value, unsigned relations, float bound)
{
    unsigned place = 3 - 2 * (unsigned)(value <= bound) - (unsigned)(value >= bound);
    static const uint8_t by_place[] = {RELATION_AT, RELATION_BELOW, RELATION_ABOVE, RELATION_NONE};
    return relations & by_place[place];
}

#endif
