// The statistics of a tournament: estimates with their intervals, tests, and what a report may
// claim. docs/statistics.md explains the methods.
#ifndef LAB_STATS_STATS_H
#define LAB_STATS_STATS_H

#include <botwright/bot/base.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// How often an interval may miss, or a report claim something false.
#define USUAL_ERROR 0.05

/// 95% of a normal distribution lies within so many standard deviations of its mean.
#define Z_95 1.959963984540054

/// A figure with its uncertainty.
struct estimate {
    double value;
    double low, high; ///< The interval: of 95%, unless another error was asked for.
};

#define NO_ESTIMATE ((struct estimate){NAN, NAN, NAN})

// quantile.c

/// The distance from 0 beyond which, on both sides together, lies the share `error` of a standard
/// normal distribution: 1.96 for 0.05.
double normal_quantile(double error);

/// Likewise for Student's t. More than 100 degrees of `freedom` count as 100, which errs wide.
double student_quantile(double error, double freedom);

/// How far the pairs behind a figure go together because they share seeds. Where there is one
/// opponent, or a seed for each pair, a round is a single pair.
struct sharing {
    double rounds,
        size; ///< So many rounds of so many pairs. Rounds of unequal size count as fewer.
    /// Sums of squared distances from the pairings' means: added up within each round before they
    /// are squared, and each pair's by itself.
    double together, apart;
};

static inline struct sharing unshared(double pairs)
{
    return (struct sharing){.rounds = pairs, .size = 1};
}

// pairs.c

#define PAIR_SCORES 5

/// The two games of a pair share a seed, so they are one observation and not two.
struct pairs {
    /// By half points won: [0] both games lost, [2] one each or two draws, [4] both won.
    int64_t counts[PAIR_SCORES];
};

/// From 0 to 1.
static inline double pair_score(int half_points)
{
    return half_points / 4.0;
}

double pairs_count(const struct pairs *pairs);

/// The win rate, a draw being half a win. NaN if there are no pairs.
double pairs_mean(const struct pairs *pairs);

/// The sum of the squared distances of the scores from `centre`.
double pairs_squares(const struct pairs *pairs, double centre);

/// As the opponent sees them.
struct pairs pairs_reversed(const struct pairs *pairs);

/// Of all distributions of scores with a given mean, the likeliest weighs each score by its count
/// over 1 + tilt * (score - mean), and gives any weight left over to a score of 0 or 1 that was
/// never seen. This finds that tilt. The mean lies strictly between 0 and 1.
double pairs_tilt(const struct pairs *pairs, double mean);

// win_rate.c

/// From an entrant's pairs against each of `count` opponents, of which any may be empty.
/// NO_ESTIMATE if all are.
struct estimate win_rate_in_rounds(const struct pairs *opponents, size_t count,
                                   struct sharing sharing);

/// Likewise, where no two of the pairs share a seed, as against one opponent.
struct estimate win_rate(const struct pairs *opponents, size_t count);

/// The interval of win_rate() misses 5% of the time on average, and more at some rates. This one is
/// corrected for continuity, so that `error` is a limit.
struct estimate win_rate_strictly(const struct pairs *pairs, double error);

// differences.c

/// Sums over the rounds of one entrant's figure less another's.
struct differences {
    double count, sum, squares, cubes;
};

void differences_add(struct differences *differences, double difference);

/// The quantiles for one error and one number of rounds, which take a while to find.
struct confidence {
    double rounds, normal, student;
};

struct confidence confidence_of(double rounds, double error);

/// How far the true difference in win rate may lie from the mean, towards an `end` of 1 or -1. It
/// allows for a round of a kind not yet seen, in which the share `swing` of the pairs go to that
/// end.
double difference_margin(const struct differences *differences, struct confidence confidence,
                         double swing, double end);

/// Of two entrants against one opponent. NO_ESTIMATE if they have no round in common.
struct estimate rate_difference(const struct differences *differences);

// means.c

