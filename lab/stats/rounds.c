// Adds the pairs up round by round: how far those of one seed go together, and how two entrants
// differ in the same round. It keeps sums, so its memory does not grow with the games.
#include "lab/stats/stats.h"

#include <stdlib.h>

/// The pairs behind one figure. A surprise is how far a pair lies from the mean of its pairing.
struct tally {
    double pairs, surprise;     ///< Of the current seed.
    double count, size_squares; ///< Of all pairs, and of each seed's number of them, squared.
    double together, apart;
};

struct entrant_sums {
    struct tally rate, lead;
    int opponents; ///< Whom it has met at all.
    struct round_result {
        int pairs, half_points;
        double lead; ///< NaN after a forfeit.
    } round;
    struct lead_differences from_reference;
};

struct rounds {
    const struct evidence *evidence;
    int field; ///< The opponents against whom win rates are compared.
    int64_t seed, round;
    struct entrant_sums *entrants;
    size_t *seated, seated_count; ///< The entrants that have a pair with the current seed.
    struct tally all;
    double *products; ///< For each two entrants, of their surprises with the same seed.
    struct differences *differences; ///< At [a * count + b] for b < a: a's rate less b's.
};

static void count_opponents(struct rounds *rounds)
{
    const struct evidence *evidence = rounds->evidence;
    int players = 0;
    for (size_t a = 0; a < evidence->count; a++) {
        for (size_t b = 0; b < evidence->count; b++) {
            rounds->entrants[a].opponents +=
                pairs_count(&evidence->pairs[a * evidence->count + b]) > 0;
        }
        players += rounds->entrants[a].opponents > 0;
    }
    rounds->field = evidence->anchor == NO_ANCHOR && players ? players - 1 : 1;
}

struct rounds *rounds_create(const struct evidence *evidence)
{
    size_t count = evidence->count;
    struct rounds *rounds = malloc(sizeof *rounds);
    if (!rounds) {
        return NULL;
    }
    *rounds = (struct rounds){
        .evidence = evidence,
        .entrants = calloc(count, sizeof *rounds->entrants),
        .seated = calloc(count, sizeof *rounds->seated),
        .products = calloc(count * count, sizeof *rounds->products),
        .differences = calloc(count * count, sizeof *rounds->differences),
    };
    if (!rounds->entrants || !rounds->seated || !rounds->products || !rounds->differences) {
        rounds_destroy(rounds);
        return NULL;
    }
    count_opponents(rounds);
    return rounds;
}

void rounds_destroy(struct rounds *rounds)
{
    if (rounds) {
        free(rounds->entrants);
        free(rounds->seated);
        free(rounds->products);
        free(rounds->differences);
        free(rounds);
    }
}

// Pairs that share a seed

static void tally_add(struct tally *tally, double surprise)
{
    tally->pairs++;
    tally->surprise += surprise;
    tally->apart += surprise * surprise;
}

static void tally_end_seed(struct tally *tally)
{
    tally->count += tally->pairs;
    tally->size_squares += tally->pairs * tally->pairs;
    tally->together += tally->surprise * tally->surprise;
    tally->pairs = tally->surprise = 0;
}

static void end_seed(struct rounds *rounds)
{
    const size_t *seated = rounds->seated;
    for (size_t i = 0; i < rounds->seated_count; i++) {
        double *row = &rounds->products[seated[i] * rounds->evidence->count];
        double surprise = rounds->entrants[seated[i]].rate.surprise;
        for (size_t j = 0; j < rounds->seated_count; j++) {
            row[seated[j]] += surprise * rounds->entrants[seated[j]].rate.surprise;
        }
    }
    for (size_t i = 0; i < rounds->seated_count; i++) {
        tally_end_seed(&rounds->entrants[seated[i]].rate);
        tally_end_seed(&rounds->entrants[seated[i]].lead);
    }
    tally_end_seed(&rounds->all);
    rounds->seated_count = 0;
}

static struct sharing sharing_of(const struct tally *tally)
{
    if (tally->count == 0) {
        return unshared(0);
    }
    return (struct sharing){
        .rounds = tally->count * tally->count / tally->size_squares,
        .size = tally->size_squares / tally->count,
        .together = tally->together,
        .apart = tally->apart,
    };
}

struct sharing rounds_rate_sharing(const struct rounds *rounds, size_t entrant)
{
    return sharing_of(&rounds->entrants[entrant].rate);
}

struct sharing rounds_lead_sharing(const struct rounds *rounds, size_t entrant)
{
    return sharing_of(&rounds->entrants[entrant].lead);
}

double rounds_count(const struct rounds *rounds)
{
    return sharing_of(&rounds->all).rounds;
}

