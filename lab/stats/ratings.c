// Bradley-Terry ratings on the Elo scale, with intervals that respect the pairing of games.
//
// Strengths are log odds, fitted by Newton's method. Their variance is a sandwich estimate whose
// unit is the pair, so it assumes nothing about draws or about how a pair's games hang together.
// It is then multiplied by as much as the pairs of a round go together.
#include "lab/stats/stats.h"

#include <stdlib.h>

#define ELO_PER_LOG_ODDS 173.71779276130073 // 400 / ln 10
#define MAX_ROUNDS 200
#define TOLERANCE 1e-9

/// Scores that all came out alike are still given the spread of so many pairs of unknown outcome.
#define DOUBTED_PAIRS 4

struct fit {
    const struct pairs *table;
    const struct rounds *rounds;
    size_t count; ///< Of the table's rows.
    size_t size;  ///< Of the group that is rated. All below are by place in that group.
    struct member {
        size_t entrant;
        double opponents, strength, surplus, step;
    } * members;
    double *inverse; ///< Of the information matrix.
    double *spreads; ///< The variance of the points scored in each meeting.
};

static const struct pairs *pairs_of(const struct fit *fit, size_t a, size_t b)
{
    return &fit->table[fit->members[a].entrant * fit->count + fit->members[b].entrant];
}

static bool is_member(const struct fit *fit, size_t entrant)
{
    for (size_t i = 0; i < fit->size; i++) {
        if (fit->members[i].entrant == entrant) {
            return true;
        }
    }
    return false;
}

/// Makes the group all those whom games link to `first`, who takes place 0.
static void gather(struct fit *fit, size_t first)
{
    fit->members[0] = (struct member){.entrant = first};
    fit->size = 1;
    for (size_t i = 0; i < fit->size; i++) {
        const struct pairs *row = &fit->table[fit->members[i].entrant * fit->count];
        for (size_t other = 0; other < fit->count; other++) {
            bool have_met = pairs_count(&row[other]) > 0;
            fit->members[i].opponents += have_met;
            if (have_met && !is_member(fit, other)) {
                fit->members[fit->size++] = (struct member){.entrant = other};
            }
        }
    }
}

static size_t find_largest_group(struct fit *fit)
{
    size_t best = 0, best_size = 0;
    for (size_t first = 0; first < fit->count && 2 * best_size < fit->count; first++) {
        gather(fit, first);
        if (fit->size > best_size) {
            best = first;
            best_size = fit->size;
        }
    }
    return best;
}

struct meeting {
    double count, points; ///< Of pairs, each worth one point.
    double prior;         ///< Imagined drawn pairs, which keep a perfect score finite.
    double expected;      ///< The win rate that the strengths give.
};

/// The prior is one drawn game in a duel, and shared out among those who have many opponents.
static struct meeting meeting_of(const struct fit *fit, size_t a, size_t b)
{
    const struct member *own = &fit->members[a], *other = &fit->members[b];
    const struct pairs *pairs = pairs_of(fit, a, b);
    double count = pairs_count(pairs);
    if (count == 0) {
        return (struct meeting){0};
    }
    return (struct meeting){
        .count = count,
        .points = count * pairs_mean(pairs),
        .prior = (1 - (1 - 1 / own->opponents) * (1 - 1 / other->opponents)) / 2,
        .expected = 1 / (1 + exp(other->strength - own->strength)),
    };
}

/// In place, by Gauss and Jordan. A positive definite matrix needs no pivoting.
static void invert(double *matrix, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        double *pivot_row = &matrix[k * size], pivot = pivot_row[k];
        pivot_row[k] = 1;
        for (size_t j = 0; j < size; j++) {
            pivot_row[j] /= pivot;
        }
        for (size_t i = 0; i < size; i++) {
            if (i == k) {
                continue;
            }
            double *row = &matrix[i * size], factor = row[k];
            row[k] = 0;
            for (size_t j = 0; j < size; j++) {
                row[j] -= factor * pivot_row[j];
            }
        }
    }
}

/// Finds each member's points beyond those expected, and the inverse of the information.
static void linearise(struct fit *fit)
{
    for (size_t a = 0; a < fit->size; a++) {
        double *row = &fit->inverse[a * fit->size], information = 0, surplus = 0;
        for (size_t b = 0; b < fit->size; b++) {
            struct meeting meeting = meeting_of(fit, a, b);
            double weight = meeting.count + meeting.prior, rate = meeting.expected;
            surplus += meeting.points + meeting.prior / 2 - weight * rate;
            information += weight * rate * (1 - rate);
            // Games tell only differences. Adding 1 throughout pins the mean, and changes none.
            row[b] = 1 - weight * rate * (1 - rate);
        }
        row[a] += information;
        fit->members[a].surplus = surplus;
    }
    invert(fit->inverse, fit->size);
}

