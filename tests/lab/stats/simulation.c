#include "tests/lab/stats/simulation.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct conditions all_conditions[CONDITION_COUNT] = {
    {"independent", 0, 0}, {"draws", 0.5, 0},         {"seed", 0, 0.8},
    {"side", 0, -0.8},     {"side+draws", 0.3, -0.8},
};

double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}

int play_pair(uint64_t *seed, double rate, const struct conditions *conditions)
{
    double margin = conditions->draws * (rate < 0.5 ? rate : 1 - rate);
    double first = uniform(seed), second = uniform(seed);
    if (uniform(seed) < fabs(conditions->coupling)) {
        second = conditions->coupling > 0 ? first : 1 - first;
    }
    return (first < rate - margin) + (first < rate + margin) + (second < rate - margin) +
           (second < rate + margin);
}

struct pairs play_pairs(uint64_t *seed, double rate, const struct conditions *conditions, int count)
{
    struct pairs pairs = {0};
    for (int i = 0; i < count; i++) {
        pairs.counts[play_pair(seed, rate, conditions)]++;
    }
    return pairs;
}

const char *const scoring_names[SCORINGS] = {"steady",  "chance", "lumps",
                                             "streaks", "routs",  "seeded"};

static double poisson(uint64_t *seed, double mean)
{
    int count = 0;
    double product = uniform(seed), least = exp(-mean);
    for (; product > least; count++) {
        product *= uniform(seed);
    }
    return count;
}

static double draw_score(uint64_t *seed, enum scoring scoring, double mean)
{
    return scoring == SCORING_CHANCE    ? poisson(seed, mean)
           : scoring == SCORING_LUMPS   ? 5 * poisson(seed, mean / 5)
           : scoring == SCORING_STREAKS ? floor(log(1 - uniform(seed)) / log(mean / (1 + mean)))
                                        : mean;
}

struct scores score_pairs(uint64_t *seed, enum scoring scoring, double own, double other, int count)
{
    struct scores scores = {.count = count};
    for (int pair = 0; pair < count; pair++) {
        double lead = 0, luck = uniform(seed);
        for (int game = 0; game < 2; game++) {
            double first = draw_score(seed, scoring, own),
                   second = draw_score(seed, scoring, other);
            if (scoring >= SCORING_ROUTS) {
                luck = scoring == SCORING_SEEDED ? luck : uniform(seed);
                first = luck * (own + other) < own ? own + other : 0;
                second = own + other - first;
            }
            lead += first - second;
            scores.scored += first + second;
        }
        scores.lead += lead;
        scores.squares += lead * lead;
    }
    return scores;
}

double rate_of_lead(double elo)
{
    return 1 / (1 + pow(10, -elo / 400));
}

bool covers(struct estimate estimate, double truth)
{
    return estimate.low <= truth && truth <= estimate.high;
}

bool keeps(double stated, double measured, int trials)
{
    return measured <= stated + 3 * sqrt(stated * (1 - stated) / trials);
}

int trial_count(int usual)
{
    const char *scale = getenv("SIMULATION_SCALE");
    return scale ? usual * (int)strtol(scale, NULL, 10) : usual;
}

void note(const char *format, ...)
{
    if (getenv("SIMULATION_SCALE")) {
        va_list args;
        va_start(args, format);
        vfprintf(stderr, format, args);
        va_end(args);
    }
}
