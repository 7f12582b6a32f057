// The sequential probability ratio test on pairs of games.
//
// The generalised test: each hypothesis gets the likeliest spread of pair scores that has its mean.
#include "lab/stats/stats.h"

#include <math.h>

#define MAX_ELO 1000

/// Wald's bounds are for hypotheses that are fixed beforehand. These are fitted to the data, and
/// without a margin the test errs too often where most pairs are split. It was found by simulation.
#define MARGIN 0.3

bot_status sprt_check(const struct sprt *sprt, bot_error *error)
{
    if (!(-MAX_ELO <= sprt->elo0 && sprt->elo0 < sprt->elo1 && sprt->elo1 <= MAX_ELO)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the sequential test needs two Elo differences from %d to %d, the lower "
                        "first, not %g and %g",
                        -MAX_ELO, MAX_ELO, sprt->elo0, sprt->elo1);
    }
    if (!(sprt->alpha > 0 && sprt->alpha < 0.5 && sprt->beta > 0 && sprt->beta < 0.5)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the sequential test's error rates must lie between 0 and 0.5");
    }
    return BOT_OK;
}

/// The greatest log-likelihood of any distribution with this mean, but for a constant.
static double best_likelihood(const struct pairs *pairs, double elo)
{
    double mean = 1 / (1 + pow(10, -elo / 400));
    double tilt = pairs_tilt(pairs, mean), sum = 0;
    for (int i = 0; i < PAIR_SCORES; i++) {
        sum -= (double)pairs->counts[i] * log(1 + tilt * (pair_score(i) - mean));
    }
    return sum;
}

struct sprt_state sprt_judge(const struct sprt *sprt, const struct pairs *pairs)
{
    struct sprt_state state = {
        .ratio = best_likelihood(pairs, sprt->elo1) - best_likelihood(pairs, sprt->elo0),
        .lower = log(sprt->beta) - MARGIN,
        .upper = MARGIN - log(sprt->alpha),
    };
    state.verdict = state.ratio >= state.upper   ? SPRT_ELO1
                    : state.ratio <= state.lower ? SPRT_ELO0
                                                 : SPRT_UNDECIDED;
    return state;
}
