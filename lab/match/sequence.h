// The sequential test over a store's pairs, taken in their order and not as they happened to end.
#ifndef LAB_MATCH_SEQUENCE_H
#define LAB_MATCH_SEQUENCE_H

#include "lab/match/store.h"

/// Starts as zeros.
struct sequence {
    int64_t length; ///< The pairs that have been counted.
    struct pairs pairs;
    struct sprt_state state;
};

/// Counts on, up to the verdict or the first pair that is not whole. True if there is a verdict.
bool sequence_follow(struct sequence *sequence, const struct sprt *sprt, const struct store *store);

#endif
