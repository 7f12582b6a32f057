#include "lab/stats/stats.h"
#include "tests/lab/stats/simulation.h"

#define COUNT ((size_t)5)

static void meet(struct pairs *table, size_t a, size_t b, struct pairs pairs)
{
    table[a * COUNT + b] = pairs;
    table[b * COUNT + a] = pairs_reversed(&pairs);
}

/// Each pair has a seed of its own, and no score. rounds_test.c has pairs that share their luck.
static bool rate(const struct pairs *table, size_t anchor, struct estimate *ratings)
{
    static const size_t groups[COUNT] = {NO_GROUP, NO_GROUP, NO_GROUP, NO_GROUP, NO_GROUP};
    struct evidence evidence = {COUNT, table, .anchor = anchor, .groups = groups};
    struct rounds *rounds = rounds_create(&evidence);
    struct played_pair pair = {.lead = NAN};
    for (size_t at = 0; rounds && at < COUNT * COUNT; at++) {
        pair.first = at / COUNT;
        pair.second = at % COUNT;
        for (int score = 0; pair.first < pair.second && score < PAIR_SCORES; score++) {
            pair.half_points = score;
            for (int64_t i = 0; i < table[at].counts[score]; i++, pair.seed++) {
                rounds_add(rounds, &pair);
            }
        }
    }
    if (!rounds) {
        return false;
    }
    rounds_finish(rounds);
    bool is_rated = rate_entrants(&evidence, rounds, ratings);
    rounds_destroy(rounds);
    return is_rated;
}

FSM_TEST(a_duel_is_rated_by_its_odds_with_one_drawn_game_added)
{
    struct pairs table[COUNT * COUNT] = {0};
    struct estimate ratings[COUNT];
    meet(table, 1, 3, (struct pairs){{5, 0, 10, 0, 35}});
    double lead = 400 * log10(80.5 / 20.5);
    ck_assert(rate(table, 3, ratings));
    ck_assert_double_eq_tol(ratings[1].value, lead, 1e-6);
    ck_assert(ratings[3].value == 0 && ratings[3].low == 0 && ratings[3].high == 0);
    ck_assert(rate(table, NO_ANCHOR, ratings));
    ck_assert_double_eq_tol(ratings[1].value, lead / 2, 1e-6);
    ck_assert_double_eq_tol(ratings[3].value, -lead / 2, 1e-6);
}

FSM_TEST(perfect_scores_are_finite_and_clearly_ahead)
{
    struct pairs table[COUNT * COUNT] = {0};
    struct estimate ratings[COUNT];
    for (size_t a = 0; a < COUNT; a++) {
        for (size_t b = 0; b < a; b++) {
            meet(table, a, b, (struct pairs){.counts[4] = 1000});
        }
    }
    ck_assert(rate(table, 0, ratings));
    for (size_t i = 1; i < COUNT; i++) {
        ck_assert(isfinite(ratings[i].high) && ratings[i].low > ratings[i - 1].value);
    }
}

FSM_TEST(pairs_that_are_all_split_still_leave_doubt)
{
    struct pairs table[COUNT * COUNT] = {0};
    struct estimate ratings[COUNT];
    meet(table, 0, 1, (struct pairs){.counts[2] = 50});
    ck_assert(rate(table, 0, ratings));
    ck_assert_double_eq_tol(ratings[1].high, 400 / log(10) * Z_95 / (50.5 / 4), 1e-6);
}

FSM_TEST(only_those_linked_by_games_are_rated)
{
    struct pairs table[COUNT * COUNT] = {0}, some = {{1, 0, 2, 0, 3}};
    struct estimate ratings[COUNT];
    ck_assert(rate(table, NO_ANCHOR, ratings) && isnan(ratings[0].value));
    meet(table, 0, 1, some);
    meet(table, 2, 3, some);
    meet(table, 3, 4, some);
    ck_assert(rate(table, NO_ANCHOR, ratings));
    ck_assert(isnan(ratings[0].value) && isnan(ratings[1].value) && ratings[2].value > 0);
    ck_assert(rate(table, 1, ratings));
    ck_assert(ratings[0].value > 0 && isnan(ratings[2].value));
}

/// In a round robin, or with an anchor in games against it alone.
static double coverage(uint64_t *seed, size_t anchor, int pair_count,
                       const struct conditions *conditions)
{
    static const double truth[COUNT] = {0, -200, -50, 80, 170};
    int covered = 0, trials = trial_count(500);
    for (int trial = 0; trial < trials; trial++) {
        struct pairs table[COUNT * COUNT] = {0};
        struct estimate ratings[COUNT];
        for (size_t a = 0; a < (anchor == NO_ANCHOR ? COUNT : 1); a++) {
            for (size_t b = a + 1; b < COUNT; b++) {
                double chance = rate_of_lead(truth[a] - truth[b]);
                meet(table, a, b, play_pairs(seed, chance, conditions, pair_count));
            }
        }
        if (rate(table, anchor, ratings)) {
            for (size_t i = 1; i < COUNT; i++) {
                covered += covers(ratings[i], truth[i]);
            }
        }
    }
    return 100.0 * covered / trials / (COUNT - 1);
}

FSM_TEST_WITHIN(intervals_cover_the_truth_93_to_97_times_in_100, 600)
{
    uint64_t seed = 3;
    for (int i = 0; i < CONDITION_COUNT; i++) {
        for (int pairs = 20; pairs <= 100; pairs += 80) {
            const char *name = all_conditions[i].name;
            double all = coverage(&seed, NO_ANCHOR, pairs, &all_conditions[i]);
            double anchored = coverage(&seed, 0, pairs, &all_conditions[i]);
            note("ratings, %s, %d pairs: %.1f, anchored %.1f\n", name, pairs, all, anchored);
            ck_assert_msg(all >= 93 && all <= 97, "%s, %d: %g", name, pairs, all);
            ck_assert_msg(anchored >= 93 && anchored <= (pairs < 50 ? 98.5 : 97), "%s, %d: %g",
                          name, pairs, anchored);
        }
    }
}
