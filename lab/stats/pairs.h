// What one entrant made of its pairs of games against another.
#ifndef LAB_STATS_PAIRS_H
#define LAB_STATS_PAIRS_H

#include <stdint.h>

/// The two games of a pair share a seed, so they are one observation and not two.
struct pairs {
    /// By half points won: [0] both games lost, [2] one each or two draws, [4] both won.
    int64_t counts[5];
};

#endif
