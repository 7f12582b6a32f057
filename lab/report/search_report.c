// What a search came to, as one JSON document.
//
// The generations' games choose the winner, and so flatter it. Only the final's are a result.
#include "lab/report/search_report.h"

#include "bot/errors.h"
#include "lab/stats/regression.h"

#include <stdlib.h>
#include <string.h>

#define NEAR_A_BOUND 0.02 ///< As a share of the range.

_Static_assert(MAX_SEARCHED <= MAX_FACTORS, "the regression has room for any search");

struct reading {
    const struct store *store;
    struct experiment experiment;
    struct fingerprints fingerprints;
    struct pair_result *pairs, *final_pairs;
    struct trial trials[MAX_GENERATIONS * MAX_POPULATION];
    json_t *report;
};

/// Null for what is not finite.
static void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, isfinite(number) ? json_real(number) : json_null());
}

static void set_result(json_t *object, struct mean_result result)
{
    json_object_set_new(object, "games", json_integer(2 * result.pairs));
    json_object_set_new(object, "forfeits", json_integer(result.forfeits));
    set_number(object, "win_rate", result.win_rate);
    set_number(object, "value", result.value);
}

static json_t *add_list(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

// The generations

/// How many of the generations' candidates have been chosen.
static size_t count_tried(const struct search *search)
{
    size_t all = search_finalist(search, FINALIST_WINNER);
    return search->candidate_count < all ? search->candidate_count : all;
}

static struct mean_result result_of(const struct reading *reading, size_t first, size_t count)
{
    int64_t pairs = reading->experiment.search.pairs;
    return tune_mean_result(reading->pairs + (int64_t)first * pairs, (int64_t)count * pairs);
}

static void add_candidates(const struct reading *reading)
{
    const struct search *search = &reading->experiment.search;
    json_t *list = add_list(reading->report, "candidates");
    for (size_t i = 0; i < count_tried(search); i++) {
        json_t *row = json_pack("{sI sI sI sI so}", "candidate", (json_int_t)i + 1, "generation",
                                (json_int_t)(i / search->population) + 1, "first_game",
                                (json_int_t)search_games_before(search, i) + 1, "last_game",
                                (json_int_t)search_games_before(search, i + 1), "settings",
                                search_values_to_json(search, search->candidates[i]));
        set_result(row, result_of(reading, i, 1));
        json_array_append_new(list, row);
    }
}

static void add_generations(const struct reading *reading)
{
    const struct search *search = &reading->experiment.search;
    json_t *list = add_list(reading->report, "generations");
    size_t size = search->population;
    size_t end = count_tried(search);
    for (size_t first = 0, generation = 1; first + size <= end; first += size, generation++) {
        double mean[MAX_SEARCHED] = {0};
        for (size_t candidate = first; candidate < first + size; candidate++) {
            for (size_t i = 0; i < search->parameter_count; i++) {
                mean[i] += search->candidates[candidate][i] / (double)size;
            }
        }
        json_t *row = json_pack("{sI so}", "generation", (json_int_t)generation, "mean",
                                search_values_to_json(search, mean));
        set_result(row, result_of(reading, first, size));
        json_array_append_new(list, row);
    }
}

// The parameters

static double place_in_range(const struct search_parameter *parameter, double value)
{
    return (value - parameter->low) / (parameter->high - parameter->low);
}

static bool test_parameters(struct reading *reading, double *p_values)
{
    const struct search *search = &reading->experiment.search;
    struct trial *trial = reading->trials;
    for (size_t candidate = 0; candidate < count_tried(search); candidate++) {
        struct mean_result result = result_of(reading, candidate, 1);
        *trial = (struct trial){.response = result.value, .block = candidate / BLOCK_SIZE};
        for (size_t i = 0; i < search->parameter_count; i++) {
            trial->factors[i] =
                place_in_range(&search->parameters[i], search->candidates[candidate][i]);
        }
        trial += result.pairs == search->pairs && isfinite(result.value);
    }
    return test_factors(reading->trials, (size_t)(trial - reading->trials), search->parameter_count,
                        p_values);
}

/// NULL until the generations have chosen it.
static const double *winner_of(const struct search *search)
{
    size_t winner = search_finalist(search, FINALIST_WINNER);
    return search->candidate_count > winner ? search->candidates[winner] : NULL;
}

static bool add_parameters(struct reading *reading)
{
    const struct search *search = &reading->experiment.search;
    const double *winner = winner_of(search);
    double p_values[MAX_SEARCHED];
    if (!test_parameters(reading, p_values)) {
        return false;
    }
    json_t *list = add_list(reading->report, "parameters");
    for (size_t i = 0; i < search->parameter_count; i++) {
        const struct search_parameter *parameter = &search->parameters[i];
        double best = winner ? winner[i] : NAN, place = place_in_range(parameter, best);
        const char *bound = place <= NEAR_A_BOUND       ? "low"
                            : place >= 1 - NEAR_A_BOUND ? "high"
                                                        : NULL;
        // Asking again and again while the games come in would raise the error rate.
        bool has_mattered = winner && p_values[i] <= USUAL_ERROR / (double)search->parameter_count;
        json_t *row = json_pack("{ss sf sf sf ss? sb}", "name", parameter->name, "low",
                                parameter->low, "high", parameter->high, "start", parameter->start,
                                "at_bound", bound, "mattered", has_mattered);
        set_number(row, "best", best);
        set_number(row, "p_value", winner ? p_values[i] : NAN);
        json_array_append_new(list, row);
    }
    return true;
}

// The final

static const struct pair_result *pairs_of(const struct reading *reading, enum finalist finalist)
{
    return reading->final_pairs + finalist * reading->experiment.search.final_pairs;
}

/// A meeting is an opponent on a server. They take turns, so a pair's is its place modulo this.
static size_t count_meetings(const struct experiment *experiment)
{
    return (experiment->entrant_count - 1) * experiment->server_count;
}

static bool add_win_rates(const struct reading *reading, enum finalist finalist, const char *key)
{
    size_t count = count_meetings(&reading->experiment);
    struct pairs *meetings = calloc(count, sizeof *meetings);
    if (!meetings) {
        return false;
    }
    for (int64_t i = 0; i < reading->experiment.search.final_pairs; i++) {
        meetings[(size_t)i % count].counts[pairs_of(reading, finalist)[i].half_points]++;
    }
    field_set_estimate(reading->report, key, win_rate(meetings, count));
    FOR_EACH_ITEM(row, json_object_get(reading->report, "meetings")) {
        field_set_estimate(row, key, win_rate(&meetings[row_at], 1));
    }
    free(meetings);
    return true;
}

static void list_meetings(const struct reading *reading)
{
    const struct experiment *experiment = &reading->experiment;
    const struct search *search = &experiment->search;
    int64_t first = search_games_before(search, search_finalist(search, FINALIST_WINNER)) + 1;
    for (size_t i = 0; i < count_meetings(experiment); i++) {
        struct fixture fixture = schedule_fixture(experiment, first + 2 * (int64_t)i);
        json_array_append_new(json_object_get(reading->report, "meetings"),
                              json_pack("{ss ss}", "opponent",
                                        experiment->entrants[fixture.sides[1]].name, "server",
                                        fixture.server));
    }
}

/// The finalists had the same seeds, so the gain is taken seed by seed.
static bool add_gain(const struct reading *reading)
{
    const struct search *search = &reading->experiment.search;
    const struct pair_result *winner = pairs_of(reading, FINALIST_WINNER);
    const struct pair_result *start = pairs_of(reading, FINALIST_START);
    size_t count = (size_t)search->final_pairs;
    double *gains = calloc(count, sizeof *gains);
    if (!gains) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        gains[i] = search->is_minimised ? start[i].value - winner[i].value
                                        : winner[i].value - start[i].value;
    }
    struct estimate gain = mean_difference(gains, count, strcmp(search->goal, DEFAULT_GOAL) == 0);
    free(gains);
    field_set_estimate(reading->report, "gain", gain);
    json_object_set_new(reading->report, "verdict",
                        json_string(gain.low > 0    ? "better"
                                    : gain.high < 0 ? "worse"
                                                    : "not shown"));
    return true;
}

