// Whole tournaments between entrants of known strength, whose rounds may share their luck.
#ifndef TESTS_LAB_STATS_FAKE_TOURNAMENT_H
#define TESTS_LAB_STATS_FAKE_TOURNAMENT_H

#include "tests/lab/stats/simulation.h"

#define MOST 21
#define MOST_PAIRS (MOST * MOST / 2 * 100)

/// How often a pair has its round's luck, and not its own: never, partly, and nearly always.
#define SHARING_COUNT 3
extern const double all_sharings[SHARING_COUNT];

struct design {
    const char *name;
    size_t count;      ///< Of entrants.
    double elos[MOST]; ///< Their true strengths.
    bool has_anchor;   ///< Which is the last entrant.
    size_t sweep_size; ///< The entrants fall into groups of so many. With 0, into none.
    bool is_mixed;
    int trials;
};

struct setting {
    const struct conditions *conditions;
    enum scoring scoring;
    int round_count;
    double sharing;
    double missing; ///< The share of the pairs that are not played.
};

/// Too big for the stack. Starts as zeros, but for the seed.
struct fake_tournament {
    uint64_t seed;
    struct evidence evidence;
    struct rounds *rounds;
    struct pairs pairs[MOST * MOST];
    struct scores scores[MOST * MOST];
    size_t groups[MOST];
    struct played_pair played[MOST_PAIRS];
    size_t played_count;
};

/// Of one entrant against another. Its mean score is ten times that.
double true_rate(const struct design *design, size_t a, size_t b);

/// Forgets any earlier games. Add pairs in the order of their rounds, and then finish.
void fake_tournament_begin(struct fake_tournament *tournament, const struct design *design);
void fake_tournament_add(struct fake_tournament *tournament, struct played_pair pair,
                         double scored);
void fake_tournament_finish(struct fake_tournament *tournament);

/// All three, with games of chance.
void fake_tournament_play(struct fake_tournament *tournament, const struct design *design,
                          struct setting setting);

#endif
