// What one entrant made of its pairs of games against another.
#include "lab/stats/stats.h"

#include <math.h>

#define MAX_ROUNDS 100
#define TOLERANCE 1e-12

double pairs_count(const struct pairs *pairs)
{
    double count = 0;
    for (int i = 0; i < PAIR_SCORES; i++) {
        count += (double)pairs->counts[i];
    }
    return count;
}

double pairs_mean(const struct pairs *pairs)
{
    double count = pairs_count(pairs), sum = 0;
    for (int i = 0; i < PAIR_SCORES; i++) {
        sum += (double)pairs->counts[i] * pair_score(i);
    }
    return count > 0 ? sum / count : NAN;
}

double pairs_squares(const struct pairs *pairs, double centre)
{
    double sum = 0;
    for (int i = 0; i < PAIR_SCORES; i++) {
        double gap = pair_score(i) - centre;
        sum += (double)pairs->counts[i] * gap * gap;
    }
    return sum;
}

struct pairs pairs_reversed(const struct pairs *pairs)
{
    const int64_t *counts = pairs->counts;
    return (struct pairs){{counts[4], counts[3], counts[2], counts[1], counts[0]}};
}

/// Of the sum of log(1 + tilt * (score - mean)), which is greatest at the tilt that is sought.
struct derivatives {
    double slope, bend;
};

static struct derivatives derive(const struct pairs *pairs, double mean, double tilt)
{
    struct derivatives sum = {0};
    for (int i = 0; i < PAIR_SCORES; i++) {
        double gap = pair_score(i) - mean, term = gap / (1 + tilt * gap);
        sum.slope += (double)pairs->counts[i] * term;
        sum.bend -= (double)pairs->counts[i] * term * term;
    }
    return sum;
}

double pairs_tilt(const struct pairs *pairs, double mean)
{
    // Beyond these a score of 1, or of 0, would get a negative weight.
    double low = (TOLERANCE - 1) / (1 - mean), high = (1 - TOLERANCE) / mean;
    if (derive(pairs, mean, low).slope <= 0) {
        return low;
    }
    if (derive(pairs, mean, high).slope >= 0) {
        return high;
    }
    // Newton's method, with a bisection whenever it would leave the bracket.
    double tilt = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct derivatives here = derive(pairs, mean, tilt);
        double next = tilt - here.slope / here.bend;
        if (fabs(next - tilt) <= TOLERANCE * (1 + fabs(tilt))) {
            break;
        }
        *(here.slope > 0 ? &low : &high) = tilt;
        tilt = low < next && next < high ? next : (low + high) / 2;
    }
    return tilt;
}
