// The part of an experiment that makes it a search.
#include "lab/match/search.h"

#include "lab/common/json_fields.h"

#include <math.h>
#include <string.h>

int64_t search_games_before(const struct search *search, size_t count)
{
    size_t tried = search_finalist(search, FINALIST_WINNER);
    tried = count < tried ? count : tried;
    return 2 * ((int64_t)tried * search->pairs + (int64_t)(count - tried) * search->final_pairs);
}

int64_t search_game_count(const struct search *search)
{
    return search_games_before(search, search_finalist(search, FINALIST_START) + 1);
}

struct search_turn search_find_turn(const struct search *search, int64_t pair)
{
    size_t winner = search_finalist(search, FINALIST_WINNER);
    int64_t place = pair - 1, before_final = search_games_before(search, winner) / 2;
    if (place < before_final) {
        int64_t candidate = place / search->pairs;
        return (struct search_turn){(size_t)candidate,
                                    candidate / BLOCK_SIZE * search->pairs + place % search->pairs};
    }
    place -= before_final;
    return (struct search_turn){winner + (size_t)(place / search->final_pairs),
                                before_final / BLOCK_SIZE + place % search->final_pairs};
}

size_t search_find_parameter(const struct search *search, const char *name)
{
    size_t i = 0;
    while (i < search->parameter_count && strcmp(search->parameters[i].name, name) != 0) {
        i++;
    }
    return i;
}

json_t *search_values_to_json(const struct search *search, const double *values)
{
    json_t *json = json_object();
    for (size_t i = 0; i < search->parameter_count; i++) {
        json_object_set_new(json, search->parameters[i].name, json_real(values[i]));
    }
    return json;
}

json_t *search_to_json(const struct search *search)
{
    json_t *parameters = json_array();
    for (size_t i = 0; i < search->parameter_count; i++) {
        const struct search_parameter *parameter = &search->parameters[i];
        json_array_append_new(parameters, json_pack("{ss sf sf sf}", "name", parameter->name, "low",
                                                    parameter->low, "high", parameter->high,
                                                    "start", parameter->start));
    }
    return json_pack("{so ss sb sI sI sI sI}", "parameters", parameters, "goal", search->goal,
                     "minimise", search->is_minimised, "generations",
                     (json_int_t)search->generations, "population", (json_int_t)search->population,
                     "pairs", (json_int_t)search->pairs, "final_pairs",
                     (json_int_t)search->final_pairs);
}

/// Zero for what is no whole number from 1 to `most`.
static int64_t read_count(const json_t *json, const char *key, int64_t most)
{
    int64_t number = json_integer_value(json_object_get(json, key));
    return number >= 1 && number <= most ? number : 0;
}

static bool read_parameter(const json_t *json, struct search *search)
{
    struct search_parameter parameter = {"", field_number(json, "low"), field_number(json, "high"),
                                         field_number(json, "start")};
    bot_text_copy(parameter.name, sizeof parameter.name, field_text(json, "name"));
    bool is_sound = search->parameter_count < MAX_SEARCHED && parameter.low < parameter.high &&
                    isfinite(parameter.high - parameter.low) &&
                    search_find_parameter(search, parameter.name) == search->parameter_count;
    if (is_sound) {
        search->parameters[search->parameter_count++] = parameter;
    }
    return is_sound;
}

bot_status search_from_json(const json_t *json, struct search *search, bot_error *error)
{
    FOR_EACH_ITEM(parameter, json_object_get(json, "parameters")) {
        if (!read_parameter(parameter, search)) {
            return bot_fail(error, BOT_ERROR_FORMAT, "parameter %zu of its search is not sound",
                            parameter_at + 1);
        }
    }
    bot_text_copy(search->goal, sizeof search->goal, field_text(json, "goal"));
    search->is_minimised = field_flag(json, "minimise");
    search->generations = (size_t)read_count(json, "generations", MAX_GENERATIONS);
    search->population = (size_t)read_count(json, "population", MAX_POPULATION);
    search->pairs = read_count(json, "pairs", MAX_SEARCH_GAMES);
    search->final_pairs = read_count(json, "final_pairs", MAX_SEARCH_GAMES);
    bool is_sound = search->parameter_count && search->generations && search->population &&
                    search->population % BLOCK_SIZE == 0 && search->pairs && search->final_pairs &&
                    search_game_count(search) <= MAX_SEARCH_GAMES;
    return is_sound ? BOT_OK
                    : bot_fail(error, BOT_ERROR_FORMAT, "a number in its search is out of range");
}
