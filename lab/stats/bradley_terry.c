#include "lab/stats/bradley_terry.h"

#include <stdlib.h>

#define MAX_ROUNDS 200
#define TOLERANCE 1e-9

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

/// The prior is one drawn game in a duel, and shared out among those who have many opponents.
struct meeting fit_meeting(const struct fit *fit, size_t a, size_t b)
{
    const struct member *own = &fit->members[a], *other = &fit->members[b];
    const struct pairs *pairs = fit_pairs(fit, a, b);
    double count = fit->weight * pairs_count(pairs);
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
            struct meeting meeting = fit_meeting(fit, a, b);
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

bool fit_open(struct fit *fit, size_t anchor)
{
    fit->members = calloc(fit->count, sizeof *fit->members);
    fit->inverse = calloc(fit->count * fit->count, sizeof *fit->inverse);
    if (!fit->members || !fit->inverse) {
        return false;
    }
    gather(fit, anchor < fit->count ? anchor : find_largest_group(fit));
    fit->size = fit->size > 1 ? fit->size : 0;
    for (int round = 0; round < MAX_ROUNDS && improve(fit); round++) {
    }
    return true;
}

void fit_close(struct fit *fit)
{
    free(fit->members);
    free(fit->inverse);
}
