// Figures of the mean game: an entrant's lead in score, two entrants' difference in it, and what a
// bot measures for itself.
//
// Student's interval over rounds, widened for what a few rounds hide: their spread, their skew,
// and the upset that has not happened yet.
#include "lab/stats/stats.h"

/// The skewness that is allowed for, on either side. An exponential distribution has 2.
#define SKEW 3

/// Where fewer points were scored, the next pair might still have brought a swing of six.
#define FEWEST_POINTS (6 * 6)

/// Entrants that always had the same lead are still given the spread of so many unrelated rounds.
#define DOUBTED_ROUNDS 3

struct scores scores_reversed(struct scores scores)
{
    scores.lead = 0 - scores.lead; // Never -0.
    return scores;
}

static double sample_variance(double count, double sum, double squares)
{
    return (squares - sum * sum / count) / (count - 1);
}

/// What each pair adds to the variance of the total lead. Pairs may agree by luck, so it is at
/// least what it would be if each point fell to a side by chance.
static double variance_of(const struct scores *scores, struct sharing sharing)
{
    double seen = sample_variance(scores->count, scores->lead, scores->squares);
    double within = sharing.apart / (scores->count - sharing.size);
    double shared = sharing_factor(sharing) * fmax(within, scores->scored / scores->count);
    return fmax(fmax(seen, shared), FEWEST_POINTS * sharing.size / sharing.rounds);
}

/// In standard errors. The term for skew is the first of Cornish and Fisher's expansion of t.
static double reach_of(double count, double error)
{
    double z = normal_quantile(error);
    return fmax(student_quantile(error, count - 1), z + SKEW * (2 * z * z + 1) / (6 * sqrt(count)));
}

/// So many tosses of a fair coin all fall alike less often than `error`.
static double tosses_needed(double error)
{
    return floor(log2(2 / error)) + 1;
}

/// The greatest share of upsets that could well have gone unseen. Where the rounds are too few to
/// put that below a half, their games are counted apart, as far as is needed.
static double unseen_upsets(double count, double error)
{
    return 1 - pow(error / 2, 1 / fmax(count, tosses_needed(error)));
}

static bool are_too_few(double rounds, double error)
{
    return 2 * rounds < tosses_needed(error);
}

/// From the mean over pairs and that mean's variance to the figure for one game.
static struct estimate lead_a_game(double mean, double variance, double rounds, double error)
{
    double margin = reach_of(rounds, error) * sqrt(variance);
    // An upset turns the lead that is left into its opposite.
    margin += 2 * unseen_upsets(rounds, error) * fmax(0, fabs(mean) - margin);
    return (struct estimate){mean / 2, (mean - margin) / 2, (mean + margin) / 2};
}

static struct scores pool(const struct scores *opponents, size_t count)
{
    struct scores all = {0};
    for (size_t i = 0; i < count; i++) {
        all.count += opponents[i].count;
        all.lead += opponents[i].lead;
        all.squares += opponents[i].squares;
        all.scored += opponents[i].scored;
    }
    return all;
}

struct estimate score_lead_in_rounds(const struct scores *opponents, size_t count,
                                     struct sharing sharing, double error)
{
    if (are_too_few(sharing.rounds, error)) {
        return NO_ESTIMATE;
    }
    struct scores all = pool(opponents, count);
    return lead_a_game(all.lead / all.count, variance_of(&all, sharing) / all.count, sharing.rounds,
                       error);
}

struct estimate score_lead(const struct scores *opponents, size_t count, double error)
{
    return score_lead_in_rounds(opponents, count, unshared(pool(opponents, count).count), error);
}

struct estimate lead_difference(const struct lead_differences *leads)
{
    const struct differences *differences = &leads->differences;
    double count = differences->count;
    if (are_too_few(count, USUAL_ERROR)) {
        return NO_ESTIMATE;
    }
    double seen = sample_variance(count, differences->sum, differences->squares);
    double least = fmax(DOUBTED_ROUNDS * leads->lead_squares / count, FEWEST_POINTS) / count;
    return lead_a_game(differences->sum / count, fmax(seen, least) / count, count, USUAL_ERROR);
}

struct estimate measure_mean(const struct measure_sums *sums)
{
    double mean = sums->total / sums->games;
    double rounds = sums->games * sums->games / sums->game_squares;
    double squares = sums->squares - mean * (2 * sums->products - mean * sums->game_squares);
    if (are_too_few(rounds, USUAL_ERROR) || !isfinite(squares)) {
        return (struct estimate){mean, NAN, NAN};
    }
    double variance = fmax(0, squares) / (sums->games * sums->games) * rounds / (rounds - 1);
    // Here an upset is a round in which nothing was counted, or twice as much.
    double margin = fmax(reach_of(rounds, USUAL_ERROR) * sqrt(variance),
                         unseen_upsets(rounds, USUAL_ERROR) * fabs(mean));
    return (struct estimate){mean, mean - margin, mean + margin};
}
