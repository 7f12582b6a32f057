// By how much an entrant's score exceeds its opponent's, in the mean game.
//
// Student's interval over pairs, widened for what a few pairs hide: their spread, their skew,
// and the upset that has not happened yet.
#include "lab/stats/stats.h"

/// The skewness that is allowed for, on either side. An exponential distribution has 2.
#define SKEW 3

/// Where fewer points were scored, the next pair might still have brought a swing of six.
#define FEWEST_POINTS (6 * 6)

struct scores scores_reversed(struct scores scores)
{
    scores.lead = 0 - scores.lead; // Never -0.
    return scores;
}

/// Of one pair's lead. Pairs may agree by luck, so it is at least what it would be if each point
/// fell to a side by chance.
static double variance_of(const struct scores *scores)
{
    double seen =
        (scores->squares - scores->lead * scores->lead / scores->count) / (scores->count - 1);
    return fmax(seen, fmax(scores->scored, FEWEST_POINTS) / scores->count);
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

/// The greatest share of upsets that could well have gone unseen. Where the pairs are too few to
/// put that below a half, their games are counted apart, as far as is needed.
static double unseen_upsets(double count, double error)
{
    return 1 - pow(error / 2, 1 / fmax(count, tosses_needed(error)));
}

struct estimate score_lead(const struct scores *opponents, size_t count, double error)
{
    struct scores all = {0};
    for (size_t i = 0; i < count; i++) {
        all.count += opponents[i].count;
        all.lead += opponents[i].lead;
        all.squares += opponents[i].squares;
        all.scored += opponents[i].scored;
    }
    if (2 * all.count < tosses_needed(error)) {
        return NO_ESTIMATE;
    }
    double mean = all.lead / all.count;
    double margin = reach_of(all.count, error) * sqrt(variance_of(&all) / all.count);
    // An upset turns the lead that is left into its opposite.
    margin += 2 * unseen_upsets(all.count, error) * fmax(0, fabs(mean) - margin);
    return (struct estimate){mean / 2, (mean - margin) / 2, (mean + margin) / 2};
}
