// Ratings from free-for-alls whose entrants have known strengths.
#include "tests/lab/stats/simulation.h"

#include <string.h>

#define MOST 12
#define MOST_GAMES 400

enum luck {
    LUCK_PLAIN,   ///< Gumbel's, with which the Bradley-Terry model holds for each two.
    LUCK_TIES,    ///< Most score nothing.
    LUCK_ERRATIC, ///< Every other entrant is either far ahead or forfeits.
};

struct field {
    const char *name;
    size_t count, seats;
    double step; ///< In Elo, between entrants, who come in equal twos.
    enum luck luck;
};

static double true_rating(const struct field *field, size_t entrant)
{
    return field->step * (floor((double)entrant / 2) - ((double)field->count / 2 - 1) / 2);
}

static double draw_merit(uint64_t *seed, const struct field *field, size_t entrant)
{
    double luck = uniform(seed);
    return field->luck == LUCK_TIES ? luck > 0.8
           : field->luck == LUCK_ERRATIC && entrant % 2
               ? (luck - 0.5) * 1e9
               : true_rating(field, entrant) * log(10) / 400 - log(-log(luck));
}

static void play_game(uint64_t *seed, const struct field *field, const size_t *entrants,
                      struct placed *sides)
{
    double merits[MOST];
    for (size_t i = 0; i < field->seats; i++) {
        merits[i] = draw_merit(seed, field, entrants[i]);
    }
    for (size_t i = 0; i < field->seats; i++) {
        double beaten = -0.5;
        for (size_t other = 0; other < field->seats; other++) {
            beaten += (merits[i] > merits[other]) + (merits[i] == merits[other]) / 2.0;
        }
        sides[i] = (struct placed){entrants[i], beaten / (double)(field->seats - 1)};
    }
}

static struct placed games[MOST_GAMES][MOST];

/// Returns the number of games.
static size_t play_rounds(uint64_t *seed, const struct field *field, int rounds)
{
    size_t played = 0, order[MOST] = {0};
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < field->count; i++) {
            size_t other = (size_t)(uniform(seed) * (double)(i + 1));
            order[i] = order[other];
            order[other] = i;
        }
        for (size_t first = 0; first < field->count; first += field->seats) {
            play_game(seed, field, order + first, games[played++]);
        }
    }
    return played;
}

static void rank(const struct field *field, size_t played, struct ranked *ranked)
{
    struct pairs table[MOST * MOST] = {0};
    for (size_t i = 0; i < played; i++) {
        placings_tabulate(table, field->count, games[i], field->seats);
    }
    struct placings *placings = placings_create(table, field->count, field->seats);
    for (size_t i = 0; i < played; i++) {
        placings_add(placings, games[i]);
    }
    placings_judge(placings, ranked);
    placings_destroy(placings);
}

static struct estimate share_of(const struct field *field, size_t played, size_t entrant)
{
    struct differences shares = {0};
    for (size_t i = 0; i < played * field->seats; i++) {
        const struct placed *side = &games[i / field->seats][i % field->seats];
        if (side->entrant == entrant) {
            shares_add(&shares, side->points);
        }
    }
    return mean_share(&shares);
}

static double true_share(const struct field *field, size_t entrant)
{
    double sum = -0.5;
    for (size_t other = 0; other < field->count; other++) {
        sum += rate_of_lead(true_rating(field, entrant) - true_rating(field, other));
    }
    return sum / (double)(field->count - 1);
}

static bool claims_too_much(const struct field *field, const struct ranked *ranked, size_t entrant)
{
    size_t higher = 0, lower = 0;
    for (size_t other = 0; other < field->count; other++) {
        higher += true_rating(field, other) > true_rating(field, entrant);
        lower += true_rating(field, other) < true_rating(field, entrant);
    }
    return ranked[entrant].higher > higher || ranked[entrant].lower > lower;
}

static void simulate(uint64_t *seed, const struct field *field, int rounds)
{
    int trials = trial_count(100), intervals = trials * (int)field->count;
    double rating_misses = 0, share_misses = 0, false_ranks = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct ranked ranked[MOST];
        size_t played = play_rounds(seed, field, rounds);
        rank(field, played, ranked);
        bool is_false = false;
        for (size_t i = 0; i < field->count; i++) {
            rating_misses += !covers(ranked[i].rating, true_rating(field, i));
            share_misses += !covers(share_of(field, played, i), true_share(field, i));
            is_false |= claims_too_much(field, ranked, i);
        }
        false_ranks += is_false;
    }
    note("%s, %d games each: ratings %.1f, points %.1f, false ranks %.1f\n", field->name, rounds,
         100 - 100 * rating_misses / intervals, 100 - 100 * share_misses / intervals,
         100 * false_ranks / trials);
    ck_assert_msg(keeps(0.06, rating_misses / intervals, intervals), "%s", field->name);
    ck_assert_msg(keeps(0.06, share_misses / intervals, intervals), "%s", field->name);
    ck_assert_msg(keeps(USUAL_ERROR, false_ranks / trials, trials), "%s", field->name);
    ck_assert_msg(rounds < 100 || rating_misses / intervals > 0.015, "%s: too wide", field->name);
}

FSM_TEST_WITHIN(intervals_cover_and_equals_are_not_ranked_apart, 600)
{
    static const struct field fields[] = {
        {"three equals", 3, 3},
        {"twelve equals in fours", 12, 4},
        {"the same with ties", 12, 4, .luck = LUCK_TIES},
        {"eight equals, half of them erratic", 8, 8, .luck = LUCK_ERRATIC},
        {"twelve from -300 to +300 in fours", 12, 4, .step = 120},
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        simulate(&seed, &fields[i], 6);
        simulate(&seed, &fields[i], 20);
        simulate(&seed, &fields[i], 100);
    }
}

FSM_TEST(clear_leads_are_shown)
{
    struct field field = {.count = 6, .seats = 3, .step = 250};
    struct ranked ranked[MOST];
    rank(&field, play_rounds(&(uint64_t){1}, &field, 150), ranked);
    for (size_t i = 0; i < field.count; i++) {
        ck_assert(ranked[i].lower == i / 2 * 2 && ranked[i].higher == 4 - i / 2 * 2);
    }
}

FSM_TEST(one_game_rates_its_sides_and_shows_nothing)
{
    struct ranked ranked[MOST];
    memcpy(games[0], (struct placed[]){{3, 1}, {0, 0.5}, {1, 0}}, 3 * sizeof(struct placed));
    rank(&(struct field){.count = 4, .seats = 3}, 1, ranked);
    ck_assert(ranked[3].rating.value > 0 && ranked[3].rating.low < 0 && !ranked[3].lower);
    ck_assert_double_eq_tol(ranked[0].rating.value, 0, 1e-6);
    ck_assert(isnan(ranked[2].rating.value));
}
