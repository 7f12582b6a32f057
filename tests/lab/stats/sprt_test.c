#include "lab/stats/stats.h"
#include "tests/lab/stats/simulation.h"

FSM_TEST(pairs_that_are_won_or_lost_whole_give_walds_ratio)
{
    struct sprt_state state = sprt_judge(&SPRT_DEFAULT, &(struct pairs){{10, 0, 0, 0, 30}});
    double rate = rate_of_lead(30);
    ck_assert_double_eq_tol(state.ratio, 30 * log(2 * rate) + 10 * log(2 * (1 - rate)), 1e-9);
    ck_assert_double_eq_tol(state.upper, log(20) + 0.3, 1e-12);
    ck_assert_double_eq_tol(state.lower, -log(20) - 0.3, 1e-12);
    ck_assert_int_eq(state.verdict, SPRT_UNDECIDED);
}

FSM_TEST(a_bot_against_itself_is_found_to_have_no_lead)
{
    // Each split pair adds log(2 - 2 * 0.5431) = -0.0901, and the bound is -3.296.
    ck_assert(sprt_judge(&SPRT_DEFAULT, &(struct pairs){.counts[2] = 36}).verdict ==
              SPRT_UNDECIDED);
    ck_assert(sprt_judge(&SPRT_DEFAULT, &(struct pairs){.counts[2] = 37}).verdict == SPRT_ELO0);
}

/// How often the claim is false when the true lead is `elo`.
static double error_rate(uint64_t *seed, const struct sprt *sprt, double elo,
                         const struct conditions *conditions, int trials)
{
    int errors = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct pairs pairs = {0};
        enum sprt_verdict verdict = SPRT_UNDECIDED;
        while (verdict == SPRT_UNDECIDED) {
            pairs.counts[play_pair(seed, rate_of_lead(elo), conditions)]++;
            verdict = sprt_judge(sprt, &pairs).verdict;
        }
        struct test_claim claim = claim_test(sprt, verdict);
        errors += !(claim.above < elo && elo < claim.below);
    }
    return (double)errors / trials;
}

static void check_error_rates(struct sprt sprt, int trials)
{
    uint64_t seed = 4;
    double mean_alpha = 0, mean_beta = 0;
    for (int i = 0; i < CONDITION_COUNT; i++) {
        double alpha = error_rate(&seed, &sprt, sprt.elo0, &all_conditions[i], trials);
        double beta = error_rate(&seed, &sprt, sprt.elo1, &all_conditions[i], trials);
        note("sprt %g,%g at %g,%g, %s: %.4f, %.4f\n", sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta,
             all_conditions[i].name, alpha, beta);
        ck_assert_msg(keeps(sprt.alpha, alpha, trials) && keeps(sprt.beta, beta, trials),
                      "%s: %g and %g", all_conditions[i].name, alpha, beta);
        mean_alpha += alpha / CONDITION_COUNT;
        mean_beta += beta / CONDITION_COUNT;
    }
    ck_assert(keeps(sprt.alpha, mean_alpha, trials * CONDITION_COUNT));
    ck_assert(keeps(sprt.beta, mean_beta, trials * CONDITION_COUNT));
}

FSM_TEST_WITHIN(it_keeps_its_error_rates, 600)
{
    check_error_rates(SPRT_DEFAULT, trial_count(100));
    check_error_rates((struct sprt){0, 100, 0.05, 0.05}, trial_count(400));
    check_error_rates((struct sprt){-50, 50, 0.01, 0.1}, trial_count(400));
    check_error_rates((struct sprt){100, 300, 0.1, 0.01}, trial_count(400));
}

FSM_TEST_WITHIN(neither_verdict_is_false_when_the_lead_lies_between_the_two_values, 600)
{
    uint64_t seed = 6;
    ck_assert(error_rate(&seed, &SPRT_DEFAULT, 15, &all_conditions[0], trial_count(20)) == 0);
}
