// What a tournament came to: one JSON document, and the ways to show it.
//
// docs/statistics.md has the keys. Its size depends on the entrants, not on the number of games.
#ifndef LAB_REPORT_TOURNAMENT_REPORT_H
#define LAB_REPORT_TOURNAMENT_REPORT_H

#include "lab/match/store.h"

#include <jansson.h>
#include <stdio.h>

#define MAX_LISTED_FORFEITS 100
#define MAX_LISTED_MEASURES 256 ///< Of one bot, which may name other measures in each game.
#define MAX_LISTED_STATES 1024  ///< Likewise.

/// Reads one moment of a store that may be partial, or still being written. The caller releases
/// the document, which is NULL after a failure.
bot_status tournament_report_read(const struct store *store, json_t **report, bot_error *error);

// states.c

/// Gives each of `bots`, which are in the store's order, its array `states` and the number of
/// `states_left_out`, from the games whose servers have the scheme.
bot_status report_read_states(const struct store *store, const char *scheme, json_t *bots,
                              bot_error *error);

// measures.c

/// Likewise their arrays `measures`.
bot_status report_read_measures(const struct store *store, const char *scheme, json_t *bots,
                                bot_error *error);

// forfeits.c

// Earlier results tell of a forfeit only in `games`.
#define SIDES_WITH_FORFEITS "games JOIN sides USING (game) LEFT JOIN forfeits USING (game, side)"
#define HAS_FORFEITED "(cause NOTNULL OR forfeit NOTNULL AND points = 0)"
#define FORFEIT_COLUMNS                                                                     \
    "ifnull(cause, forfeit) AS cause, iif(cause ISNULL, games.signal, forfeits.signal) AS " \
    "signal, state, hook, message"

/// Appends the first of those on servers with the scheme.
bot_status report_read_forfeits(const struct store *store, const char *scheme, json_t *forfeits,
                                bot_error *error);

/// Gives the report its array `set_aside`.
bot_status report_read_set_aside(const struct store *store, json_t *report, bot_error *error);

// text.c

void tournament_report_print(const json_t *report, FILE *out);

// html.c

/// One page that needs nothing else.
void tournament_report_print_html(const json_t *report, FILE *out);

// csv.c

#define CSV_TABLES "bots|head-to-head|states|servers|games|measures"

enum csv_table {
    CSV_BOTS,
    CSV_HEAD_TO_HEAD,
    CSV_STATES,
    CSV_SERVERS,
    CSV_GAMES,
    CSV_MEASURES,
};

/// The games are not in the document, and come straight from the store.
bot_status tournament_report_print_csv(const json_t *report, const struct store *store,
                                       enum csv_table table, FILE *out, bot_error *error);

// conclusion.c

/// A new array of strings: who is ahead, and then whatever qualifies that.
json_t *report_conclusion(const json_t *report);

/// Likewise from the reports on two games: each one's verdict, and whether they agree.
json_t *report_conclusion_by_game(const json_t *parts);

#endif
