// Bradley-Terry ratings on the Elo scale, with intervals that respect the pairing of games.
//
// Their variance is a sandwich estimate whose unit is the pair, so it assumes nothing about draws
// or about how a pair's games hang together. It is then multiplied by as much as the pairs of a
// round go together.
#include "lab/stats/bradley_terry.h"

#include <stdlib.h>

#define TOLERANCE 1e-9

/// Scores that all came out alike are still given the spread of so many pairs of unknown outcome.
#define DOUBTED_PAIRS 4

struct sandwich {
    struct fit fit;
    const struct rounds *rounds;
    double *spreads; ///< The variance of the points scored in each meeting.
};

/// How far a point that `a` takes from `b` moves the strength of `member`.
static double influence(const struct fit *fit, size_t member, size_t a, size_t b)
{
    return fit->inverse[member * fit->size + a] - fit->inverse[member * fit->size + b];
}

static double spread_of(const struct fit *fit, size_t a, size_t b)
{
    struct meeting meeting = fit_meeting(fit, a, b);
    double rate = meeting.expected, widest = rate * (1 - rate);
    // The fit leans towards each pair by its leverage, which hides that much of its residual.
    double leverage = widest * (influence(fit, a, a, b) - influence(fit, b, a, b));
    double seen = pairs_squares(fit_pairs(fit, a, b), rate) / (1 - leverage);
    double least = fmin(meeting.count, 2 * meeting.prior * DOUBTED_PAIRS) * widest;
    return fmax(seen, least) + meeting.prior * (rate - 0.5) * (rate - 0.5);
}

/// How far a point beyond its means for `other` moves the rating of `member`. An anchor has place
/// 0.
static double weight_of(const struct fit *fit, size_t member, size_t other, bool is_anchored)
{
    return fit->inverse[member * fit->size + other] - (is_anchored ? fit->inverse[other] : 0);
}

/// The sandwich's variance with the round as its unit, about the pairings' own means.
static double squares_by_round(const struct sandwich *sandwich, size_t member, bool is_anchored)
{
    const struct fit *fit = &sandwich->fit;
    double squares = 0;
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < fit->size; b++) {
            squares +=
                weight_of(fit, member, a, is_anchored) * weight_of(fit, member, b, is_anchored) *
                rounds_product(sandwich->rounds, fit->members[a].entrant, fit->members[b].entrant);
        }
    }
    return squares;
}

static double variance_of(const struct sandwich *sandwich, size_t member, bool is_anchored)
{
    const struct fit *fit = &sandwich->fit;
    double variance = 0, apart = 0, shifts = 0, shift_squares = 0;
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < a; b++) {
            const struct pairs *pairs = fit_pairs(fit, a, b);
            double count = pairs_count(pairs);
            double shift =
                weight_of(fit, member, a, is_anchored) - weight_of(fit, member, b, is_anchored);
            variance += shift * shift * sandwich->spreads[a * fit->size + b];
            apart += count > 0 ? shift * shift * pairs_squares(pairs, pairs_mean(pairs)) : 0;
            shifts += count * fabs(shift);
            shift_squares += count * shift * shift;
        }
    }
    // A round's size counts each pair by its bearing on this rating. Against an anchor it is 1.
    struct sharing sharing = {
        .rounds = rounds_count(sandwich->rounds),
        .size = shifts > 0 ? shifts * shifts / shift_squares / rounds_count(sandwich->rounds) : 1,
        .together = squares_by_round(sandwich, member, is_anchored),
        .apart = apart > TOLERANCE * variance ? apart : 0,
    };
    return variance * sharing_factor_with_doubt(sharing);
}

static struct estimate rating_of(const struct sandwich *sandwich, size_t member, bool is_anchored)
{
    const struct fit *fit = &sandwich->fit;
    double origin = is_anchored ? fit->members[0].strength : 0;
    double elo = ELO_PER_LOG_ODDS * (fit->members[member].strength - origin);
    double margin = ELO_PER_LOG_ODDS * Z_95 * sqrt(variance_of(sandwich, member, is_anchored));
    return (struct estimate){elo, elo - margin, elo + margin};
}

static void rate_group(struct sandwich *sandwich, bool is_anchored, struct estimate *ratings)
{
    const struct fit *fit = &sandwich->fit;
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < a; b++) {
            sandwich->spreads[a * fit->size + b] = spread_of(fit, a, b);
        }
    }
    for (size_t i = 0; i < fit->size; i++) {
        ratings[fit->members[i].entrant] = rating_of(sandwich, i, is_anchored);
    }
}

bool rate_entrants(const struct evidence *evidence, const struct rounds *rounds,
                   struct estimate *ratings)
{
    size_t count = evidence->count, anchor = evidence->anchor;
    if (count == 0) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        ratings[i] = NO_ESTIMATE;
    }
    struct sandwich sandwich = {
        {evidence->pairs, count, .weight = 1}, rounds, calloc(count * count, sizeof(double))};
    bool has_memory = sandwich.spreads && fit_open(&sandwich.fit, anchor);
    if (has_memory) {
        rate_group(&sandwich, anchor < count, ratings);
    }
    fit_close(&sandwich.fit);
    free(sandwich.spreads);
    return has_memory;
}