static bot_status add_measures(const struct reading *reading, bot_error *error)
{
    const struct search *search = &reading->experiment.search;
    size_t winner = search_finalist(search, FINALIST_WINNER);
    char *sql = sqlite3_mprintf(
        "WITH played AS (SELECT game, side, game <= %lld AS by_winner FROM games JOIN sides"
        " USING (game) WHERE game > %lld AND bot = 1 AND forfeit ISNULL) SELECT name,"
        " total(value * by_winner) / (SELECT sum(by_winner) FROM played) AS value,"
        " total(value * (1 - by_winner)) / (SELECT sum(1 - by_winner) FROM played) AS start_value"
        " FROM played JOIN measures USING (game, side) GROUP BY name",
        (long long)search_games_before(search, winner + 1),
        (long long)search_games_before(search, winner));
    bot_status status =
        sql ? store_collect_rows(reading->store, (struct query){sql},
                                 json_object_get(reading->report, "measures"), error)
            : out_of_memory(error);
    sqlite3_free(sql);
    return status;
}

/// Claims nothing until all its games are in.
static bot_status add_final(const struct reading *reading, bot_error *error)
{
    int64_t count = reading->experiment.search.final_pairs;
    struct mean_result winner = tune_mean_result(pairs_of(reading, FINALIST_WINNER), count);
    struct mean_result start = tune_mean_result(pairs_of(reading, FINALIST_START), count);
    if (winner.pairs < count || start.pairs < count) {
        return BOT_OK;
    }
    set_number(reading->report, "value", winner.value);
    set_number(reading->report, "start_value", start.value);
    json_object_set_new(reading->report, "forfeits", json_integer(winner.forfeits));
    json_object_set_new(reading->report, "start_forfeits", json_integer(start.forfeits));
    list_meetings(reading);
    return add_win_rates(reading, FINALIST_WINNER, "win_rate") &&
                   add_win_rates(reading, FINALIST_START, "start_win_rate") && add_gain(reading)
               ? add_measures(reading, error)
               : out_of_memory(error);
}