/// Sums over the pairs that were played out. A pair with a forfeit has no score, and is left out.
struct scores {
    double count;
    double lead, squares; ///< Of each pair's lead over its two games, and of that lead's square.
    double scored;        ///< Of both sides' scores, without their signs.
};

/// As the opponent sees them.
struct scores scores_reversed(struct scores scores);

/// From an entrant's scores against each of `count` opponents, with an interval that may miss in
/// the share `error` of experiments. NO_ESTIMATE if there are too few rounds for that: 5% takes
/// three.
struct estimate score_lead_in_rounds(const struct scores *opponents, size_t count,
                                     struct sharing sharing, double error);

/// Likewise, where no two of the pairs share a seed.
struct estimate score_lead(const struct scores *opponents, size_t count, double error);

/// Of two entrants' leads over one opponent, in the rounds in which neither pair had a forfeit.
struct lead_differences {
    struct differences differences;
    double lead_squares; ///< Of both entrants' own leads.
};

/// In the mean game. NO_ESTIMATE with fewer than three rounds.
struct estimate lead_difference(const struct lead_differences *leads);

/// Sums over the rounds of what a bot counted in each, and of the number of its games there.
struct measure_sums {
    double total, squares;
    double games, game_squares;
    double products; ///< Of each round's total and its games.
};

/// In the mean game. With fewer than three rounds the interval is NaN.
struct estimate measure_mean(const struct measure_sums *sums);

// rank_correlation.c

#define FEWEST_RANKED 6

/// Spearman's, of `count` things with a figure in each list; ties share their ranks. NO_ESTIMATE
/// with fewer than FEWEST_RANKED, or if all in one list are alike.
struct estimate rank_correlation(const double *first, const double *second, size_t count);

// sprt.c

/// Is an entrant ahead by `elo1`, or only by `elo0`?
struct sprt {
    double elo0, elo1;
    double alpha; ///< How often it may say `elo1` when `elo0` is true,
    double beta;  ///< and the other way round.
};

#define SPRT_DEFAULT ((struct sprt){0, 30, 0.05, 0.05})

enum sprt_verdict {
    SPRT_UNDECIDED,
    SPRT_ELO0,
    SPRT_ELO1,
};

struct sprt_state {
    enum sprt_verdict verdict;
    double ratio;        ///< The logarithm of the likelihood ratio.
    double lower, upper; ///< The bounds at which it decides.
};

bot_status sprt_check(const struct sprt *sprt, bot_error *error);

/// Ask after each pair, in the order in which they were scheduled, and stop at the first verdict.
struct sprt_state sprt_judge(const struct sprt *sprt, const struct pairs *pairs);

// rounds.c

#define NO_ANCHOR SIZE_MAX
#define NO_GROUP SIZE_MAX

/// An experiment's results on one game.
struct evidence {
    size_t count;                ///< Of entrants.
    const struct pairs *pairs;   ///< At [a * count + b], what a made of its pairs against b.
    const struct scores *scores; ///< Laid out likewise.
    size_t anchor;               ///< The only one whom the others meet, or NO_ANCHOR.
    const size_t *groups; ///< For each entrant: the first of its rivals for the best, or NO_GROUP.
    bool is_mixed;        ///< Another game's results share the error.
    const struct sprt *sprt; ///< If the games stop at its verdict. Otherwise NULL.
    enum sprt_verdict verdict;
};

/// Both games of a pair, as the first entrant sees them.
struct played_pair {
    int64_t round, seed;
    size_t first, second;
    int half_points;
    double lead; ///< NaN after a forfeit.
};

/// What the evidence's sums do not tell: which pairs were played with the same luck.
struct rounds;

/// The evidence must outlast the rounds. NULL when out of memory.
struct rounds *rounds_create(const struct evidence *evidence);
void rounds_destroy(struct rounds *rounds);

/// Add the very pairs that the evidence sums up, in the order of the schedule. Then finish, and
/// ask.
void rounds_add(struct rounds *rounds, const struct played_pair *pair);
void rounds_finish(struct rounds *rounds);

