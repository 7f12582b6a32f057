// What the text and the page both show: the columns of their tables, and the words in each cell.
#ifndef LAB_REPORT_TABLE_H
#define LAB_REPORT_TABLE_H

#include "lab/common/json_fields.h"
#include "lab/stats/stats.h"

#define MAX_COLUMNS 16

/// With more, their table would push the rest far out of sight.
#define MAX_MEETINGS_SHOWN 128

/// A list of them ends with one of all zeros.
struct column {
    const char *heading, *key;
    enum cell_kind {
        CELL_NAME,
        CELL_STATE,  ///< A name, indented by its row's depth.
        CELL_FIGURE, ///< A number that is in words already.
        CELL_COUNT,
        CELL_DECIMAL,
        CELL_PERCENT,
        CELL_PERCENT_INTERVAL,
        CELL_PERCENT_CHANGE, ///< In percentage points, with a sign.
        CELL_PERCENT_CHANGE_INTERVAL,
        CELL_ELO,
        CELL_ELO_INTERVAL,
        CELL_LEAD,
        CELL_LEAD_INTERVAL,
        CELL_AMOUNT,          ///< Of any size.
        CELL_AMOUNT_INTERVAL, ///< Its key is that of the interval, which a known amount may lack.
        CELL_RANKS,           ///< From the best to the worst, which may be the same.
    } kind;
};

extern const struct column state_columns[], difference_columns[], measure_columns[],
    forfeit_columns[], set_aside_columns[];

// clang-format off
#define MEAN_COLUMNS \
    {"Mean a game", "mean", CELL_AMOUNT}, \
    {"95% interval", "mean_interval", CELL_AMOUNT_INTERVAL}, \
    {"Games", "games", CELL_COUNT}
// clang-format on

/// Wherein the tables of a free-for-all differ from those of duels.
struct wording {
    const struct column *bots, *servers, *meetings;
    const struct column *opponents; ///< For the meetings of one bot.
    struct column rate[2];          ///< Its share of the points.
    const char *results_note;
};

const struct wording *wording_of(const json_t *report);

/// The sides in each game of a free-for-all, or 0 for duels.
int seats_of(const json_t *report);

static inline bool is_textual(const struct column *column)
{
    return column->kind == CELL_NAME || column->kind == CELL_STATE;
}

/// "-" for what is not known.
struct phrase cell_text(const json_t *row, const struct column *column);

/// For a terminal, under its caption and subject, which may be empty. With no rows, nothing.
void show_table(const char *caption, const char *subject, const json_t *rows,
                const struct column *columns, FILE *out);

/// An estimate is kept as KEY and KEY_interval, which are null for NO_ESTIMATE.
struct estimate field_estimate(const json_t *object, const char *key);
void field_set_estimate(json_t *object, const char *key, struct estimate estimate);

/// A new array of the same bots, the highest rating first and the unrated last.
json_t *rank_bots(const json_t *bots);

/// By rating, from 1. Equals share a place.
size_t place_of(const json_t *bots, const json_t *bot);

/// A new object: the results as the opponent sees them.
json_t *meeting_reversed(const json_t *meeting);

/// The array that an object has under that name, which is added if need be.
json_t *group_named(json_t *groups, const char *name);

/// A new object with an array for each reference's name: the bots that are compared with it.
json_t *group_by_reference(const json_t *bots);

/// Says what their differences are.
extern const char difference_note[];

/// A new object with an array for each measure's name: its rows, which also name their `bot`.
json_t *group_measures(const json_t *bots);

/// The report's servers, or NULL if one has all their games.
const json_t *servers_to_show(const json_t *report);

/// Says what the tables' intervals are, and what they are not.
extern const char interval_note[];

/// "120 of 200 games; dm, 120 s"
struct phrase describe_rules(const json_t *report);

/// "" if none are.
struct phrase describe_states_left_out(const json_t *bot);

/// "120 of 200 games; dm, 120 s, seed 0, on arena:yard"
struct phrase describe_games(const json_t *report);

#endif
