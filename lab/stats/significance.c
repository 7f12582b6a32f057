// What a report may claim, after allowing for all else that it might have claimed.
//
// The claims about pairings are one family, and those about the best of each group another. A
// family holds anything false in at most the share `claims_error()` of experiments.
//
// The error is shared out equally among the claims, by Bonferroni's rule, which holds however they
// depend on each other.
#include "lab/stats/stats.h"

/// Fewer could show no lead even if all were won, so they take no share of the error.
#define FEWEST_PAIRS_FOR_SCORE 3
#define FEWEST_PAIRS_FOR_WINS 7

/// To show that an entrant's pairs do not go together takes about so many unexpected results.
#define FEWEST_SURPRISES 3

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
        claim.win_rate = win_rate_strictly(&evidence->pairs[at], error);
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

static double count_comparisons(const struct evidence *evidence)
{
    double comparisons = 0;
    for (size_t a = 0; a < evidence->count; a++) {
        for (size_t b = 0; b < a; b++) {
            comparisons += are_rivals(evidence, a, b);
        }
    }
    return fmax(1, comparisons);
}

/// The share of an entrant's pairs in a round that one stroke of luck may turn.
static double swing_of(const struct rounds *rounds, size_t entrant)
{
    struct sharing sharing = rounds_rate_sharing(rounds, entrant);
    return sharing.apart > FEWEST_SURPRISES ? fmin(1, fmax(sharing_factor(sharing) / sharing.size,
                                                           FEWEST_SURPRISES / sharing.apart))
                                            : 1;
}

/// Of an entrant and an earlier one. Pairs against opponents whom one never met may go either way.
static enum leader compare(const struct rounds *rounds, size_t a, size_t b,
                           struct confidence confidence)
{
    struct differences differences = rounds_rate_differences(rounds, a, b);
    double mean = differences.sum / differences.count;
    double swing = fmax(swing_of(rounds, a), swing_of(rounds, b));
    double margin = difference_margin(&differences, confidence, swing, mean > 0 ? -1 : 1);
    double continuity = swing / 2 / differences.count;
    margin += continuity + (rounds_unmet_share(rounds, a) + rounds_unmet_share(rounds, b)) / 2;
    return leader_of(mean - margin, mean + margin, 0);
}

void claim_best(const struct evidence *evidence, const struct rounds *rounds, bool *is_outdone)
{
    double error = claims_error(evidence) / count_comparisons(evidence);
    struct confidence confidence = {0};
    for (size_t a = 0; a < evidence->count; a++) {
        is_outdone[a] = false;
        for (size_t b = 0; b < a; b++) {
            double count = rounds_rate_differences(rounds, a, b).count;
            if (count == 0) {
                continue;
            }
            confidence = count == confidence.rounds ? confidence : confidence_of(count, error);
            enum leader leader = compare(rounds, a, b, confidence);
            is_outdone[a] |= leader == LEADER_SECOND;
            is_outdone[b] |= leader == LEADER_FIRST;
        }
    }
}
