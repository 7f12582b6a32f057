// How often a search's two claims are false, on simulated results.
#include "lab/stats/regression.h"
#include "lab/tune/cma.h"

#include <botwright/fsm/check.h>

#define POPULATION 24
#define GENERATIONS 10
#define SEARCHES 200

/// Only the first of three factors counts, and not as a parabola.
static void search(uint64_t seed, double effect, double noise, double *p_values)
{
    static struct cma cma;
    static struct trial trials[GENERATIONS * POPULATION];
    struct rng rng = {~seed};
    cma = (struct cma){3, POPULATION, {0.8, 0.5, 0.1}, 0.3, {seed}};
    cma_begin(&cma);
    for (size_t first = 0; first < (size_t)GENERATIONS * POPULATION; first += POPULATION) {
        double fitness[POPULATION], luck = 0;
        cma_ask(&cma);
        for (size_t i = 0; i < POPULATION; i++) {
            const double *at = cma.points[i];
            luck = i % 8 ? luck : cma_draw_normal(&rng);
            fitness[i] = noise * cma_draw_normal(&rng) - effect * fabs(at[0] - 0.3);
            trials[first + i] =
                (struct trial){{at[0], at[1], at[2]}, fitness[i] + luck, (first + i) / 8};
        }
        cma_tell(&cma, fitness);
    }
    ck_assert(test_factors(trials, (size_t)GENERATIONS * POPULATION, 3, p_values));
}

FSM_TEST_WITHIN(factors_that_do_nothing_seldom_matter_and_one_that_does_is_found, 30)
{
    static const double effects[] = {0, 4, 4}, noises[] = {1, 1, 0};
    for (size_t kind = 0; kind < 3; kind++) {
        int found = 0, blamed = 0;
        for (uint64_t seed = 0; seed < SEARCHES; seed++) {
            double p[3];
            search(seed, effects[kind], noises[kind], p);
            found += p[0] <= USUAL_ERROR / 3;
            blamed += fmin(p[1], p[2]) <= USUAL_ERROR / 3;
        }
        ck_assert_int_le(blamed + (kind ? 0 : found), 1.5 * USUAL_ERROR * SEARCHES);
        ck_assert(!kind || found > 0.9 * SEARCHES);
    }
}

FSM_TEST(too_few_trials_or_no_difference_show_nothing)
{
    struct trial trials[64];
    for (size_t i = 0; i < 64; i++) {
        trials[i] = (struct trial){{(double)i / 64, 0.5}, i < 8 ? (double)i : 0, i / 8};
    }
    double p[2];
    ck_assert(test_factors(trials, 8, 2, p) && p[0] == 1);
    ck_assert(test_factors(trials + 8, 56, 2, p) && p[0] == 1 && p[1] == 1);
    ck_assert(test_factors(trials, 0, 2, p) && p[0] == 1);
}

FSM_TEST(a_gain_is_seldom_shown_by_chance_however_few_pairs_differ)
{
    static const size_t counts[] = {2, 5, 20, 200};
    struct rng rng = {1};
    for (size_t i = 0; i < 8; i++) {
        int claims = 0;
        for (int repeat = 0; repeat < 2000; repeat++) {
            double differences[200];
            for (size_t pair = 0; pair < counts[i / 2]; pair++) {
                int gained = rng_below(&rng, 3);
                bool differs = i % 2 || rng_below(&rng, 40) == 0;
                differences[pair] = differs * (gained - rng_below(&rng, 3)) / 2.0;
            }
            struct estimate gain = mean_difference(differences, counts[i / 2], 0);
            claims += gain.low > 0 || gain.high < 0;
        }
        ck_assert_int_le(claims, 1.2 * USUAL_ERROR * 2000);
    }
}

FSM_TEST(the_interval_of_a_difference_is_students_with_two_doubts)
{
    // The squares are 2 + 2 * 3 * 3, and t is 4.3027.
    struct estimate gain = mean_difference((double[]){1, NAN, 2, 3}, 4, 0);
    ck_assert_double_eq_tol(gain.value, 2, 1e-12);
    ck_assert_double_eq_tol(gain.high, 2 + 4.3027 * sqrt(20.0 / 2 / 3), 1e-3);
}
