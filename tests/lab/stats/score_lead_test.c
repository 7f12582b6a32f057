#include "lab/stats/stats.h"
#include "tests/lab/stats/simulation.h"

FSM_TEST(quantiles_are_those_of_the_tables)
{
    ck_assert_double_eq_tol(normal_quantile(0.05), Z_95, 1e-9);
    ck_assert_double_eq_tol(student_quantile(0.05, 1), 12.706, 1e-3);
    ck_assert_double_eq_tol(student_quantile(0.05, 2), 4.303, 1e-3);
    ck_assert_double_eq_tol(student_quantile(0.01, 5), 4.032, 1e-3);
    ck_assert_double_eq_tol(student_quantile(0.001, 30), 3.646, 1e-3);
}

FSM_TEST(two_pairs_give_no_estimate)
{
    ck_assert(isnan(score_lead(&(struct scores){2, 40, 800, 40}, 1, USUAL_ERROR).value));
}

FSM_TEST(equal_differences_leave_doubt)
{
    struct estimate narrow = score_lead(&(struct scores){3, 6, 12, 6}, 1, USUAL_ERROR);
    struct estimate scoreless = score_lead(&(struct scores){.count = 50}, 1, USUAL_ERROR);
    ck_assert(narrow.value == 1 && narrow.low < 0); // Six games won by 1 to 0.
    ck_assert(scoreless.low < -0.01 && scoreless.high > 0.01);
}

FSM_TEST(six_games_won_by_29_to_0_show_a_lead)
{
    struct scores scores = {3, 29, 8 * 8 + 10 * 10 + 11 * 11, 29};
    ck_assert(score_lead(&scores, 1, USUAL_ERROR).low > 0);
}

FSM_TEST_WITHIN(the_interval_holds_for_few_pairs_and_skewed_scores, 600)
{
    static const int pair_counts[] = {3, 4, 6, 10, 50, 200};
    static const double means[][2] = {{0.2, 0.2}, {5, 5}, {1, 0.1}, {6, 4}, {10, 0.3}, {24, 6}};
    uint64_t seed = 7;
    int trials = trial_count(400);
    for (enum scoring scoring = 0; scoring < SCORINGS; scoring++) {
        for (size_t i = 0; i < sizeof pair_counts / sizeof *pair_counts; i++) {
            double worst = 0;
            for (size_t j = 0; j < sizeof means / sizeof *means; j++) {
                double own = means[j][0], other = means[j][1], misses = 0;
                for (int trial = 0; trial < trials; trial++) {
                    struct scores scores = score_pairs(&seed, scoring, own, other, pair_counts[i]);
                    misses += !covers(score_lead(&scores, 1, USUAL_ERROR), own - other);
                }
                worst = fmax(worst, misses / trials);
            }
            note("score, %s, %d pairs: %.1f\n", scoring_names[scoring], pair_counts[i],
                 100 * worst);
            // Three such pairs cannot be told from six games that a better bot won.
            bool is_beyond_it = scoring == SCORING_SEEDED && pair_counts[i] < 6;
            ck_assert_msg(is_beyond_it || keeps(USUAL_ERROR, worst, trials), "%s, %d pairs: %g",
                          scoring_names[scoring], pair_counts[i], worst);
        }
    }
}
