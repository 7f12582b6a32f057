// Standard test functions with noise, and what CMA-ES makes of them. bench/cma/published.py has the
// same for pycma.
#ifndef TESTS_LAB_TUNE_NOISY_H
#define TESTS_LAB_TUNE_NOISY_H

#include <stddef.h>

#define MAX_NOISY_SEEDS 101

struct noisy_problem {
    const char *function; ///< sphere, ellipsoid, rosenbrock or rastrigin
    size_t dimension, population, generations;
    size_t seeds; ///< Odd.
};

/// The function's true value at the last mean, as the median over the seeds. The best is 0.
double noisy_median(struct noisy_problem problem);

#endif
