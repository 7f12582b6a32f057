// What a report may claim, after allowing for all else that it might have claimed.
//
// The claims about pairings are one family, and those about the best of each group another. A
// family holds anything false in at most the share `claims_error()` of experiments.
//
// The error is shared out equally among the claims, by Bonferroni's rule, which holds however they
// depend on each other.
#include "lab/stats/stats.h"

#include <stdlib.h>

/// Fewer could show no lead even if all were won, so they take no share of the error.
#define FEWEST_PAIRS_FOR_SCORE 3
#define FEWEST_PAIRS_FOR_WINS 7

double claims_error(const struct evidence *evidence)
{
    return evidence->is_mixed ? USUAL_ERROR / 2 : USUAL_ERROR;
}

/// The test tells two values apart. Its verdict rules out the other one, and proves neither.
struct test_claim claim_test(const struct sprt *sprt, enum sprt_verdict verdict)
{
    return verdict == SPRT_ELO1   ? (struct test_claim){sprt->elo0, INFINITY, sprt->alpha}
           : verdict == SPRT_ELO0 ? (struct test_claim){-INFINITY, sprt->elo1, sprt->beta}
                                  : (struct test_claim){-INFINITY, INFINITY, 0};
}

static enum leader leader_of(double above, double below, double even)
{
    return above >= even ? LEADER_FIRST : below <= even ? LEADER_SECOND : LEADER_UNKNOWN;
}

static struct pairing_claim claim_pairing(const struct evidence *evidence, size_t at, double error)
{
    struct pairing_claim claim = {NO_ESTIMATE, NO_ESTIMATE, LEADER_UNKNOWN, LEADER_UNKNOWN};
    if (evidence->sprt) { // The intervals are for a number of games that was fixed beforehand.
        struct test_claim test = claim_test(evidence->sprt, evidence->verdict);
        claim.by_wins = leader_of(test.above, test.below, 0);
        return claim;
    }
    if (pairs_count(&evidence->pairs[at]) >= FEWEST_PAIRS_FOR_WINS) {
        claim.win_rate = win_rate_strictly(&evidence->pairs[at], 1, error);
    }
    claim.score_lead = score_lead(&evidence->scores[at], 1, error);
    claim.by_wins = leader_of(claim.win_rate.low, claim.win_rate.high, 0.5);
    claim.by_score = leader_of(claim.score_lead.low, claim.score_lead.high, 0);
    return claim;
}

void claim_pairings(const struct evidence *evidence, struct pairing_claim *claims)
{
    size_t count = evidence->count;
    double intervals = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            double pairs = pairs_count(&evidence->pairs[a * count + b]);
            intervals += (pairs >= FEWEST_PAIRS_FOR_WINS) + (pairs >= FEWEST_PAIRS_FOR_SCORE);
        }
    }
    double error = claims_error(evidence) / fmax(1, intervals);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            claims[a * count + b] = claim_pairing(evidence, a * count + b, error);
        }
    }
}

static bool are_rivals(const struct evidence *evidence, size_t a, size_t b)
{
    return a != b && evidence->groups[a] != NO_GROUP && evidence->groups[a] == evidence->groups[b];
}

/// What shares the error: against an anchor each difference, and otherwise each entrant's interval.
static double count_comparisons(const struct evidence *evidence)
{
    double differences = 0, members = 0;
    for (size_t a = 0; a < evidence->count; a++) {
        members += evidence->groups[a] != NO_GROUP;
        for (size_t b = 0; b < a; b++) {
            differences += are_rivals(evidence, a, b);
        }
    }
    return fmax(1, evidence->anchor == NO_ANCHOR ? members : differences);
}

struct meeting_counts {
    double pairs;
    double most; ///< Against any one opponent.
};

static struct meeting_counts count_meetings(const struct evidence *evidence, size_t entrant)
{
    struct meeting_counts meeting_counts = {0};
    for (size_t other = 0; other < evidence->count; other++) {
        double pairs = pairs_count(&evidence->pairs[entrant * evidence->count + other]);
        meeting_counts.pairs += pairs;
        meeting_counts.most = fmax(meeting_counts.most, pairs);
    }
    return meeting_counts;
}

static double count_opponents(const struct evidence *evidence)
{
    double players = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        players += count_meetings(evidence, i).pairs > 0;
    }
    return evidence->anchor == NO_ANCHOR ? players - 1 : 1;
}

/// Rates compare only if each opponent was met equally often. The pairs that are lacking for that,
/// as in an unfinished round robin, may yet go either way.
static struct estimate comparable_rate(const struct evidence *evidence, size_t entrant,
                                       double opponents, double error)
{
    if (entrant == evidence->anchor) {
        return (struct estimate){0.5, 0.5, 0.5};
    }
    struct estimate rate =
        win_rate_strictly(&evidence->pairs[entrant * evidence->count], evidence->count, error);
    struct meeting_counts meeting_counts = count_meetings(evidence, entrant);
    double played = meeting_counts.pairs / fmax(1, meeting_counts.most * opponents);
    return (struct estimate){played * rate.value + (1 - played) / 2, played * rate.low,
                             played * rate.high + (1 - played)};
}

/// In a round robin one's luck is the other's ill luck, so the margins add up. Against an anchor
/// they add as independent errors do. Luck that both share, through seeds, only makes that safer.
static bool outdoes(const struct evidence *evidence, struct estimate one, struct estimate other)
{
    double down = one.value - one.low, up = other.high - other.value;
    return one.value - other.value > (evidence->anchor == NO_ANCHOR ? down + up : hypot(down, up));
}

bool claim_best(const struct evidence *evidence, bool *is_outdone)
{
    struct estimate *rates = calloc(evidence->count, sizeof *rates);
    if (!rates) {
        return false;
    }
    double error = claims_error(evidence) / count_comparisons(evidence);
    double opponents = count_opponents(evidence);
    for (size_t i = 0; i < evidence->count; i++) {
        rates[i] = comparable_rate(evidence, i, opponents, error);
    }
    for (size_t a = 0; a < evidence->count; a++) {
        is_outdone[a] = false;
        for (size_t b = 0; b < evidence->count; b++) {
            is_outdone[a] |= are_rivals(evidence, a, b) && outdoes(evidence, rates[b], rates[a]);
        }
    }
    free(rates);
    return true;
}
