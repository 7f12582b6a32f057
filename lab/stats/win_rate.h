// A win rate with an interval that respects the pairing of games.
#ifndef LAB_STATS_WIN_RATE_H
#define LAB_STATS_WIN_RATE_H

#include "lab/stats/estimate.h"
#include "lab/stats/pairs.h"

#include <stddef.h>

/// From an entrant's pairs against each of `count` opponents, of which any may be empty.
/// NO_ESTIMATE if all are.
struct estimate win_rate(const struct pairs *opponents, size_t count);

/// The interval of win_rate() misses 5% of the time on average, and more at some rates. This one is
/// corrected for continuity, so that `error` is a limit.
struct estimate win_rate_strictly(const struct pairs *opponents, size_t count, double error);

#endif
