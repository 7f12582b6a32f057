// The sentences that a report leads with. They only word what lab/stats/claims.h has decided.
#ifndef LAB_STANDINGS_CONCLUSION_H
#define LAB_STANDINGS_CONCLUSION_H

#include <jansson.h>

/// A new array of strings: who is ahead, and then whatever qualifies that.
json_t *conclude(const json_t *standings);

/// Likewise from the standings on two games: each one's verdict, and whether they agree.
json_t *conclude_games_apart(const json_t *parts);

#endif
