// The part of a tournament's report that differs where more than two sides play in a game.
#ifndef LAB_REPORT_FREE_FOR_ALL_H
#define LAB_REPORT_FREE_FOR_ALL_H

#include "lab/match/store.h"

struct free_for_all {
    const struct store *store;
    const struct experiment *experiment;
    struct pairs *table; ///< As for placings_tabulate().
    json_t *bots;        ///< With their totals, in the store's order.
    json_t *meetings;
};

/// SQL that finds a game which breaks what the functions below rely on. ?1 is the number of
/// entrants.
extern const char first_damaged_free_for_all[];

/// From the games on a server, or with a scheme: fills the table and the meetings, which are empty,
/// and gives the bots their points and placings.
bot_status free_for_all_add_up(const struct free_for_all *games, const char *place,
                               bot_error *error);

/// Gives the bots their ratings and ranks, from the games that were last added up.
bot_status free_for_all_rate(const struct free_for_all *games, const char *place, bot_error *error);

#endif
