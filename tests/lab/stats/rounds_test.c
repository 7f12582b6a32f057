// Intervals over several opponents, and differences between entrants, when rounds share their luck.
#include "tests/lab/stats/fake_tournament.h"

static struct fake_tournament tournament = {.seed = 11};

static struct estimate rate_of(size_t entrant)
{
    size_t count = tournament.evidence.count;
    return win_rate_in_rounds(&tournament.pairs[entrant * count], count,
                              rounds_rate_sharing(tournament.rounds, entrant));
}

static struct estimate lead_of(size_t entrant)
{
    size_t count = tournament.evidence.count;
    return score_lead_in_rounds(&tournament.scores[entrant * count], count,
                                rounds_lead_sharing(tournament.rounds, entrant), USUAL_ERROR);
}

static struct estimate rate_less_first(size_t entrant)
{
    struct differences differences = rounds_rate_differences(tournament.rounds, entrant, 0);
    return rate_difference(&differences);
}

static struct estimate lead_less_first(size_t entrant)
{
    struct lead_differences leads = rounds_lead_differences(tournament.rounds, entrant);
    return lead_difference(&leads);
}

static double width(struct estimate estimate)
{
    return estimate.high - estimate.low;
}

static const struct design ten_copies = {"", 11, .has_anchor = true, .sweep_size = 10};

FSM_TEST(ten_copies_of_an_opponent_tell_no_more_than_one)
{
    fake_tournament_play(&tournament, &ten_copies,
                         (struct setting){all_conditions, SCORING_LUMPS, 50, .sharing = 1});
    ck_assert_double_eq_tol(width(rate_of(10)), width(rate_of(0)), 1e-6);
    ck_assert_double_eq_tol(width(lead_of(10)), width(lead_of(0)), 1e-6);
}

FSM_TEST(with_a_seed_for_each_pair_they_count_as_independent)
{
    fake_tournament_play(&tournament, &ten_copies,
                         (struct setting){all_conditions, SCORING_LUMPS, 50, .sharing = 1});
    for (size_t i = 0; i < tournament.played_count; i++) {
        tournament.played[i].seed = (int64_t)i;
    }
    fake_tournament_finish(&tournament);
    ck_assert_double_eq_tol(width(rate_of(10)), width(win_rate(&tournament.pairs[110], 11)), 1e-9);
    ck_assert(width(rate_of(10)) < width(rate_of(0)) / 3);
    ck_assert(rounds_rate_differences(tournament.rounds, 1, 0).count == 50);
}

FSM_TEST(copies_differ_by_exactly_zero_even_if_they_lack_different_pairs)
{
    fake_tournament_play(&tournament, &ten_copies,
                         (struct setting){all_conditions, SCORING_LUMPS, 100, 1, 0.3});
    ck_assert(rate_of(1).value != rate_of(0).value);
    struct estimate rate = rate_less_first(1), lead = lead_less_first(1);
    ck_assert(rate.value == 0 && rate.low < 0 && rate.high == -rate.low && rate.high < 0.1);
    ck_assert(lead.value == 0 && lead.low < 0 && lead.high == -lead.low);
}

FSM_TEST(a_difference_is_the_one_worked_out_by_hand)
{
    struct differences differences = {0};
    for (int i = 0; i < 31; i++) {
        differences_add(&differences, i == 0 ? 0.25 : i % 2 ? 0.75 : -0.25);
    }
    struct estimate difference = rate_difference(&differences);
    ck_assert_double_eq_tol(difference.value, 0.25, 1e-12);
    ck_assert_double_eq_tol(difference.high, 0.25 + 2.0423 * 0.5 / sqrt(31), 1e-4);
    ck_assert_double_eq_tol(difference.low, 0.25 - 2.0423 * 0.5 / sqrt(31), 1e-4);
}

FSM_TEST(a_small_change_is_found_sooner_on_shared_luck)
{
    static const struct design design = {"", 3, {0, 50}, true, .sweep_size = 2};
    int found[SHARING_COUNT] = {0}, trials = trial_count(50);
    for (int i = 0; i < SHARING_COUNT; i++) {
        for (int trial = 0; trial < trials; trial++) {
            bool is_outdone[3];
            fake_tournament_play(
                &tournament, &design,
                (struct setting){all_conditions, SCORING_STEADY, 100, .sharing = all_sharings[i]});
            claim_best(&tournament.evidence, tournament.rounds, is_outdone);
            found[i] += is_outdone[0];
        }
        note("50 Elo found, sharing %g: %.1f\n", all_sharings[i], 100.0 * found[i] / trials);
    }
    ck_assert(found[SHARING_COUNT - 1] > 2 * found[0]);
}

enum figure {
    RATE,
    LEAD,
    RATING,
    RATE_DIFFERENCE,
    LEAD_DIFFERENCE,
    FIGURES
};

static bool misses(struct estimate estimate, double truth)
{
    return truth < estimate.low || truth > estimate.high;
}

