// By how much an entrant's score exceeds its opponent's, in the mean game.
#ifndef LAB_STATS_SCORE_LEAD_H
#define LAB_STATS_SCORE_LEAD_H

#include "lab/stats/estimate.h"

#include <stddef.h>

/// Sums over the pairs that were played out. A pair with a forfeit has no score, and is left out.
struct scores {
    double count;
    double lead, squares; ///< Of each pair's lead over its two games, and of that lead's square.
    double scored;        ///< Of both sides' scores, without their signs.
};

/// As the opponent sees them.
struct scores scores_reversed(struct scores scores);

/// From an entrant's scores against each of `count` opponents, with an interval that may miss in
/// the share `error` of experiments. NO_ESTIMATE if there are too few pairs for that: 5% takes
/// three.
struct estimate score_lead(const struct scores *opponents, size_t count, double error);

#endif
