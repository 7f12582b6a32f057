// What a search is to try, against whom, and how it spends its games.
#include "base/c_locale.h"
#include "lab/tune/tune.h"

#include <inttypes.h>
#include <string.h>

#define FINAL_SHARE 4 ///< One game in so many is kept for the final.
#define GENERATIONS_PER_ROOT_OF_PAIRS 0.7

bot_status tune_add_opponent(struct experiment *experiment, const char *spec, const char *home,
                             bot_error *error)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(spec, ":"), spec);
    bot_files_prefer_own("", name);
    if (strpbrk(spec, "/=") || strchr(name, '.') || bot_files_has_example(home, name)) {
        return experiment_add_spec(experiment, spec, error);
    }
    struct entrant own = {0};
    bot_status status =
        experiment_copy(own.opponent, sizeof own.opponent, spec, "an opponent", error);
    return status ? status : experiment_add(experiment, &own, NULL, 0, error);
}

// Parameters

/// With `low` and `high` as the bot declares them: both zero if it declares none.
static struct search_parameter describe_parameter(const struct roster *roster, const char *name)
{
    const json_t *range = json_object_get(roster->ranges, name);
    struct search_parameter parameter = {
        .low = json_number_value(json_array_get(range, 0)),
        .high = json_number_value(json_array_get(range, 1)),
        .start = field_number(json_array_get(roster->fingerprints.parameters, 0), name),
    };
    bot_text_copy(parameter.name, sizeof parameter.name, name);
    return parameter;
}

static bot_status add(struct experiment *experiment, struct search_parameter parameter,
                      bot_error *error)
{
    struct search *search = &experiment->search;
    if (search_find_parameter(search, parameter.name) < search->parameter_count) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "parameter \"%s\" is named twice",
                        parameter.name);
    }
    if (search->parameter_count == MAX_SEARCHED) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "at most %d parameters can be searched at once; choose with --param",
                        MAX_SEARCHED);
    }
    // As the bot holds it, which the table of candidates can keep exactly.
    parameter.start = shortest_decimal((float)fmin(fmax(parameter.start, -FLT_MAX), FLT_MAX));
    search->parameters[search->parameter_count++] = parameter;
    return BOT_OK;
}

static bool parse_bound(const char *text, double *bound)
{
    bool is_float = parse_number(text, bound) && fabs(*bound) <= FLT_MAX;
    *bound = is_float ? shortest_decimal((float)*bound) : 0;
    return is_float;
}

static bot_status narrow(struct search_parameter *parameter, const char *range, bot_error *error)
{
    char first[BOT_TEXT_SIZE];
    const char *dots = strstr(range, "..");
    snprintf(first, sizeof first, "%.*s", dots ? (int)(dots - range) : 0, range);
    double low, high;
    if (!dots || !parse_bound(first, &low) || !parse_bound(dots + 2, &high) || low >= high) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s takes a range from a lower number to a higher, as in 0..10, not \"%s\"",
                        parameter->name, range);
    }
    bool is_declared = parameter->low != 0 || parameter->high != 0;
    if (is_declared && (low < parameter->low || high > parameter->high)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "%s can only be from %g to %g, not %s",
                        parameter->name, parameter->low, parameter->high, range);
    }
    parameter->low = low;
    parameter->high = high;
    return BOT_OK;
}

static bot_status refuse_unknown(const struct roster *roster, const char *name, bot_error *error)
{
    struct phrase known = {""};
    const char *key;
    json_t *range;
    json_object_foreach(roster->ranges, key, range) {
        phrase_add(&known, "%s%s", *known.text ? ", " : "", key);
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT, "the bot has no parameter \"%s\"; it has %s", name,
                    *known.text ? known.text : "none");
}

bot_status tune_add_parameter(struct experiment *experiment, const struct roster *roster,
                              const char *spec, bot_error *error)
{
    const char *equals = strchr(spec, '=');
    char name[BOT_TEXT_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(spec, "="), spec);
    if (!json_object_get(roster->ranges, name)) {
        return refuse_unknown(roster, name, error);
    }
    struct search_parameter parameter = describe_parameter(roster, name);
    if (equals && narrow(&parameter, equals + 1, error)) {
        return BOT_ERROR_ARGUMENT;
    }
    return parameter.low < parameter.high
               ? add(experiment, parameter, error)
               : bot_fail(error, BOT_ERROR_ARGUMENT, "%s has no range; give --param %s=LOW..HIGH",
                          name, name);
}

bot_status tune_add_all_parameters(struct experiment *experiment, const struct roster *roster,
                                   struct phrase *left_out, bot_error *error)
{
    const char *name;
    json_t *range;
    json_object_foreach(roster->ranges, name, range) {
        struct search_parameter parameter = describe_parameter(roster, name);
        if (parameter.low >= parameter.high) {
            phrase_add(left_out, "%s%s", *left_out->text ? ", " : "", name);
        } else if (add(experiment, parameter, error)) {
            return BOT_ERROR_ARGUMENT;
        }
    }
    if (experiment->search.parameter_count) {
        return BOT_OK;
    }
    return *left_out->text
               ? bot_fail(
                     error, BOT_ERROR_ARGUMENT,
                     "none of the bot's parameters (%s) has a range; give --param NAME=LOW..HIGH",
                     left_out->text)
               : bot_fail(error, BOT_ERROR_ARGUMENT, "the bot has no parameters to search");
}

// Games

static int64_t divide_upwards(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/// Under heavy noise many candidates with one pair each teach more than a few that are known well.
static void plan_generations(struct search *search, int64_t pairs)
{
    search->pairs = divide_upwards(pairs, (int64_t)MAX_GENERATIONS * MAX_POPULATION);
    int64_t blocks = pairs / search->pairs / BLOCK_SIZE;
    double wanted = GENERATIONS_PER_ROOT_OF_PAIRS * sqrt((double)pairs);
    int64_t in_each = (int64_t)fmax(round((double)blocks / wanted),
                                    (double)divide_upwards(blocks, MAX_GENERATIONS));
    search->population = (size_t)in_each * BLOCK_SIZE;
    search->generations = (size_t)(blocks / in_each);
}

static size_t count_settings(const struct experiment *experiment)
{
    const struct search *search = &experiment->search;
    const struct entrant *bot = &experiment->entrants[0];
    size_t count = search->parameter_count;
    for (size_t i = 0; i < bot->setting_count; i++) {
        count += search_find_parameter(search, bot->settings[i].name) == search->parameter_count;
    }
    return count;
}

bot_status tune_plan(struct experiment *experiment, int64_t budget, bot_error *error)
{
    if (count_settings(experiment) > MAX_CHANGES) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a bot can have at most %d parameters set or searched", MAX_CHANGES);
    }
    // In the final each finalist meets each opponent on each server equally often.
    int64_t meetings = (int64_t)((experiment->entrant_count - 1) * experiment->server_count);
    int64_t pairs = budget / 2, least_final = FINALISTS * meetings;
    if (pairs < BLOCK_SIZE + least_final) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "this search needs at least %" PRId64 " games, and many more to do well",
                        2 * (BLOCK_SIZE + least_final));
    }
    struct search *search = &experiment->search;
    int64_t kept = pairs / FINAL_SHARE > least_final ? pairs / FINAL_SHARE : least_final;
    plan_generations(search, pairs - kept);
    pairs -= search_games_before(search, search_finalist(search, FINALIST_WINNER)) / 2;
    search->final_pairs = pairs / least_final * meetings;
    experiment->games = budget - budget % 2;
    return BOT_OK;
}
