// A ratio of two counts over many games, with its interval.
#ifndef BENCH_RATIO_H
#define BENCH_RATIO_H

#include "lab/stats/stats.h"

/// Games are independent, but the kills or pickups within one are not. So the interval comes from
/// the spread between games, by the delta method and Student's t.
static inline struct estimate ratio_of_sums(const double *parts, const double *wholes, int games)
{
    double part = 0, whole = 0, squares = 0;
    for (int i = 0; i < games; i++) {
        part += parts[i];
        whole += wholes[i];
    }
    double ratio = part / whole;
    for (int i = 0; i < games; i++) {
        squares += pow(parts[i] - ratio * wholes[i], 2);
    }
    double t = Z_95 + (pow(Z_95, 3) + Z_95) / (4 * (games - 1)); // within 1% from 10 games on
    double margin = t * sqrt(squares * games / (games - 1)) / whole;
    return (struct estimate){ratio, ratio - margin, ratio + margin};
}

#endif