// The document

static json_t *begin_document(const struct reading *reading)
{
    const struct search *search = &reading->experiment.search;
    const double *winner = winner_of(search);
    return json_pack(
        "{s[] so? so? sn sn sn sn ss sb sn sn sn sn ss sf sI sI sI sn sn s[] s[] s[] s[] so ss}",
        "conclusion", "best", winner ? search_values_to_json(search, winner) : NULL, "command",
        winner ? search_command(&reading->experiment) : NULL, "win_rate", "win_rate_interval",
        "start_win_rate", "start_win_rate_interval", "goal", search->goal, "minimise",
        search->is_minimised, "value", "start_value", "gain", "gain_interval", "verdict",
        "unfinished", "error_rate", USUAL_ERROR, "games",
        (json_int_t)store_number(reading->store, "SELECT count(*) FROM games", 0), "games_planned",
        (json_int_t)search_game_count(search), "final_games", (json_int_t)2 * search->final_pairs,
        "forfeits", "start_forfeits", "parameters", "meetings", "measures", "generations",
        "experiment", experiment_to_json(&reading->experiment), "version",
        reading->fingerprints.version);
}

static bot_status read_document(struct reading *reading, bot_error *error)
{
    const struct store *store = reading->store;
    const struct search *search = &reading->experiment.search;
    bot_status status =
        store_read_identity(store, &reading->experiment, &reading->fingerprints, error);
    size_t winner = search_finalist(search, FINALIST_WINNER);
    status = status ? status : tune_read_pairs(store, search, 0, winner, &reading->pairs, error);
    status = status ? status
                    : tune_read_pairs(store, search, winner, winner + FINALISTS,
                                      &reading->final_pairs, error);
    if (status != BOT_OK) {
        return status;
    }
    if (!(reading->report = begin_document(reading)) || !add_parameters(reading)) {
        return out_of_memory(error);
    }
    add_generations(reading);
    add_candidates(reading);
    status = add_final(reading, error);
    json_object_set_new(reading->report, "conclusion", search_conclusion(reading->report));
    return status;
}

bot_status search_report_read(const struct store *store, json_t **report, bot_error *error)
{
    *report = NULL;
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading) {
        return out_of_memory(error);
    }
    reading->store = store;
    // In one transaction every query sees the same games, whatever a writer adds meanwhile.
    bot_status status = store_run(store, "BEGIN", error);
    status = status ? status : read_document(reading, error);
    store_run(store, "ROLLBACK", NULL);
    *report = status ? NULL : json_incref(reading->report);
    json_decref(reading->report);
    json_decref(reading->fingerprints.parameters);
    free(reading->pairs);
    free(reading->final_pairs);
    free(reading);
    return status;
}
