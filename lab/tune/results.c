// What a search's candidates made of their games.
#include "base/array.h"
#include "bot/errors.h"
#include "lab/tune/tune.h"

#include <stdlib.h>
#include <string.h>

/// The goals that every bot has. A forfeit leaves all but the first NULL.
static const struct goal {
    const char *name, *sql;
} goals[] = {
    {DEFAULT_GOAL, "own.points"}, {"score", "own.score"},   {"lead", "own.score - other.score"},
    {"kills", "own.kills"},       {"deaths", "own.deaths"}, {"damage_taken", "own.damage_taken"},
    {"pickups", "own.pickups"},
};

static const char measure_sql[] = "iif(forfeit ISNULL, (SELECT total(value) FROM measures m WHERE"
                                  " m.game = own.game AND m.side = own.side AND name = ?1), NULL)";

static const char *goal_sql(const struct search *search)
{
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        if (strcmp(goals[i].name, search->goal) == 0) {
            return goals[i].sql;
        }
    }
    return measure_sql;
}

struct reading {
    int64_t first_game;
    struct pair_result *pairs; ///< With sums for `value`, until all are read.
    int *valued;               ///< For each pair, how many games are in that sum.
    double lowest, highest;    ///< Of any game's value. NaN while there is none.
};

static bool add_game(json_t *row, void *user)
{
    struct reading *reading = user;
    int64_t index = ((int64_t)field_number(row, "game") - reading->first_game) / 2;
    struct pair_result *pair = &reading->pairs[index];
    double points = field_number(row, "points"), value = field_number(row, "value");
    bool has_forfeited = field_number(row, "is_forfeit") != 0 && points == 0;
    pair->games++;
    pair->half_points += (points > 0) + (points > 0.5);
    pair->forfeits += has_forfeited;
    pair->lead += field_number(row, "lead") / 2;
    if (json_is_number(json_object_get(row, "value")) && !has_forfeited) {
        pair->value += value;
        reading->valued[index]++;
        reading->lowest = fmin(reading->lowest, value);
        reading->highest = fmax(reading->highest, value);
    }
    return true;
}

static void take_means(const struct reading *reading, const struct search *search, size_t count)
{
    double worst = strcmp(search->goal, DEFAULT_GOAL) == 0 ? search->is_minimised
                   : search->is_minimised                  ? reading->highest
                                                           : reading->lowest;
    for (size_t i = 0; i < count; i++) {
        struct pair_result *pair = &reading->pairs[i];
        double sum = pair->value + (pair->forfeits ? pair->forfeits * worst : 0);
        int games = reading->valued[i] + pair->forfeits;
        pair->value = games && isfinite(sum) ? sum / games : NAN;
    }
}

bot_status tune_read_pairs(const struct store *store, const struct search *search, size_t first,
                           size_t end, struct pair_result **pairs, bot_error *error)
{
    int64_t before = search_games_before(search, first), last = search_games_before(search, end);
    size_t count = (size_t)(last - before) / 2;
    struct reading reading = {before + 1, *pairs = calloc(count + 1, sizeof **pairs),
                              calloc(count + 1, sizeof(int)), NAN, NAN};
    char *sql = sqlite3_mprintf(
        "SELECT own.game, own.points, forfeit NOTNULL AS is_forfeit, own.score - other.score AS "
        "lead,"
        " %s AS value FROM games JOIN sides own USING (game)"
        " JOIN sides other ON other.game = own.game AND other.side != own.side"
        " WHERE own.bot = 1 AND games.game BETWEEN %lld AND %lld ORDER BY games.game",
        goal_sql(search), (long long)before + 1, (long long)last);
    bot_status status = BOT_ERROR_MEMORY;
    if (sql && reading.pairs && reading.valued) {
        status =
            store_visit_rows(store, (struct query){sql, search->goal}, add_game, &reading, error);
        take_means(&reading, search, count);
    } else {
        out_of_memory(error);
    }
    sqlite3_free(sql);
    free(reading.valued);
    return status;
}

struct mean_result tune_mean_result(const struct pair_result *pairs, int64_t count)
{
    struct mean_result sum = {0};
    double valued = 0;
    for (const struct pair_result *pair = pairs; pair < pairs + count; pair++) {
        if (pair->games == 2) {
            sum.pairs++;
            sum.forfeits += pair->forfeits;
            sum.win_rate += pair_score(pair->half_points);
            sum.lead += pair->lead;
            sum.value += isnan(pair->value) ? 0 : pair->value;
            valued += !isnan(pair->value);
        }
    }
    double whole = sum.pairs ? (double)sum.pairs : NAN;
    return (struct mean_result){sum.pairs, sum.forfeits, sum.win_rate / whole, sum.lead / whole,
                                valued > 0 ? sum.value / valued : NAN};
}

bot_status tune_check_goal(const struct store *store, const struct search *search, bot_error *error)
{
    static const char names[] = "SELECT DISTINCT name FROM measures JOIN sides USING (game, side)"
                                " WHERE bot = 1 ORDER BY name";
    if (goal_sql(search) != measure_sql) {
        return BOT_OK;
    }
    json_t *rows = json_array();
    bot_status status = store_collect_rows(store, (struct query){names}, rows, error);
    struct phrase known = {""};
    for (size_t i = 1; i < COUNT_OF(goals); i++) {
        phrase_add(&known, "%s%s", i > 1 ? ", " : "", goals[i].name);
    }
    bool is_reported = false;
    FOR_EACH_ITEM(row, rows) {
        is_reported |= field_is(row, "name", search->goal);
        phrase_add(&known, ", %s", field_text(row, "name"));
    }
    json_decref(rows);
    return status || is_reported
               ? status
               : bot_fail(error, BOT_ERROR_NOT_FOUND,
                          "the bot reported no measure \"%s\" in the first generation; it has %s",
                          search->goal, known.text);
}