/// False once the strengths have settled.
static bool improve(struct fit *fit)
{
    linearise(fit);
    double longest = 0;
    for (size_t a = 0; a < fit->size; a++) {
        struct member *member = &fit->members[a];
        member->step = 0;
        for (size_t b = 0; b < fit->size; b++) {
            member->step += fit->inverse[a * fit->size + b] * fit->members[b].surplus;
        }
        longest = fmax(longest, fabs(member->step));
    }
    // A long step could overshoot to where the likelihood is flat.
    for (size_t a = 0; a < fit->size; a++) {
        fit->members[a].strength += fit->members[a].step / fmax(1, longest);
    }
    return longest > TOLERANCE;
}

/// How far a point that `a` takes from `b` moves the strength of `member`.
static double influence(const struct fit *fit, size_t member, size_t a, size_t b)
{
    return fit->inverse[member * fit->size + a] - fit->inverse[member * fit->size + b];
}

static double spread_of(const struct fit *fit, size_t a, size_t b)
{
    struct meeting meeting = meeting_of(fit, a, b);
    double rate = meeting.expected, widest = rate * (1 - rate);
    // The fit leans towards each pair by its leverage, which hides that much of its residual.
    double leverage = widest * (influence(fit, a, a, b) - influence(fit, b, a, b));
    double seen = pairs_squares(pairs_of(fit, a, b), rate) / (1 - leverage);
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
static double squares_by_round(const struct fit *fit, size_t member, bool is_anchored)
{
    double squares = 0;
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < fit->size; b++) {
            squares +=
                weight_of(fit, member, a, is_anchored) * weight_of(fit, member, b, is_anchored) *
                rounds_product(fit->rounds, fit->members[a].entrant, fit->members[b].entrant);
        }
    }
    return squares;
}

static double variance_of(const struct fit *fit, size_t member, bool is_anchored)
{
    double variance = 0, apart = 0, shifts = 0, shift_squares = 0;
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < a; b++) {
            const struct pairs *pairs = pairs_of(fit, a, b);
            double count = pairs_count(pairs);
            double shift =
                weight_of(fit, member, a, is_anchored) - weight_of(fit, member, b, is_anchored);
            variance += shift * shift * fit->spreads[a * fit->size + b];
            apart += count > 0 ? shift * shift * pairs_squares(pairs, pairs_mean(pairs)) : 0;
            shifts += count * fabs(shift);
            shift_squares += count * shift * shift;
        }
    }
    // A round's size counts each pair by its bearing on this rating. Against an anchor it is 1.
    struct sharing sharing = {
        .rounds = rounds_count(fit->rounds),
        .size = shifts > 0 ? shifts * shifts / shift_squares / rounds_count(fit->rounds) : 1,
        .together = squares_by_round(fit, member, is_anchored),
        .apart = apart > TOLERANCE * variance ? apart : 0,
    };
    return variance * sharing_factor_with_doubt(sharing);
}

static struct estimate rating_of(const struct fit *fit, size_t member, bool is_anchored)
{
    double origin = is_anchored ? fit->members[0].strength : 0;
    double elo = ELO_PER_LOG_ODDS * (fit->members[member].strength - origin);
    double margin = ELO_PER_LOG_ODDS * Z_95 * sqrt(variance_of(fit, member, is_anchored));
    return (struct estimate){elo, elo - margin, elo + margin};
}

static void rate_group(struct fit *fit, bool is_anchored, struct estimate *ratings)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!improve(fit)) {
            break;
        }
    }
    for (size_t a = 0; a < fit->size; a++) {
        for (size_t b = 0; b < a; b++) {
            fit->spreads[a * fit->size + b] = spread_of(fit, a, b);
        }
    }
    for (size_t i = 0; i < fit->size; i++) {
        ratings[fit->members[i].entrant] = rating_of(fit, i, is_anchored);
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
    struct fit fit = {
        .table = evidence->pairs,
        .rounds = rounds,
        .count = count,
        .members = calloc(count, sizeof *fit.members),
        .inverse = calloc(count * count, sizeof *fit.inverse),
        .spreads = calloc(count * count, sizeof *fit.spreads),
    };
    bool has_memory = fit.members && fit.inverse && fit.spreads;
    if (has_memory) {
        gather(&fit, anchor < count ? anchor : find_largest_group(&fit));
    }
    if (fit.size > 1) {
        rate_group(&fit, anchor < count, ratings);
    }
    free(fit.members);
    free(fit.inverse);
    free(fit.spreads);
    return has_memory;
}
