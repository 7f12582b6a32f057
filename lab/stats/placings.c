// Ratings from the order in which the sides of a free-for-all finish.
//
// Each two sides of a game count as a meeting in a Bradley-Terry model. A game's meetings hang
// together, so the variance is a sandwich estimate whose unit is the game. Few games may hide their
// spread, so it is pooled with the model's own variance, as in a moderated t-test.
#include "lab/stats/bradley_terry.h"

#include <stdlib.h>
#include <string.h>

/// The model's own variance counts for so many games.
#define DOUBTED_GAMES 4

struct placings {
    struct fit fit;
    size_t seats;
    struct tally {
        size_t member; ///< Its place in the fit, if it is rated.
        bool is_rated;
        double games;
    } * entrants;
    double *pulls;    ///< By member: how far the game last added moves its strength.
    double *products; ///< By two members: the sum over the games of their pulls' product.
};

static int half_points(const struct placed *own, const struct placed *other)
{
    return own->points > other->points ? 4 : own->points < other->points ? 0 : 2;
}

void placings_tabulate(struct pairs *table, size_t count, const struct placed *sides, size_t seats)
{
    for (const struct placed *own = sides; own < sides + seats; own++) {
        for (const struct placed *other = sides; other < sides + seats; other++) {
            table[own->entrant * count + other->entrant].counts[half_points(own, other)] +=
                own != other;
        }
    }
}

struct placings *placings_create(const struct pairs *table, size_t count, size_t seats)
{
    struct placings *placings = malloc(sizeof *placings);
    if (!placings) {
        return NULL;
    }
    // With this weight the model's variance is the true one, for equals who never tie.
    *placings = (struct placings){
        .fit = {table, count, .weight = 3 / ((double)seats + 1)},
        .seats = seats,
        .entrants = calloc(count, sizeof *placings->entrants),
        .pulls = calloc(count, sizeof *placings->pulls),
        .products = calloc(count * count, sizeof *placings->products),
    };
    if (!placings->entrants || !placings->pulls || !placings->products ||
        !fit_open(&placings->fit, NO_ANCHOR)) {
        placings_destroy(placings);
        return NULL;
    }
    for (size_t i = 0; i < placings->fit.size; i++) {
        placings->entrants[placings->fit.members[i].entrant] = (struct tally){i, true};
    }
    return placings;
}

void placings_destroy(struct placings *placings)
{
    if (placings) {
        fit_close(&placings->fit);
        free(placings->entrants);
        free(placings->pulls);
        free(placings->products);
        free(placings);
    }
}

/// A side's points beyond those that the ratings lead one to expect.
static double surplus_of(const struct placings *placings, const struct placed *own,
                         const struct placed *sides)
{
    double surplus = 0;
    for (const struct placed *other = sides; other < sides + placings->seats; other++) {
        struct meeting meeting =
            fit_meeting(&placings->fit, placings->entrants[own->entrant].member,
                        placings->entrants[other->entrant].member);
        surplus += other == own ? 0 : pair_score(half_points(own, other)) - meeting.expected;
    }
    return placings->fit.weight * surplus;
}

void placings_add(struct placings *placings, const struct placed *sides)
{
    if (!placings->entrants[sides->entrant].is_rated) {
        return; // Nor are the others, since this game links them.
    }
    size_t size = placings->fit.size;
    double *pulls = memset(placings->pulls, 0, size * sizeof *pulls);
    for (const struct placed *own = sides; own < sides + placings->seats; own++) {
        struct tally *tally = &placings->entrants[own->entrant];
        double surplus = surplus_of(placings, own, sides);
        tally->games++;
        for (size_t a = 0; a < size; a++) {
            pulls[a] += placings->fit.inverse[tally->member * size + a] * surplus;
        }
    }
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b < size; b++) {
            placings->products[a * size + b] += pulls[a] * pulls[b];
        }
    }
}

/// What is known of a strength, or of the difference between two.
struct contrast {
    double value, games;
    double seen, modelled; ///< Variances.
};

static struct estimate in_elo(struct contrast contrast, double error)
{
    double freedom = contrast.games - 1 + DOUBTED_GAMES;
    double variance =
        (contrast.games * contrast.seen + DOUBTED_GAMES * contrast.modelled) / freedom;
    double elo = ELO_PER_LOG_ODDS * contrast.value;
    double margin = ELO_PER_LOG_ODDS * student_quantile(error, freedom) * sqrt(variance);
    return (struct estimate){elo, elo - margin, elo + margin};
}

static struct contrast strength_of(const struct placings *placings, size_t a)
{
    const struct fit *fit = &placings->fit;
    size_t at = a * fit->size + a;
    return (struct contrast){
        fit->members[a].strength, placings->entrants[fit->members[a].entrant].games,
        placings->products[at], fit->inverse[at] - 1 / (double)(fit->size * fit->size)};
}

static double variance_between(const double *covariances, size_t size, size_t a, size_t b)
{
    return covariances[a * size + a] + covariances[b * size + b] - 2 * covariances[a * size + b];
}

static struct contrast lead_of(const struct placings *placings, size_t a, size_t b)
{
    const struct fit *fit = &placings->fit;
    struct contrast own = strength_of(placings, a), other = strength_of(placings, b);
    return (struct contrast){own.value - other.value, fmin(own.games, other.games),
                             variance_between(placings->products, fit->size, a, b),
                             variance_between(fit->inverse, fit->size, a, b)};
}

void placings_judge(const struct placings *placings, struct ranked *ranked)
{
    const struct fit *fit = &placings->fit;
    for (size_t i = 0; i < fit->count; i++) {
        ranked[i] = (struct ranked){NO_ESTIMATE};
    }
    double comparisons = (double)(fit->size * (fit->size - 1)) / 2;
    for (size_t a = 0; a < fit->size; a++) {
        struct ranked *own = &ranked[fit->members[a].entrant];
        own->rating = in_elo(strength_of(placings, a), USUAL_ERROR);
        for (size_t b = 0; b < a; b++) {
            struct ranked *other = &ranked[fit->members[b].entrant];
            struct estimate lead = in_elo(lead_of(placings, a, b), USUAL_ERROR / comparisons);
            own->lower += lead.low > 0;
            other->higher += lead.low > 0;
            own->higher += lead.high < 0;
            other->lower += lead.high < 0;
        }
    }
}

// A share of the points is kept as its lead over the share that was lost, from -1 to 1.

void shares_add(struct differences *shares, double points)
{
    differences_add(shares, 2 * points - 1);
}

struct estimate mean_share(const struct differences *shares)
{
    struct estimate lead = rate_difference(shares);
    return (struct estimate){(1 + lead.value) / 2, (1 + lead.low) / 2, (1 + lead.high) / 2};
}
