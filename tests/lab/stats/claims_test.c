// Whole experiments with known truths, and how often a report of them would say something false.
#include "tests/lab/stats/fake_tournament.h"

static struct fake_tournament tournament = {.seed = 8};

static bool is_false(struct estimate interval, enum leader leader, double truth, double even)
{
    return truth < interval.low || truth > interval.high ||
           (leader != LEADER_UNKNOWN && leader * (truth - even) <= 0);
}

static bool has_false_pairing(const struct design *design, const struct evidence *evidence)
{
    struct pairing_claim claims[MOST * MOST];
    claim_pairings(evidence, claims);
    bool found = false;
    for (size_t a = 0; a < design->count; a++) {
        for (size_t b = a + 1; b < design->count; b++) {
            const struct pairing_claim *claim = &claims[a * design->count + b];
            double rate = true_rate(design, a, b);
            found |= is_false(claim->win_rate, claim->by_wins, rate, 0.5) ||
                     is_false(claim->score_lead, claim->by_score, 20 * rate - 10, 0);
        }
    }
    return found;
}

/// Whether anyone is ruled out who is the best of a group, or as good.
static bool has_false_best(const struct design *design, const struct evidence *evidence)
{
    bool is_outdone[MOST], found = false;
    claim_best(evidence, tournament.rounds, is_outdone);
    for (size_t a = 0; a < design->count; a++) {
        bool is_best = true;
        for (size_t b = 0; b < design->count; b++) {
            is_best &=
                evidence->groups[a] != evidence->groups[b] || design->elos[a] >= design->elos[b];
        }
        found |= is_best && is_outdone[a];
    }
    return found;
}

struct errors {
    double pairings, best;
};

/// A mixed experiment errs if either game does, which covers what it says of their agreement.
static struct errors simulate(const struct design *design, struct setting setting, int trials)
{
    struct errors errors = {0};
    for (int i = 0; i < trials; i++) {
        bool pairings = false, best = false;
        for (int game = 0; game <= design->is_mixed; game++) {
            fake_tournament_play(&tournament, design, setting);
            pairings |= has_false_pairing(design, &tournament.evidence);
            best |= design->sweep_size && has_false_best(design, &tournament.evidence);
        }
        errors.pairings += (double)pairings / trials;
        errors.best += (double)best / trials;
    }
    return errors;
}

/// Each length is tried under each of the conditions, with another way of scoring for each.
static void check_sharing(struct design design, double sharing)
{
    static const int pair_counts[] = {3, 7, 20, 100};
    int trials = trial_count(design.trials);
    note("%s, sharing %g:", design.name, sharing);
    for (size_t i = 0; i < sizeof pair_counts / sizeof *pair_counts; i++) {
        struct errors worst = {0}, mean = {0};
        for (int j = 0; j < CONDITION_COUNT; j++) {
            struct setting setting = {&all_conditions[j], (enum scoring)(SCORING_ROUTS - j),
                                      pair_counts[i], .sharing = sharing};
            struct errors errors = simulate(&design, setting, trials);
            worst.pairings = fmax(worst.pairings, errors.pairings);
            worst.best = fmax(worst.best, errors.best);
            mean.pairings += errors.pairings / CONDITION_COUNT;
            mean.best += errors.best / CONDITION_COUNT;
        }
        note(" %.1f / %.1f |", 100 * worst.pairings, 100 * worst.best);
        ck_assert_msg(
            keeps(USUAL_ERROR, fmax(worst.pairings, worst.best), trials) &&
                keeps(USUAL_ERROR, fmax(mean.pairings, mean.best), trials * CONDITION_COUNT),
            "%s, %d pairs: %g and %g", design.name, pair_counts[i], worst.pairings, worst.best);
    }
    note("\n");
}

/// A duel has nobody to share its luck with.
static void check_design(struct design design)
{
    for (int i = 0; i < (design.count > 2 ? SHARING_COUNT : 1); i++) {
        check_sharing(design, all_sharings[i]);
    }
}

FSM_TEST_WITHIN(a_duel_keeps_its_error_rate, 600)
{
    check_design((struct design){"equal duel", 2, .trials = 400});
    check_design((struct design){"duel, 15 Elo", 2, {15}, .trials = 200});
    check_design((struct design){"duel, 400 Elo", 2, {400}, .trials = 200});
    check_design((struct design){"equal duel on two games", 2, .is_mixed = true, .trials = 400});
}

FSM_TEST_WITHIN(so_does_the_best_of_twenty_equals, 600)
{
    check_design(
        (struct design){"twenty equals", 21, .has_anchor = true, .sweep_size = 20, .trials = 10});
}

FSM_TEST_WITHIN(so_do_ablations_and_several_sweeps_at_once, 600)
{
    check_design((struct design){"ablation", 3, {0, 0, 300}, true, 2, .trials = 40});
    check_design((struct design){
        "four sweeps", 13, {0, 0, 0, 100, 100, 50, -200, -200, -200}, true, 3, .trials = 10});
}

FSM_TEST_WITHIN(so_does_a_round_robin, 600)
{
    check_design((struct design){"three equals", 3, .sweep_size = 3, .trials = 30});
    check_design(
        (struct design){"five", 5, {100, 100, 80, 0, -300}, .sweep_size = 5, .trials = 10});
    check_design((struct design){"round robin of twenty", 20, .sweep_size = 20, .trials = 2});
}

FSM_TEST(real_differences_are_found)
{
    static const struct design design = {"", 4, {200, -100, -100}, true, .sweep_size = 3};
    fake_tournament_play(&tournament, &design,
                         (struct setting){all_conditions, SCORING_CHANCE, .round_count = 100});
    struct pairing_claim claims[4 * 4];
    bool is_outdone[4];
    claim_pairings(&tournament.evidence, claims);
    ck_assert(claims[3].by_wins == LEADER_FIRST && claims[3].by_score == LEADER_FIRST);
    ck_assert(claims[7].by_wins == LEADER_SECOND && claims[7].by_score == LEADER_SECOND);
    claim_best(&tournament.evidence, tournament.rounds, is_outdone);
    ck_assert(!is_outdone[0] && is_outdone[1] && is_outdone[2] && !is_outdone[3]);
}

FSM_TEST(so_are_they_in_a_short_round_robin)
{
    static const struct design design = {"", 12, {150}, .sweep_size = 12};
    fake_tournament_play(&tournament, &design,
                         (struct setting){all_conditions, SCORING_STEADY, .round_count = 30});
    bool is_outdone[12];
    claim_best(&tournament.evidence, tournament.rounds, is_outdone);
    for (size_t i = 0; i < design.count; i++) {
        ck_assert(is_outdone[i] == (i > 0));
    }
}

FSM_TEST(easier_opponents_in_a_shard_make_nobody_the_best)
{
    // 0 has met only the weak 2, and 1 only the strong 3.
    fake_tournament_begin(&tournament, &(struct design){"", 4, .sweep_size = 4});
    for (int round = 0; round < 500; round++) {
        fake_tournament_add(&tournament, (struct played_pair){round, round, 0, 2, .half_points = 4},
                            0);
        fake_tournament_add(&tournament, (struct played_pair){round, round, 1, 3, .half_points = 0},
                            0);
    }
    fake_tournament_finish(&tournament);
    bool is_outdone[4];
    claim_best(&tournament.evidence, tournament.rounds, is_outdone);
    ck_assert(!is_outdone[1]);
}
