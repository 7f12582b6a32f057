// What a tournament's bots counted for themselves with bot_measure(), in the mean game.
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

#define IS_COUNTED "forfeit ISNULL AND score NOTNULL AND " IS_PLAYED_THERE

// A game without a row counts as 0, so the games are counted apart from the measures.
static const char by_measure[] =
    "WITH rounds AS (SELECT bot, seed, count(*) AS size FROM games JOIN sides USING (game)"
    "  WHERE " IS_COUNTED " GROUP BY 1, 2),"
    " sizes AS (SELECT bot, sum(size) AS games, total(size * size) AS game_squares FROM rounds"
    "  GROUP BY 1),"
    " amounts AS (SELECT bot, name, seed, total(value) AS amount FROM measures"
    "  JOIN sides USING (game, side) JOIN games USING (game) WHERE " IS_COUNTED
    " GROUP BY 1, 2, 3) "
    "SELECT bot, CAST(name AS TEXT) AS name, games, game_squares, total(amount) AS total,"
    " total(amount * amount) AS squares, total(amount * size) AS products "
    "FROM amounts JOIN rounds USING (bot, seed) JOIN sizes USING (bot) GROUP BY 1, 2 ORDER BY 1, 2";

/// A sum that overflowed arrives as null.
static double sum_in(const json_t *row, const char *key)
{
    return json_is_number(json_object_get(row, key)) ? field_number(row, key) : NAN;
}

static bool add_measure(json_t *row, void *bots)
{
    json_t *bot = json_array_get(bots, (size_t)field_number(row, "bot") - 1);
    json_t *measures = json_object_get(bot, "measures");
    if (json_array_size(measures) == MAX_LISTED_MEASURES) {
        return true;
    }
    struct estimate mean = measure_mean(&(struct measure_sums){
        .total = sum_in(row, "total"),
        .squares = sum_in(row, "squares"),
        .games = sum_in(row, "games"),
        .game_squares = sum_in(row, "game_squares"),
        .products = sum_in(row, "products"),
    });
    // A mean is worth having even where the games are too few for an interval.
    return json_array_append_new(
               measures, json_pack("{ss sO so? so?}", "name", field_text(row, "name"), "games",
                                   json_object_get(row, "games"), "mean", json_real(mean.value),
                                   "mean_interval", json_pack("[ff]", mean.low, mean.high))) == 0;
}

bot_status report_read_measures(const struct store *store, const char *scheme, json_t *bots,
                                bot_error *error)
{
    FOR_EACH_ITEM(bot, bots) {
        json_object_set_new(bot, "measures", json_array());
    }
    return store_number(store, "SELECT 1 FROM measures", 0)
               ? store_visit_rows(store, (struct query){by_measure, scheme}, add_measure, bots,
                                  error)
               : BOT_OK;
}
