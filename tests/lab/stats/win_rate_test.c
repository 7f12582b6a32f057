#include "lab/stats/stats.h"
#include "tests/lab/stats/simulation.h"

#define Z2 (Z_95 * Z_95)

FSM_TEST(pairs_that_are_won_or_lost_whole_give_wilsons_interval)
{
    struct estimate rate = win_rate(&(struct pairs){{2, 0, 0, 0, 8}}, 1);
    double centre = (8 + Z2 / 2) / (10 + Z2), margin = Z_95 * sqrt(1.6 + Z2 / 4) / (10 + Z2);
    ck_assert_double_eq_tol(rate.value, 0.8, 1e-12);
    ck_assert_double_eq_tol(rate.low, centre - margin, 1e-8);
    ck_assert_double_eq_tol(rate.high, centre + margin, 1e-8);
}

FSM_TEST(a_perfect_score_leaves_doubt_on_one_side)
{
    struct estimate all = win_rate(&(struct pairs){.counts[4] = 10}, 1);
    struct estimate none = win_rate(&(struct pairs){.counts[0] = 1}, 1);
    ck_assert(all.high == 1 && none.low == 0);
    ck_assert_double_eq_tol(all.low, 10 / (10 + Z2), 1e-8);
    ck_assert_double_eq_tol(none.high, Z2 / (1 + Z2), 1e-8);
}

FSM_TEST(pairs_that_are_all_split_leave_doubt_on_both_sides)
{
    struct estimate rate = win_rate(&(struct pairs){.counts[2] = 50}, 1);
    ck_assert_double_eq_tol(rate.high, 0.5 + Z2 / (50 + Z2) / 2, 1e-8);
    ck_assert_double_eq_tol(rate.low, 0.5 - Z2 / (50 + Z2) / 2, 1e-8);
}

FSM_TEST(no_pairs_give_no_estimate)
{
    ck_assert(isnan(win_rate(&(struct pairs){0}, 1).value));
}

FSM_TEST(differences_between_opponents_are_not_taken_for_chance)
{
    struct estimate rate = win_rate((struct pairs[]){{.counts[0] = 50}, {.counts[4] = 50}}, 2);
    ck_assert(covers(rate, 0.5) && rate.high - rate.low > 0.02 && rate.high - rate.low < 0.04);
}

static double coverage(uint64_t *seed, const double *rates, size_t opponents, int pair_count,
                       const struct conditions *conditions, int trials)
{
    int covered = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct pairs pairs[4];
        double truth = 0;
        for (size_t i = 0; i < opponents; i++) {
            pairs[i] = play_pairs(seed, rates[i], conditions, pair_count);
            truth += rates[i] / (double)opponents;
        }
        covered += covers(win_rate(pairs, opponents), truth);
    }
    return 100.0 * covered / trials;
}

FSM_TEST_WITHIN(a_duels_interval_covers_the_truth_93_to_97_times_in_100, 600)
{
    static const int pair_counts[] = {20, 50, 100, 500};
    uint64_t seed = 1;
    for (int i = 0; i < CONDITION_COUNT; i++) {
        for (int j = 0; j < 4; j++) {
            double mean = 0, least = 100, most = 0;
            for (int tenths = 1; tenths <= 9; tenths++) {
                double covered = coverage(&seed, &(double){tenths / 10.0}, 1, pair_counts[j],
                                          &all_conditions[i], trial_count(200));
                mean += covered / 9;
                least = fmin(least, covered);
                most = fmax(most, covered);
            }
            note("duel, %s, %d pairs: %.1f (%.1f to %.1f)\n", all_conditions[i].name,
                 pair_counts[j], mean, least, most);
            // Few pairs leave much doubt about scores that were never seen.
            ck_assert_msg(mean >= 93 && mean <= (pair_counts[j] < 50 ? 99 : 97), "%s, %d: %g",
                          all_conditions[i].name, pair_counts[j], mean);
        }
    }
}

FSM_TEST_WITHIN(so_does_the_interval_against_several_opponents, 600)
{
    static const double rates[] = {0.15, 0.5, 0.7, 0.9};
    uint64_t seed = 2;
    for (int i = 0; i < CONDITION_COUNT; i++) {
        double covered = coverage(&seed, rates, 4, 50, &all_conditions[i], trial_count(2000));
        note("four opponents, %s: %.1f\n", all_conditions[i].name, covered);
        ck_assert_msg(covered >= 93 && covered <= 97, "%s: %g", all_conditions[i].name, covered);
    }
}

FSM_TEST_WITHIN(few_pairs_against_very_unequal_opponents_do_not_make_it_too_narrow, 600)
{
    static const double rates[] = {0.03, 0.05, 0.5, 0.97};
    uint64_t seed = 5;
    for (int i = 0; i < CONDITION_COUNT; i++) {
        for (int pairs = 1; pairs <= 25; pairs *= 5) {
            double covered = coverage(&seed, rates, 4, pairs, &all_conditions[i], trial_count(500));
            note("unequal opponents, %s, %d pairs: %.1f\n", all_conditions[i].name, pairs, covered);
            ck_assert_msg(covered >= 93, "%s, %d: %g", all_conditions[i].name, pairs, covered);
        }
    }
}
