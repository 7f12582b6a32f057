// Pairs of games with a known win rate.
#ifndef TESTS_LAB_STATS_SIMULATION_H
#define TESTS_LAB_STATS_SIMULATION_H

#include "lab/stats/estimate.h"
#include "lab/stats/pairs.h"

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

/// These advance `seed`. The first gives the half points of one pair.
int play_pair(uint64_t *seed, double rate, const struct conditions *conditions);
struct pairs play_pairs(uint64_t *seed, double rate, const struct conditions *conditions,
                        int count);

double rate_of_lead(double elo);
bool covers(struct estimate estimate, double truth);

/// `usual`, times the environment's SIMULATION_SCALE. With that set, note() prints the figures.
int trial_count(int usual);
void note(const char *format, ...) FSM_PRINTF(1, 2);

#endif
