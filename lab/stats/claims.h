// What a report may claim, after allowing for all else that it might have claimed.
//
// The claims about pairings are one family, and those about the best of each group another. A
// family holds anything false in at most the share `claims_error()` of experiments.
#ifndef LAB_STATS_CLAIMS_H
#define LAB_STATS_CLAIMS_H

#include "lab/stats/ratings.h"
#include "lab/stats/score_lead.h"
#include "lab/stats/sprt.h"

#define NO_GROUP SIZE_MAX

/// An experiment's results on one game.
struct evidence {
    size_t count;                ///< Of entrants.
    const struct pairs *pairs;   ///< As rate_entrants() takes them.
    const struct scores *scores; ///< Laid out likewise.
    size_t anchor;               ///< The only one whom the others meet, or NO_ANCHOR.
    const size_t *groups;        ///< For each entrant: those it is to be the best of, or NO_GROUP.
    bool is_mixed;               ///< Another game's results share the error.
    const struct sprt *sprt;     ///< If the games stop at its verdict. Otherwise NULL.
    enum sprt_verdict verdict;
};

enum leader {
    LEADER_SECOND = -1,
    LEADER_UNKNOWN,
    LEADER_FIRST,
};

/// As the first of two entrants sees it.
struct pairing_claim {
    struct estimate win_rate,
        score_lead; ///< Their intervals are claims. Either may be NO_ESTIMATE.
    enum leader by_wins, by_score;
};

/// That the first entrant's lead in Elo lies strictly between two values, which may be infinite.
struct test_claim {
    double above, below;
    double error;
};

double claims_error(const struct evidence *evidence);

/// Fills in `claims[a * count + b]` for all a < b.
void claim_pairings(const struct evidence *evidence, struct pairing_claim *claims);

/// Says of each entrant whether another of its group is shown to have a higher win rate. That is
/// the rate against the anchor, or else against all the others alike. False when out of memory.
bool claim_best(const struct evidence *evidence, bool *is_outdone);

struct test_claim claim_test(const struct sprt *sprt, enum sprt_verdict verdict);

#endif
