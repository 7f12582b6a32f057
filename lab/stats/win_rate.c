// Wilson's score interval, carried over from two outcomes to the five of a pair.
//
// A rate is admitted if the one observed lies within Z_95 standard errors of it. The error is that
// of the likeliest distribution with the rate on trial, not that of the sample, so it does not
// vanish when every pair ended alike.
#include "lab/stats/win_rate.h"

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

/// The last rate admitted on the way from the observed one to `end`.
static double find_bound(const struct pairs *pairs, double share, double end)
{
    double observed = pairs_mean(pairs), admitted = observed, refused = end;
    double limit = Z_95 * Z_95 * share / pairs_count(pairs);
    for (int round = 0; round < BISECTIONS && observed != end; round++) {
        double rate = (admitted + refused) / 2;
        // The likeliest distribution has the variance gap / tilt, so this is gap^2 / variance.
        double distance = (observed - rate) * pairs_tilt(pairs, rate);
        *(distance <= limit ? &admitted : &refused) = rate;
    }
    return refused;
}

struct estimate win_rate(const struct pairs *opponents, size_t count)
{
    struct pairs all = {0};
    for (size_t i = 0; i < count; i++) {
        for (int score = 0; score < PAIR_SCORES; score++) {
            all.counts[score] += opponents[i].counts[score];
        }
    }
    if (pairs_count(&all) == 0) {
        return NO_ESTIMATE;
    }
    double share = share_within(opponents, count, &all);
    return (struct estimate){pairs_mean(&all), find_bound(&all, share, 0),
                             find_bound(&all, share, 1)};
}
