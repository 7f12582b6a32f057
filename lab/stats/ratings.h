// Bradley-Terry ratings on the Elo scale, with intervals that respect the pairing of games.
#ifndef LAB_STATS_RATINGS_H
#define LAB_STATS_RATINGS_H

#include "lab/stats/estimate.h"
#include "lab/stats/pairs.h"

#include <stdbool.h>
#include <stddef.h>

#define NO_ANCHOR SIZE_MAX

/// `table[a * count + b]` is what entrant a made of its pairs against b, for all a and b. The
/// anchor is rated 0, or without one the mean is. Only those linked by games can be compared: the
/// anchor's group, or else the largest. The others get NO_ESTIMATE. False when out of memory.
bool rate_entrants(const struct pairs *table, size_t count, size_t anchor,
                   struct estimate *ratings);

#endif
