// Pairs of games with a known win rate, or a known lead in score.
#ifndef TESTS_LAB_STATS_SIMULATION_H
#define TESTS_LAB_STATS_SIMULATION_H

#include "lab/stats/stats.h"

#include <botwright/fsm/check.h>

#include <stdbool.h>

struct conditions {
    const char *name;
    double draws; ///< The share of drawn games, of the most that the win rate allows.
    /// How often the second game has the first one's luck, as when the seed favours a bot. If
    /// negative, how often it has the opposite luck, as when the side decides.
    double coupling;
};

#define CONDITION_COUNT 5
extern const struct conditions all_conditions[CONDITION_COUNT];

/// From 0 to below 1. This advances `seed`, as all do that take one.
double uniform(uint64_t *seed);

/// The first gives the half points of one pair.
int play_pair(uint64_t *seed, double rate, const struct conditions *conditions);
struct pairs play_pairs(uint64_t *seed, double rate, const struct conditions *conditions,
                        int count);

/// How a game's scores scatter about their means.
enum scoring {
    SCORING_STEADY,  ///< Not at all, so every pair has the same lead.
    SCORING_CHANCE,  ///< Each side's is a Poisson count.
    SCORING_LUMPS,   ///< Likewise, but five points at a time.
    SCORING_STREAKS, ///< Each side's is geometric: mostly low, and now and then very high.
    SCORING_ROUTS,   ///< One side takes all of the points.
    SCORING_SEEDED,  ///< Likewise, and it is the same side in both games of a pair.
    SCORINGS,
};

extern const char *const scoring_names[SCORINGS];

/// `own` and `other` are the two sides' mean scores in a game.
struct scores score_pairs(uint64_t *seed, enum scoring scoring, double own, double other,
                          int count);

double rate_of_lead(double elo);
bool covers(struct estimate estimate, double truth);

/// Allows three standard errors of the simulation itself.
bool keeps(double stated, double measured, int trials);

/// `usual`, times the environment's SIMULATION_SCALE. With that set, note() prints the figures.
int trial_count(int usual);
void note(const char *format, ...) FSM_PRINTF(1, 2);

#endif