double rounds_product(const struct rounds *rounds, size_t a, size_t b)
{
    return rounds->products[a * rounds->evidence->count + b];
}

double sharing_factor(struct sharing sharing)
{
    bool is_seen = sharing.rounds >= 2 && sharing.apart > 0;
    return fmax(1, is_seen ? sharing.together / sharing.apart : sharing.size);
}

double sharing_factor_with_doubt(struct sharing sharing)
{
    double factor = sharing_factor(sharing);
    if (factor >= sharing.size) {
        return factor;
    }
    double doubt = student_quantile(USUAL_ERROR, sharing.rounds - 1) / Z_95;
    return fmax(1, fmin(sharing.size, doubt * doubt * sharing.together / sharing.apart));
}

// Entrants in the same round

/// An entrant's win rate and lead in the current round. Both are NaN unless it has met all its
/// opponents there.
struct performance {
    double rate, lead;
};

/// Against itself the anchor would split every pair. So do opponents that were never met, for now.
static struct performance performance_of(const struct rounds *rounds, size_t entrant)
{
    const struct entrant_sums *sums = &rounds->entrants[entrant];
    if (entrant == rounds->evidence->anchor) {
        return (struct performance){0.5, 0};
    }
    if (sums->round.pairs == 0 || sums->round.pairs != sums->opponents) {
        return (struct performance){NAN, NAN};
    }
    int half_points = sums->round.half_points + 2 * (rounds->field - sums->opponents);
    return (struct performance){pair_score(half_points) / rounds->field, sums->round.lead};
}

static void compare_with_rivals(struct rounds *rounds, size_t entrant)
{
    const struct evidence *evidence = rounds->evidence;
    struct performance own = performance_of(rounds, entrant);
    size_t reference = evidence->groups[entrant];
    for (size_t rival = reference; rival < entrant; rival++) {
        if (evidence->groups[rival] != reference) {
            continue;
        }
        struct performance other = performance_of(rounds, rival);
        if (!isnan(own.rate - other.rate)) {
            differences_add(&rounds->differences[entrant * evidence->count + rival],
                            own.rate - other.rate);
        }
        if (rival == reference && !isnan(own.lead - other.lead)) {
            struct lead_differences *leads = &rounds->entrants[entrant].from_reference;
            differences_add(&leads->differences, own.lead - other.lead);
            leads->lead_squares += own.lead * own.lead + other.lead * other.lead;
        }
    }
}

static void end_round(struct rounds *rounds)
{
    for (size_t i = 0; i < rounds->evidence->count; i++) {
        compare_with_rivals(rounds, i);
    }
    for (size_t i = 0; i < rounds->evidence->count; i++) {
        rounds->entrants[i].round = (struct round_result){0};
    }
}

struct differences rounds_rate_differences(const struct rounds *rounds, size_t entrant,
                                           size_t rival)
{
    return rounds->differences[entrant * rounds->evidence->count + rival];
}

struct lead_differences rounds_lead_differences(const struct rounds *rounds, size_t entrant)
{
    return rounds->entrants[entrant].from_reference;
}

double rounds_unmet_share(const struct rounds *rounds, size_t entrant)
{
    return fmax(0, 1 - (double)rounds->entrants[entrant].opponents / rounds->field);
}

// Adding

static void add_side(struct rounds *rounds, size_t own, size_t other, int half_points, double lead)
{
    size_t at = own * rounds->evidence->count + other;
    struct entrant_sums *sums = &rounds->entrants[own];
    if (sums->rate.pairs == 0) {
        rounds->seated[rounds->seated_count++] = own;
    }
    tally_add(&sums->rate, pair_score(half_points) - pairs_mean(&rounds->evidence->pairs[at]));
    if (!isnan(lead)) {
        const struct scores *scores = &rounds->evidence->scores[at];
        tally_add(&sums->lead, lead - scores->lead / scores->count);
    }
    sums->round.pairs++;
    sums->round.half_points += half_points;
    sums->round.lead += lead;
}

void rounds_add(struct rounds *rounds, const struct played_pair *pair)
{
    if (pair->seed != rounds->seed) {
        end_seed(rounds);
    }
    if (pair->round != rounds->round) {
        end_round(rounds);
    }
    rounds->seed = pair->seed;
    rounds->round = pair->round;
    rounds->all.pairs++;
    add_side(rounds, pair->first, pair->second, pair->half_points, pair->lead);
    add_side(rounds, pair->second, pair->first, PAIR_SCORES - 1 - pair->half_points, -pair->lead);
}

void rounds_finish(struct rounds *rounds)
{
    end_seed(rounds);
    end_round(rounds);
}
