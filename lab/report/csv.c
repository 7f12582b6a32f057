// A tournament's report as CSV for a spreadsheet, as RFC 4180 has it.
#include "base/array.h"
#include "lab/common/csv_text.h"
#include "lab/common/json_fields.h"
#include "lab/match/store.h"
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

#include <stdlib.h>
#include <string.h>

#define INTERVAL "_interval"
#define RESULT_KEYS "games", "wins", "draws", "losses", "win_rate", "win_rate_interval"
#define TOTAL_KEYS "forfeits", "score", "kills", "deaths", "damage_taken", "pickups"
#define LEAD_KEYS "score_lead", "score_lead_interval"
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const keys_of[] = {
    [CSV_BOTS] = KEYS("name", RESULT_KEYS, "elo", "elo_interval", TOTAL_KEYS, "hash", "parameters",
                      LEAD_KEYS, "may_be_best", "reference", "compared_rounds",
                      "win_rate_difference", "win_rate_difference_interval",
                      "score_lead_difference", "score_lead_difference_interval"),
    [CSV_HEAD_TO_HEAD] = KEYS("bot", "opponent", RESULT_KEYS, "stronger", LEAD_KEYS, "scored_pairs",
                              "higher_scoring"),
    [CSV_STATES] = KEYS("name", "of_units", "depth", "entries", "seconds", "share", "share_in_wins",
                        "share_in_losses", "kills", "deaths", "damage_taken", "kills_per_minute",
                        "deaths_per_minute", "damage_per_minute"),
    [CSV_SERVERS] = KEYS("name", RESULT_KEYS, TOTAL_KEYS, LEAD_KEYS),
    [CSV_GAMES] = KEYS("game", "pair", "seed", "server", "seconds", "side", "bot", "points",
                       "score", "kills", "deaths", "damage_taken", "pickups", "forfeit", "signal"),
    [CSV_MEASURES] = KEYS("name", "games", "mean", "mean_interval"),
};

#define PLACING_KEYS "games", "points", "points_interval", "first_places"

/// Those that differ.
static const char *const *const free_for_all_keys_of[COUNT_OF(keys_of)] = {
    [CSV_BOTS] = KEYS("name", PLACING_KEYS, "elo", "elo_interval", "rank_interval", TOTAL_KEYS,
                      "hash", "parameters", "may_be_best"),
    [CSV_HEAD_TO_HEAD] = KEYS("bot", "opponent", RESULT_KEYS),
    [CSV_SERVERS] = KEYS("name", PLACING_KEYS, TOTAL_KEYS),
};

/// Where in the report a table's rows are: in a list, or in each of the groups in that list.
static const struct source {
    const char *list;
    const char *heading, *name, *rows; ///< For groups: their column, and two keys of each.
} sources[] = {
    [CSV_BOTS] = {"bots"},
    [CSV_HEAD_TO_HEAD] = {"head_to_head"},
    [CSV_STATES] = {"bots", "bot", "name", "states"},
    [CSV_SERVERS] = {"servers", "server", "server", "bots"},
    [CSV_MEASURES] = {"bots", "bot", "name", "measures"},
};

/// In a free-for-all that went on, a forfeit stands in the row of its side alone.
static const char every_side[] =
    "SELECT game, pair, seed, server, games.seconds, side, name AS bot, points, score, kills, "
    "deaths,"
    " damage_taken, pickups, ifnull(cause, forfeit) AS forfeit, " FORFEIT_COLUMNS
    " FROM " SIDES_WITH_FORFEITS " JOIN bots USING (bot) ORDER BY game, side";

struct csv {
    FILE *out;
    const char *const *keys;
};

static void print_value(const json_t *value, FILE *out)
{
    if (json_is_string(value)) {
        csv_print_text(json_string_value(value), out);
    } else if (json_is_object(value)) {
        char *text = json_dumps(value, JSON_REAL_PRECISION(15));
        csv_print_text(text ? text : "", out);
        free(text);
    } else if (json_is_number(value)) {
        fprintf(out, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        fprintf(out, "%d", json_is_true(value));
    }
}

/// An interval takes two columns.
static void print_headings(const struct csv *csv)
{
    for (const char *const *key = csv->keys; *key; key++) {
        const char *suffix = strstr(*key, INTERVAL);
        if (suffix) {
            int stem = (int)(suffix - *key);
            fprintf(csv->out, "%.*s_low,%.*s_high", stem, *key, stem, *key);
        } else {
            fputs(*key, csv->out);
        }
        fputs(key[1] ? "," : "\r\n", csv->out);
    }
}

static bool print_row(json_t *row, void *user)
{
    const struct csv *csv = user;
    for (const char *const *key = csv->keys; *key; key++) {
        const json_t *value = json_object_get(row, *key);
        if (strstr(*key, INTERVAL)) {
            print_value(json_array_get(value, 0), csv->out);
            fputc(',', csv->out);
            value = json_array_get(value, 1);
        }
        print_value(value, csv->out);
        fputs(key[1] ? "," : "\r\n", csv->out);
    }
    return true;
}

/// A column before the row's own, which says what the row belongs to. Does nothing for NULL.
static void print_label(const struct csv *csv, const char *text)
{
    if (text) {
        csv_print_text(text, csv->out);
        fputc(',', csv->out);
    }
}

static void print_rows(struct csv *csv, const json_t *rows, const char *scheme, const char *group)
{
    FOR_EACH_ITEM(row, rows) {
        print_label(csv, scheme);
        print_label(csv, group);
        print_row(row, csv);
    }
}

/// The table's rows from the report on one game, whose scheme may be NULL.
static void print_game(struct csv *csv, const json_t *report, const struct source *source,
                       const char *scheme)
{
    const json_t *list = json_object_get(report, source->list);
    if (!source->heading) {
        print_rows(csv, list, scheme, NULL);
        return;
    }
    FOR_EACH_ITEM(group, list) {
        print_rows(csv, json_object_get(group, source->rows), scheme,
                   field_text(group, source->name));
    }
}

bot_status tournament_report_print_csv(const json_t *report, const struct store *store,
                                       enum csv_table table, FILE *out, bot_error *error)
{
    bool differs = seats_of(report) && free_for_all_keys_of[table];
    struct csv csv = {out, (differs ? free_for_all_keys_of : keys_of)[table]};
    if (table == CSV_GAMES) {
        print_headings(&csv);
        return store_visit_rows(store, (struct query){.sql = every_side}, print_row, &csv, error);
    }
    const struct source *source = &sources[table];
    const json_t *parts = json_object_get(report, "by_game");
    fputs(parts ? "scheme," : "", out);
    if (source->heading) {
        fprintf(out, "%s,", source->heading);
    }
    print_headings(&csv);
    if (!parts) {
        print_game(&csv, report, source, NULL);
    }
    FOR_EACH_ITEM(part, parts) {
        print_game(&csv, part, source, field_text(part, "scheme"));
    }
    return BOT_OK;
}
