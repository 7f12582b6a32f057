// What one entrant may be told of a tournament. Of the others it has only names and results.
#ifndef LAB_REPORT_ENTRANT_REPORT_H
#define LAB_REPORT_ENTRANT_REPORT_H

#include "lab/match/store.h"

#include <stdio.h>

#define MAX_FORFEIT_GROUPS 20
#define MAX_PRINTOUTS 3

// The files that are handed to an entrant.
#define ENTRANT_PAGE "index.html"
#define LOST_RECORDING "lost.rec"
#define LOST_PAGE "lost.html"

/// What the tournament's report lacks. No text in it tells where the entrant's files lie.
struct entrant_report {
    const char *name;
    json_t *errors;    ///< A string, if an entry of this name was set aside.
    json_t *forfeits;  ///< The commonest kinds: FORFEIT_COLUMNS, `games`, and the first `game`.
    json_t *printouts; ///< Each with `text`, `games` and the first `game`. No two are alike.
    /// A game that it lost, or 0: one that it forfeited if it mostly does, or else one played out.
    int64_t lost_game;
    json_t *lost_sides; ///< The best first: `name`, `score` and `has_forfeited`.

    // For the caller to fill in
    bool has_recording;
    const char *remark; ///< Why it has none, or what is wrong with it. May be NULL.
};

/// `name` is that of an entrant, or of an entry that was set aside. Free the report in any case.
bot_status entrant_report_read(struct entrant_report *report, const char *name,
                               const struct store *store, const struct experiment *experiment,
                               bot_error *error);
void entrant_report_free(struct entrant_report *report);

// entrant_html.c

/// `tournament` is from tournament_report_read().
void entrant_report_print_html(const struct entrant_report *report, const json_t *tournament,
                               FILE *out);

#endif
