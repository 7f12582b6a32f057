// The page's plots. Positions are percentages, so a plot stretches and its lettering does not.
#ifndef LAB_STANDINGS_PLOTS_H
#define LAB_STANDINGS_PLOTS_H

#include <jansson.h>
#include <stdio.h>

/// A row for each bot, with its rating and its win rate within their intervals.
void plot_ranking(const json_t *ranking, FILE *out);

struct percent_range {
    double low, high;
};

/// Win rate against the value of `parameter`, for bots in the order of that value. Curves that are
/// given the same `range` of win rates get the same axis.
void plot_curve(const json_t *bots, const char *parameter, struct percent_range range, FILE *out);

/// A state's share of the time: in all games, in those won, and in those lost.
void plot_shares(const json_t *state, FILE *out);

// heat.c

/// Each bot's win rate against each other.
void plot_heat(const json_t *ranking, const json_t *meetings, FILE *out);

#endif
