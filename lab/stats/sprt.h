// The sequential probability ratio test on pairs of games.
#ifndef LAB_STATS_SPRT_H
#define LAB_STATS_SPRT_H

#include "lab/stats/pairs.h"

#include <botwright/bot/base.h>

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

#endif