struct sharing rounds_rate_sharing(const struct rounds *rounds, size_t entrant);
struct sharing rounds_lead_sharing(const struct rounds *rounds, size_t entrant);

/// As in `struct sharing`, for all the pairs.
double rounds_count(const struct rounds *rounds);

/// The sum over the seeds of a's points beyond its means, times b's.
double rounds_product(const struct rounds *rounds, size_t a, size_t b);

/// An entrant's win rate less that of an earlier one of its group, in the rounds in which both met
/// all their opponents. It is the rate against the anchor, or else against all the others alike.
/// Rounds are matched by their number, which is sound even if their pairs share no seed.
struct differences rounds_rate_differences(const struct rounds *rounds, size_t entrant,
                                           size_t rival);

/// The share of that rate that is against opponents whom the entrant never met, and counts as
/// drawn.
double rounds_unmet_share(const struct rounds *rounds, size_t entrant);

/// An entrant's lead over the anchor, less that of the first of its group.
struct lead_differences rounds_lead_differences(const struct rounds *rounds, size_t entrant);

/// By how much the sharing multiplies a variance: at least 1. If the pairs cannot tell, they are
/// taken to go wholly together.
double sharing_factor(struct sharing sharing);

/// For an interval with a normal quantile: more where the rounds are few, as Student's would be.
double sharing_factor_with_doubt(struct sharing sharing);

// ratings.c

/// The anchor is rated 0, or without one the mean is. Only those linked by games can be compared:
/// the anchor's group, or else the largest. The others get NO_ESTIMATE. False when out of memory.
bool rate_entrants(const struct evidence *evidence, const struct rounds *rounds,
                   struct estimate *ratings);

// placings.c

/// One of the sides of a game of a free-for-all.
struct placed {
    size_t entrant;
    double points; ///< The share of the others that it has beaten.
};

/// Counts each two sides of a game as a pair that was won, drawn or lost, in a table for `count`
/// entrants that is laid out as the evidence's.
void placings_tabulate(struct pairs *table, size_t count, const struct placed *sides, size_t seats);

/// What such a table does not tell: which of its results come from one game.
struct placings;

/// The table, which is of games with `seats` sides, must outlast them. NULL when out of memory.
struct placings *placings_create(const struct pairs *table, size_t count, size_t seats);
void placings_destroy(struct placings *placings);

/// Add the very games that the table sums up. Then judge.
void placings_add(struct placings *placings, const struct placed *sides);

struct ranked {
    struct estimate rating; ///< As rate_entrants() gives it without an anchor.
    /// So many are shown to have a higher rating, and a lower one. Any of these claims about any
    /// entrant is false in at most the share USUAL_ERROR of experiments.
    size_t higher, lower;
};

/// Fills in one for each entrant.
void placings_judge(const struct placings *placings, struct ranked *ranked);

/// Adds a game's share of the points to sums for mean_share().
void shares_add(struct differences *shares, double points);

/// NO_ESTIMATE without a game.
struct estimate mean_share(const struct differences *shares);

// significance.c

enum leader {
    LEADER_SECOND = -1,
    LEADER_UNKNOWN,
    LEADER_FIRST,
};

/// As the first of two entrants sees it.
struct pairing_claim {
    struct estimate win_rate,
        score_lead; ///< Their intervals are claims. Either may be NO_ESTIMATE.
    enum leader by_wins, by_score;
};

/// That the first entrant's lead in Elo lies strictly between two values, which may be infinite.
struct test_claim {
    double above, below;
    double error;
};

double claims_error(const struct evidence *evidence);

/// Fills in `claims[a * count + b]` for all a < b.
void claim_pairings(const struct evidence *evidence, struct pairing_claim *claims);

/// Says of each entrant whether another of its group is shown to have a higher win rate.
void claim_best(const struct evidence *evidence, const struct rounds *rounds, bool *is_outdone);

struct test_claim claim_test(const struct sprt *sprt, enum sprt_verdict verdict);

#endif
