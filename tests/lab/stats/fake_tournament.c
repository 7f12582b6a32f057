#include "tests/lab/stats/fake_tournament.h"

#include <string.h>

const double all_sharings[SHARING_COUNT] = {0, 0.5, 0.95};

double true_rate(const struct design *design, size_t a, size_t b)
{
    return rate_of_lead(design->elos[a] - design->elos[b]);
}

void fake_tournament_begin(struct fake_tournament *tournament, const struct design *design)
{
    size_t count = design->count, anchor = design->has_anchor ? count - 1 : NO_ANCHOR;
    memset(tournament->pairs, 0, count * count * sizeof *tournament->pairs);
    memset(tournament->scores, 0, count * count * sizeof *tournament->scores);
    tournament->played_count = 0;
    for (size_t i = 0; i < count; i++) {
        tournament->groups[i] =
            design->sweep_size && i != anchor ? i - i % design->sweep_size : NO_GROUP;
    }
    tournament->evidence =
        (struct evidence){count,  tournament->pairs,  tournament->scores,
                          anchor, tournament->groups, .is_mixed = design->is_mixed};
}

void fake_tournament_add(struct fake_tournament *tournament, struct played_pair pair, double scored)
{
    size_t count = tournament->evidence.count;
    size_t at = pair.first * count + pair.second, opposite = pair.second * count + pair.first;
    tournament->played[tournament->played_count++] = pair;
    tournament->pairs[at].counts[pair.half_points]++;
    tournament->pairs[opposite].counts[PAIR_SCORES - 1 - pair.half_points]++;
    struct scores *scores = &tournament->scores[at];
    scores->count++;
    scores->lead += pair.lead;
    scores->squares += pair.lead * pair.lead;
    scores->scored += scored;
    tournament->scores[opposite] = scores_reversed(*scores);
}

void fake_tournament_finish(struct fake_tournament *tournament)
{
    rounds_destroy(tournament->rounds);
    tournament->rounds = rounds_create(&tournament->evidence);
    if (!tournament->rounds) {
        ck_abort_msg("out of memory");
    }
    for (size_t i = 0; i < tournament->played_count; i++) {
        rounds_add(tournament->rounds, &tournament->played[i]);
    }
    rounds_finish(tournament->rounds);
}

/// Scores are drawn apart from wins, so that the two ways to show a lead err as often as they can.
static void play_round(struct fake_tournament *tournament, const struct design *design,
                       struct setting setting, int round)
{
    uint64_t *seed = &tournament->seed, common = (uint64_t)(uniform(seed) * 0x1p53);
    for (size_t a = 0; a < design->count; a++) {
        for (size_t b = design->has_anchor ? design->count - 1 : a + 1; a < b && b < design->count;
             b++) {
            if (uniform(seed) < setting.missing) {
                continue;
            }
            uint64_t copy = common, *luck = uniform(seed) < setting.sharing ? &copy : seed;
            double rate = true_rate(design, a, b);
            int half_points = play_pair(luck, rate, setting.conditions);
            struct scores scores =
                score_pairs(luck, setting.scoring, 10 * rate, 10 * (1 - rate), 1);
            fake_tournament_add(tournament,
                                (struct played_pair){round, round, a, b, half_points, scores.lead},
                                scores.scored);
        }
    }
}

void fake_tournament_play(struct fake_tournament *tournament, const struct design *design,
                          struct setting setting)
{
    fake_tournament_begin(tournament, design);
    for (int round = 0; round < setting.round_count; round++) {
        play_round(tournament, design, setting, round);
    }
    fake_tournament_finish(tournament);
}
