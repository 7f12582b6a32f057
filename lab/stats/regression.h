// Which of several factors a noisy response depends on, and what a change does to it.
#ifndef LAB_STATS_REGRESSION_H
#define LAB_STATS_REGRESSION_H

#include "lab/stats/eigen.h"
#include "lab/stats/stats.h"

#define MAX_FACTORS (MAX_MATRIX_SIZE / 2)

struct trial {
    double factors[MAX_FACTORS]; ///< Each from 0 to 1.
    double response;
    size_t block; ///< The trials of a block had the same luck, and stand next to each other.
};

/// Fits a parabola in each factor and a level for each block, all at once. Gives for each factor
/// how often chance alone would make its parabola so pronounced, or 1 if the trials are too few to
/// tell. False when out of memory.
bool test_factors(const struct trial *trials, size_t count, size_t factor_count, double *p_values);

/// The mean of independent numbers, of which those that are NaN are left out. However alike they
/// came out, the interval allows for two more that are as far from the mean as the largest is from
/// zero, or as `least_doubt`. NO_ESTIMATE for fewer than two.
struct estimate mean_difference(const double *differences, size_t count, double least_doubt);

#endif
