// A win rate with an interval that respects the pairing of games.
//
// Wilson's score interval, carried over from two outcomes to the five of a pair.
//
// A rate is admitted if the one observed lies within z standard errors of it. The error is that
// of the likeliest distribution with the rate on trial, not that of the sample, so it does not
// vanish when every pair ended alike. Pairs that share a seed count as fewer, as far as they go
// together.
#include "lab/stats/stats.h"

#define BISECTIONS 32

/// So many pairs' worth of doubt that the opponents differ at all.
#define PRIOR_PAIRS 3

/// The share of the variance that is left within opponents. The rest is no matter of chance, since
/// the schedule fixes how often each is met.
static double share_within(const struct pairs *opponents, size_t count, const struct pairs *all)
{
    double squares = 0, freedom = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs_count(&opponents[i]) > 0) {
            squares += pairs_squares(&opponents[i], pairs_mean(&opponents[i]));
            freedom += pairs_count(&opponents[i]) - 1;
        }
    }
    double all_squares = pairs_squares(all, pairs_mean(all));
    if (all_squares == 0) {
        return 1;
    }
    double variance = all_squares / (pairs_count(all) - 1);
    return fmin(1, (squares / variance + PRIOR_PAIRS) / (freedom + PRIOR_PAIRS));
}

/// The last rate admitted on the way from the observed one to `end`. Of the gap between the two,
/// `slack` is forgiven, and the square of the rest may be `limit` times a pair's variance.
static double find_bound(const struct pairs *pairs, double limit, double slack, double end)
{
    double observed = pairs_mean(pairs), admitted = observed, refused = end;
    for (int round = 0; round < BISECTIONS && observed != end; round++) {
        double rate = (admitted + refused) / 2;
        double gap = observed - rate, rest = fabs(gap) - slack;
        // The likeliest distribution has the variance gap / tilt.
        double distance = rest > 0 ? rest * rest * pairs_tilt(pairs, rate) / gap : 0;
        *(distance <= limit ? &admitted : &refused) = rate;
    }
    return refused;
}

static struct pairs pool(const struct pairs *opponents, size_t count)
{
    struct pairs all = {0};
    for (size_t i = 0; i < count; i++) {
        for (int score = 0; score < PAIR_SCORES; score++) {
            all.counts[score] += opponents[i].counts[score];
        }
    }
    return all;
}

/// `slack` is in pairs.
static struct estimate estimate_rate(const struct pairs *opponents, size_t count,
                                     struct sharing sharing, double z, double slack)
{
    struct pairs all = pool(opponents, count);
    if (pairs_count(&all) == 0) {
        return NO_ESTIMATE;
    }
    double share = share_within(opponents, count, &all) * sharing_factor_with_doubt(sharing);
    double limit = z * z * share / pairs_count(&all), rate = pairs_mean(&all);
    slack /= pairs_count(&all);
    // So many rounds may go wholly one way, without one of them having been seen.
    double unseen = z * z / (sharing.rounds + z * z);
    return (struct estimate){rate, fmin(find_bound(&all, limit, slack, 0), rate - unseen * rate),
                             fmax(find_bound(&all, limit, slack, 1), rate + unseen * (1 - rate))};
}

struct estimate win_rate_in_rounds(const struct pairs *opponents, size_t count,
                                   struct sharing sharing)
{
    return estimate_rate(opponents, count, sharing, Z_95, 0);
}

struct estimate win_rate(const struct pairs *opponents, size_t count)
{
    struct pairs all = pool(opponents, count);
    return win_rate_in_rounds(opponents, count, unshared(pairs_count(&all)));
}

struct estimate win_rate_strictly(const struct pairs *pairs, double error)
{
    return estimate_rate(pairs, 1, unshared(pairs_count(pairs)), normal_quantile(error), 0.5);
}
