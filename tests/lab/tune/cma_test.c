// CMA-ES by itself.
#include "lab/tune/cma.h"
#include "tests/lab/tune/noisy.h"

#include <botwright/fsm/check.h>

#include <math.h>

/// Each bound is twice pycma's median with positive weights, from `make bench-cma`. On Rastrigin's
/// function neither gets far in so few generations.
FSM_TEST(it_does_about_as_well_as_pycma_on_noisy_functions)
{
    ck_assert_double_lt(noisy_median((struct noisy_problem){"sphere", 3, 48, 23, 31}), 2 * 0.0336);
    ck_assert_double_lt(noisy_median((struct noisy_problem){"ellipsoid", 3, 48, 23, 31}),
                        2 * 0.0458);
    ck_assert_double_lt(noisy_median((struct noisy_problem){"rosenbrock", 3, 48, 23, 31}),
                        2 * 0.904);
}

static struct cma cma;

static void run(size_t population, int generations, double (*function)(const double *point))
{
    cma = (struct cma){2, population, {0.5, 0.5}, 0.3, {1}};
    cma_begin(&cma);
    for (int generation = 0; generation < generations; generation++) {
        double fitness[CMA_MAX_POPULATION];
        cma_ask(&cma);
        for (size_t i = 0; i < population; i++) {
            ck_assert(fabs(cma.points[i][0] - 0.5) <= 0.5 && fabs(cma.points[i][1] - 0.5) <= 0.5);
            fitness[i] = function(cma.points[i]);
        }
        cma_tell(&cma, fitness);
    }
}

static double slanting_ridge(const double *point)
{
    return -1e6 * pow(point[0] - point[1] + 0.1, 2) - pow(point[0] + point[1] - 0.5, 2);
}

FSM_TEST(it_learns_the_direction_of_a_narrow_ridge)
{
    run(16, 60, slanting_ridge);
    ck_assert_double_eq_tol(cma.mean[0], 0.2, 1e-6);
    ck_assert_double_eq_tol(cma.mean[1], 0.3, 1e-6);
}

static double slope_to_a_wall(const double *point)
{
    return point[0] - fabs(point[1] - 0.3);
}

FSM_TEST(a_best_value_at_a_wall_keeps_no_other_from_being_found)
{
    run(16, 40, slope_to_a_wall);
    ck_assert_double_eq_tol(cma.mean[0], 1, 1e-3);
    ck_assert_double_eq_tol(cma.mean[1], 0.3, 1e-3);
}

static double flat(const double *point)
{
    (void)point;
    return 0;
}

FSM_TEST(ties_favour_nobody)
{
    run(16, 1, flat);
    double sum = 0;
    for (size_t i = 0; i < 16; i++) {
        sum += 0.5 + 0.3 * cma.steps[i][0];
    }
    ck_assert_double_eq_tol(cma.mean[0], sum / 16, 1e-12);
}
