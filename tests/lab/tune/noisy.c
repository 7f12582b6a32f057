// The cube stands for -5 to 5 in each direction, and a search starts at 3 with a sigma of 3. Each
// value is multiplied by exp(N / 2), and then N is added, where each N is a standard normal number.
#include "tests/lab/tune/noisy.h"

#include "lab/tune/cma.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FULL_TURN 6.283185307179586

static double true_value(struct noisy_problem problem, const double *point)
{
    double sum = 0;
    for (size_t i = 0; i < problem.dimension; i++) {
        double x = 10 * point[i] - 5;
        if (strcmp(problem.function, "sphere") == 0) {
            sum += x * x;
        } else if (strcmp(problem.function, "ellipsoid") == 0) {
            sum += pow(1e4, (double)i / (double)(problem.dimension - 1)) * x * x;
        } else if (strcmp(problem.function, "rastrigin") == 0) {
            sum += x * x + 10 - 10 * cos(FULL_TURN * x);
        } else if (i + 1 < problem.dimension) {
            sum += 100 * pow(10 * point[i + 1] - 5 - x * x, 2) + pow(1 - x, 2);
        }
    }
    return sum;
}

static double search(struct noisy_problem problem, uint64_t seed)
{
    static struct cma cma;
    struct rng noise = {~seed};
    cma = (struct cma){problem.dimension, problem.population, .sigma = 0.3, .rng = {seed}};
    for (size_t i = 0; i < problem.dimension; i++) {
        cma.mean[i] = 0.8;
    }
    cma_begin(&cma);
    for (size_t generation = 0; generation < problem.generations; generation++) {
        double fitness[CMA_MAX_POPULATION];
        cma_ask(&cma);
        for (size_t i = 0; i < problem.population; i++) {
            fitness[i] = -true_value(problem, cma.points[i]) * exp(cma_draw_normal(&noise) / 2);
            fitness[i] -= cma_draw_normal(&noise);
        }
        cma_tell(&cma, fitness);
    }
    return true_value(problem, cma.mean);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double noisy_median(struct noisy_problem problem)
{
    double values[MAX_NOISY_SEEDS];
    for (size_t seed = 0; seed < problem.seeds; seed++) {
        values[seed] = search(problem, seed);
    }
    qsort(values, problem.seeds, sizeof *values, compare);
    return values[problem.seeds / 2];
}
