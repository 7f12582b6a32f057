// The strengths of a Bradley-Terry model, as log odds, fitted by Newton's method.
#ifndef LAB_STATS_BRADLEY_TERRY_H
#define LAB_STATS_BRADLEY_TERRY_H

#include "lab/stats/stats.h"

#define ELO_PER_LOG_ODDS 173.71779276130073 // 400 / ln 10

struct fit {
    const struct pairs *table; ///< At [a * count + b], what a made of its meetings with b.
    size_t count;
    double weight; ///< Of each of the table's results.

    size_t size; ///< Of the group that is rated, or 0. All below are by place in that group.
    struct member {
        size_t entrant;
        double opponents, strength, surplus, step;
    } * members;
    /// Of the information matrix, with 1 added throughout. That adds 1 / size^2 throughout here.
    double *inverse;
};

/// For a fit that has its table, count and weight. It rates those whom games link to the anchor,
/// who takes place 0, or with NO_ANCHOR the largest such group. Their mean strength is 0. False
/// when out of memory. Close it in any case.
bool fit_open(struct fit *fit, size_t anchor);
void fit_close(struct fit *fit);

static inline const struct pairs *fit_pairs(const struct fit *fit, size_t a, size_t b)
{
    return &fit->table[fit->members[a].entrant * fit->count + fit->members[b].entrant];
}

struct meeting {
    double count, points; ///< Of pairs, each worth one point.
    double prior;         ///< Imagined drawn pairs, which keep a perfect score finite.
    double expected;      ///< The win rate that the strengths give.
};

struct meeting fit_meeting(const struct fit *fit, size_t a, size_t b);

#endif
