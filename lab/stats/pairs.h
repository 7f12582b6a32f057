// What one entrant made of its pairs of games against another.
#ifndef LAB_STATS_PAIRS_H
#define LAB_STATS_PAIRS_H

#include <stdint.h>

#define PAIR_SCORES 5

/// The two games of a pair share a seed, so they are one observation and not two.
struct pairs {
    /// By half points won: [0] both games lost, [2] one each or two draws, [4] both won.
    int64_t counts[PAIR_SCORES];
};

/// From 0 to 1.
static inline double pair_score(int half_points)
{
    return half_points / 4.0;
}

double pairs_count(const struct pairs *pairs);

/// The win rate, a draw being half a win. NaN if there are no pairs.
double pairs_mean(const struct pairs *pairs);

/// The sum of the squared distances of the scores from `centre`.
double pairs_squares(const struct pairs *pairs, double centre);

/// As the opponent sees them.
struct pairs pairs_reversed(const struct pairs *pairs);

/// Of all distributions of scores with a given mean, the likeliest weighs each score by its count
/// over 1 + tilt * (score - mean), and gives any weight left over to a score of 0 or 1 that was
/// never seen. This finds that tilt. The mean lies strictly between 0 and 1.
double pairs_tilt(const struct pairs *pairs, double mean);

#endif