/// The figures are the last entrant's, who meets all the others; with an anchor the second's rating
/// and its differences from the first.
static void count_misses(const struct design *design, double missed[FIGURES])
{
    size_t last = design->count - 1, rated = design->has_anchor ? 1 : last;
    double points = 0, pairs = 0, mean_elo = 0;
    for (size_t i = 0; i < design->count; i++) {
        double met = pairs_count(&tournament.pairs[last * design->count + i]);
        points += met * true_rate(design, last, i);
        pairs += met;
        mean_elo += design->elos[i] / (double)design->count;
    }
    missed[RATE] += misses(rate_of(last), points / pairs);
    missed[LEAD] += misses(lead_of(last), 20 * points / pairs - 10);
    struct estimate ratings[MOST];
    double origin = design->has_anchor ? design->elos[last] : mean_elo;
    missed[RATING] += !rate_entrants(&tournament.evidence, tournament.rounds, ratings) ||
                      misses(ratings[rated], design->elos[rated] - origin);
    if (design->has_anchor) {
        double difference = true_rate(design, 1, last) - true_rate(design, 0, last);
        missed[RATE_DIFFERENCE] += misses(rate_less_first(1), difference);
        missed[LEAD_DIFFERENCE] += misses(lead_less_first(1), 20 * difference);
    }
}

/// Under each of the conditions, with another way of scoring for each. An interval may cover as
/// little as 93%, as a duel's may.
static void check_setting(const struct design *design, struct setting setting)
{
    double least[FIGURES] = {1, 1, 1, 1, 1}, most[FIGURES] = {0}, mean[FIGURES] = {0};
    int trials = trial_count(design->trials);
    for (int i = 0; i < CONDITION_COUNT; i++) {
        double missed[FIGURES] = {0};
        setting.conditions = &all_conditions[i];
        setting.scoring = (enum scoring)(SCORING_ROUTS - i);
        for (int trial = 0; trial < trials; trial++) {
            fake_tournament_play(&tournament, design, setting);
            count_misses(design, missed);
        }
        for (int j = 0; j < FIGURES; j++) {
            least[j] = fmin(least[j], missed[j] / trials);
            most[j] = fmax(most[j], missed[j] / trials);
            mean[j] += missed[j] / trials / CONDITION_COUNT;
        }
    }
    note("%s, %d rounds, sharing %g:", design->name, setting.round_count, setting.sharing);
    for (int j = 0; j < FIGURES; j++) {
        note(" %.1f to %.1f |", 100 - 100 * most[j], 100 - 100 * least[j]);
        ck_assert_msg(keeps(0.07, mean[j], trials * CONDITION_COUNT),
                      "%s, %d rounds, sharing %g: figure %d is missed in %g", design->name,
                      setting.round_count, setting.sharing, j, mean[j]);
    }
    note("\n");
}

static void check_coverage(struct design design, double missing)
{
    static const int round_counts[] = {5, 20, 100};
    for (size_t i = 0; i < sizeof round_counts / sizeof *round_counts; i++) {
        for (int j = 0; j < SHARING_COUNT; j++) {
            check_setting(&design, (struct setting){.round_count = round_counts[i],
                                                    .sharing = all_sharings[j],
                                                    .missing = missing});
        }
    }
}

FSM_TEST_WITHIN(intervals_against_an_anchor_cover_the_truth, 600)
{
    struct design design = {"sweep", 7, {0, 30, -100, 100, 50, 200}, true, 6, .trials = 20};
    check_coverage(design, 0);
    design.name = "unfinished sweep";
    check_coverage(design, 0.3);
    check_coverage((struct design){"strong anchor", 7, {0, 50, [6] = 450}, true, 6, .trials = 20},
                   0);
}

FSM_TEST_WITHIN(so_do_those_of_a_round_robin, 600)
{
    check_coverage((struct design){"round robin", 5, {170, 80, 0, -200, -50}, .trials = 20}, 0);
    check_coverage((struct design){"one strong", 6, {[5] = 400}, .trials = 20}, 0);
}

/// A bot with two games against each of four opponents in a round, which count the same if the
/// luck is shared. Its counts have a long tail.
static struct estimate measure(int round_count, double sharing, double mean)
{
    struct measure_sums sums = {0};
    for (int round = 0; round < round_count; round++) {
        double common = uniform(&tournament.seed), total = 0;
        for (int game = 0; game < 8; game++) {
            double luck = uniform(&tournament.seed) < sharing ? common : uniform(&tournament.seed);
            total += floor(log(1 - luck) / log(mean / (1 + mean)));
        }
        sums.total += total;
        sums.squares += total * total;
        sums.games += 8;
        sums.game_squares += 8 * 8;
        sums.products += 8 * total;
    }
    return measure_mean(&sums);
}

FSM_TEST(a_measure_that_never_varied_leaves_doubt)
{
    // 50 rounds of two games, each of which counted 10.
    struct estimate mean = measure_mean(&(struct measure_sums){1000, 20000, 100, 200, 2000});
    ck_assert_double_eq_tol(mean.low, 10 * pow(0.025, 1.0 / 50), 1e-9);
}

FSM_TEST_WITHIN(a_measures_interval_covers_the_truth, 600)
{
    int trials = trial_count(200);
    for (int rounds = 5; rounds <= 80; rounds *= 4) {
        for (int i = 0; i < SHARING_COUNT; i++) {
            double missed = 0;
            for (int trial = 0; trial < trials; trial++) {
                missed += !covers(measure(rounds, all_sharings[i], 3), 3);
            }
            note("measure, %d rounds, sharing %g: %.1f\n", rounds, all_sharings[i],
                 100 - 100 * missed / trials);
            ck_assert_msg(keeps(0.07, missed / trials, trials), "%d rounds: %g", rounds, missed);
        }
    }
}
