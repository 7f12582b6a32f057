// CMA-ES: seeking the greatest value of a noisy function on the unit cube.
//
// It draws a population of points from a normal distribution, is told how each did, and moves the
// distribution towards the better half. Only their order counts. The same seed and the same
// answers give the same points.
#ifndef LAB_TUNE_CMA_H
#define LAB_TUNE_CMA_H

#include "base/random.h"
#include "lab/stats/eigen.h"

#define CMA_MAX_DIMENSION 32
#define CMA_MAX_POPULATION 128

/// Fill in the first five fields, leave the rest as zeros, and call cma_begin().
struct cma {
    size_t dimension;
    size_t population; ///< At least 4.
    double mean[CMA_MAX_DIMENSION];
    double sigma; ///< The size of a step.
    struct rng rng;

    double points[CMA_MAX_POPULATION][CMA_MAX_DIMENSION]; ///< From cma_ask(). Within the cube.

    double steps[CMA_MAX_POPULATION][CMA_MAX_DIMENSION]; ///< To the points as drawn, in sigmas.
    struct matrix covariance;                            ///< Of the steps.
    struct eigen axes;                                   ///< Of the covariance.
    double sigma_path[CMA_MAX_DIMENSION], covariance_path[CMA_MAX_DIMENSION];
    int generation;
};

void cma_begin(struct cma *cma);

/// Draws the next generation's points.
void cma_ask(struct cma *cma);

/// Takes a fitness for each point. Higher is better, and none is NaN.
void cma_tell(struct cma *cma, const double *fitness);

/// From the standard normal distribution.
double cma_draw_normal(struct rng *rng);

#endif
