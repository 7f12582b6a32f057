// Whole experiments with known truths, and how often a report of them would say something false.
#include "lab/stats/stats.h"
#include "tests/lab/stats/simulation.h"

#define MOST 21

struct design {
    const char *name;
    size_t count;      ///< Of entrants.
    double elos[MOST]; ///< Their true strengths.
    bool has_anchor;   ///< Which is the last entrant.
    size_t sweep_size; ///< The entrants fall into groups of so many. With 0, into none.
    bool shares_seeds; ///< All have the same luck against the anchor, in half of their pairs.
    bool is_mixed;
    int trials;
};

struct trial {
    const struct design *design;
    const struct conditions *conditions;
    enum scoring scoring;
    int pair_count;
    uint64_t seed;
    struct pairs pairs[MOST * MOST];
    struct scores scores[MOST * MOST];
    size_t groups[MOST];
};

static double true_rate(const struct design *design, size_t a, size_t b)
{
    return rate_of_lead(design->elos[a] - design->elos[b]);
}

/// Scores are drawn apart from wins, so that the two ways to show a lead err as often as they can.
static void play_pairing(struct trial *trial, size_t a, size_t b, uint64_t common_seed)
{
    size_t count = trial->design->count;
    double rate = true_rate(trial->design, a, b);
    struct pairs pairs = {0};
    for (int i = 0; i < trial->pair_count; i++) {
        uint64_t *luck = trial->design->shares_seeds && i % 2 ? &common_seed : &trial->seed;
        pairs.counts[play_pair(luck, rate, trial->conditions)]++;
    }
    trial->pairs[a * count + b] = pairs;
    trial->pairs[b * count + a] = pairs_reversed(&pairs);
    trial->scores[a * count + b] =
        score_pairs(&trial->seed, trial->scoring, 10 * rate, 10 * (1 - rate), trial->pair_count);
}

static struct evidence play(struct trial *trial)
{
    const struct design *design = trial->design;
    size_t anchor = design->has_anchor ? design->count - 1 : NO_ANCHOR;
    uint64_t common_seed = ~trial->seed;
    for (size_t a = 0; a < design->count; a++) {
        trial->groups[a] = design->sweep_size && a != anchor ? a / design->sweep_size : NO_GROUP;
        for (size_t b = a + 1; b < design->count; b++) {
            if (!design->has_anchor || b == anchor) {
                play_pairing(trial, a, b, common_seed);
            }
        }
    }
    return (struct evidence){design->count, trial->pairs,  trial->scores,
                             anchor,        trial->groups, .is_mixed = design->is_mixed};
}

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
    ck_assert(claim_best(evidence, is_outdone));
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
static struct errors simulate(struct trial *trial, int trials)
{
    struct errors errors = {0};
    for (int i = 0; i < trials; i++) {
        bool pairings = false, best = false;
        for (int game = 0; game <= trial->design->is_mixed; game++) {
            struct evidence evidence = play(trial);
            pairings |= has_false_pairing(trial->design, &evidence);
            best |= trial->design->sweep_size && has_false_best(trial->design, &evidence);
        }
        errors.pairings += (double)pairings / trials;
        errors.best += (double)best / trials;
    }
    return errors;
}

/// Each length is tried under each of the conditions, with another way of scoring for each.
static void check_design(struct design design)
{
    static const int pair_counts[] = {3, 7, 20, 100};
    static struct trial trial = {.seed = 8};
    int trials = trial_count(design.trials);
    note("%s:", design.name);
    for (size_t i = 0; i < sizeof pair_counts / sizeof *pair_counts; i++) {
        struct errors worst = {0}, mean = {0};
        for (int j = 0; j < CONDITION_COUNT; j++) {
            trial = (struct trial){&design, &all_conditions[j], (enum scoring)(SCORING_ROUTS - j),
                                   pair_counts[i], .seed = trial.seed};
            struct errors errors = simulate(&trial, trials);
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

FSM_TEST_WITHIN(a_duel_keeps_its_error_rate, 600)
{
    check_design((struct design){"equal duel", 2, .trials = 400});
    check_design((struct design){"duel, 15 Elo", 2, {15}, .trials = 200});
    check_design((struct design){"duel, 400 Elo", 2, {400}, .trials = 200});
    check_design((struct design){"equal duel on two games", 2, .is_mixed = true, .trials = 400});
}

FSM_TEST_WITHIN(so_does_the_best_of_twenty_equals, 600)
{
    struct design design = {"twenty equals", 21, .has_anchor = true, .sweep_size = 20,
                            .trials = 40};
    check_design(design);
    design.name = "twenty equals, shared seeds";
    design.shares_seeds = true;
    check_design(design);
}

FSM_TEST_WITHIN(so_do_ablations_and_several_sweeps_at_once, 600)
{
    check_design((struct design){"ablation", 3, {0, 0, 300}, true, 2, .trials = 200});
    check_design((struct design){
        "four sweeps", 13, {0, 0, 0, 100, 100, 50, -200, -200, -200}, true, 3, .trials = 40});
}

FSM_TEST_WITHIN(so_does_a_round_robin, 600)
{
    check_design((struct design){"three equals", 3, .sweep_size = 3, .trials = 100});
    check_design(
        (struct design){"five", 5, {100, 100, 80, 0, -300}, .sweep_size = 5, .trials = 40});
    check_design((struct design){"round robin of twenty", 20, .sweep_size = 20, .trials = 5});
}

FSM_TEST(real_differences_are_found)
{
    static const struct design design = {"", 4, {200, -100, -100}, true, .sweep_size = 3};
    static struct trial trial = {&design, all_conditions, SCORING_CHANCE, 100, .seed = 9};
    struct evidence evidence = play(&trial);
    struct pairing_claim claims[4 * 4];
    bool is_outdone[4];
    claim_pairings(&evidence, claims);
    ck_assert(claims[3].by_wins == LEADER_FIRST && claims[3].by_score == LEADER_FIRST);
    ck_assert(claims[7].by_wins == LEADER_SECOND && claims[7].by_score == LEADER_SECOND);
    ck_assert(claim_best(&evidence, is_outdone));
    ck_assert(!is_outdone[0] && is_outdone[1] && is_outdone[2] && !is_outdone[3]);
}

FSM_TEST(easier_opponents_in_a_shard_make_nobody_the_best)
{
    // 0 has met only the weak 2, and 1 only the strong 3.
    struct pairs won = {.counts[4] = 500}, lost = pairs_reversed(&won);
    struct pairs pairs[4 * 4] = {[2] = won, [8] = lost, [7] = lost, [13] = won};
    struct evidence evidence = {4, pairs, .anchor = NO_ANCHOR, .groups = (size_t[4]){0}};
    bool is_outdone[4];
    ck_assert(claim_best(&evidence, is_outdone));
    ck_assert(!is_outdone[1]);
}
