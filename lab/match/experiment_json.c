// An experiment as a database keeps it. docs/results-format.md has the keys.
#include "lab/match/experiment.h"

#include "lab/common/json_fields.h"

#include <string.h>

static json_t *entrant_to_json(const struct entrant *entrant)
{
    json_t *settings = json_object(), *swept = json_array(), *off = json_array();
    for (size_t i = 0; i < entrant->setting_count; i++) {
        const struct change *setting = &entrant->settings[i];
        json_object_set_new(settings, setting->name, json_real(setting->value));
        if (setting->is_swept) {
            json_array_append_new(swept, json_string(setting->name));
        }
    }
    for (size_t i = 0; i < entrant->off_count; i++) {
        json_array_append_new(off, json_string(entrant->off[i]));
    }
    return json_pack("{ss ss ss ss so so ss so}", "name", entrant->name, "bot", entrant->bot,
                     "opponent", entrant->opponent, "machine", entrant->machine, "settings",
                     settings, "off", off, "family", entrant->family, "swept", swept);
}

/// Each of these is left out where it has its default.
static json_t *extras_to_json(const struct experiment *experiment)
{
    json_t *limits = experiment->limit_count ? json_object() : NULL;
    json_t *stages = experiment->stage_count ? json_array() : NULL;
    for (size_t i = 0; i < experiment->limit_count; i++) {
        const struct change *limit = &experiment->limits[i];
        json_object_set_new(limits, limit->name, json_real(limit->value));
    }
    for (size_t i = 0; i < experiment->stage_count; i++) {
        const struct stage *stage = &experiment->stages[i];
        json_array_append_new(stages, json_pack("{sI sI}", "entrants", (json_int_t)stage->entrants,
                                                "games", (json_int_t)stage->games));
    }
    return json_pack("{so* so* so* so*}", "free_for_all",
                     experiment->free_for_all ? json_integer(experiment->free_for_all) : NULL,
                     "confined", experiment->is_confined ? json_true() : NULL, "limits", limits,
                     "stages", stages);
}

json_t *experiment_to_json(const struct experiment *experiment)
{
    json_t *entrants = json_array(), *servers = json_array();
    bool is_whole = true;
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        is_whole &= !json_array_append_new(entrants, entrant_to_json(&experiment->entrants[i]));
    }
    for (size_t i = 0; i < experiment->server_count; i++) {
        is_whole &= !json_array_append_new(servers, json_string(experiment->servers[i]));
    }
    const struct sprt *sprt = &experiment->sprt;
    json_t *test = !experiment->has_sprt
                       ? json_null()
                       : json_pack("{sf sf sf sf}", "elo0", sprt->elo0, "elo1", sprt->elo1, "alpha",
                                   sprt->alpha, "beta", sprt->beta);
    json_t *json =
        json_pack("{ss so ss so ss si sI sI ss sf si so}", "title", experiment->title, "entrants",
                  entrants, "against", experiment->against, "servers", servers, "mode",
                  experiment_mode_name(experiment->mode), "team_size", experiment->team_size,
                  "games", (json_int_t)experiment->games, "seed", (json_int_t)experiment->seed,
                  "seed_per", experiment->has_seed_per_pair ? "pair" : "round", "seconds",
                  fsm_time_seconds(experiment->time_limit), "score_limit", experiment->score_limit,
                  "sprt", test);
    is_whole &= !json_object_update_new(json, extras_to_json(experiment));
    if (experiment_is_search(experiment)) {
        is_whole &= !json_object_set_new(json, "search", search_to_json(&experiment->search));
    }
    if (!is_whole) {
        json_decref(json);
    }
    return is_whole ? json : NULL;
}

#define COPY_TEXT(field, json, key) \
    experiment_copy(field, sizeof(field), field_text(json, key), key, error)

static bool is_listed(const json_t *list, const char *name)
{
    FOR_EACH_ITEM(item, list) {
        if (strcmp(text_of(item), name) == 0) {
            return true;
        }
    }
    return false;
}

static bot_status entrant_from_json(const json_t *json, struct entrant *entrant, bot_error *error)
{
    if (COPY_TEXT(entrant->name, json, "name") || COPY_TEXT(entrant->bot, json, "bot") ||
        COPY_TEXT(entrant->opponent, json, "opponent") ||
        COPY_TEXT(entrant->machine, json, "machine") ||
        COPY_TEXT(entrant->family, json, "family")) {
        return BOT_ERROR_FORMAT;
    }
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(json, "settings"), name, value) {
        if (entrant_set(entrant, name, json_number_value(value), error)) {
            return BOT_ERROR_FORMAT;
        }
        entrant->settings[entrant->setting_count - 1].is_swept =
            is_listed(json_object_get(json, "swept"), name);
    }
    FOR_EACH_ITEM(off, json_object_get(json, "off")) {
        if (entrant_switch_off(entrant, text_of(off), error)) {
            return BOT_ERROR_FORMAT;
        }
    }
    return BOT_OK;
}

/// -1, which no field accepts, for a number beyond `most`.
static int64_t whole_number(const json_t *json, const char *key, int64_t most)
{
    int64_t number = json_integer_value(json_object_get(json, key));
    return number >= 0 && number <= most ? number : -1;
}

static void rules_from_json(const json_t *json, struct experiment *experiment)
{
    bot_mode mode = BOT_MODE_DEATHMATCH;
    while (mode < BOT_MODE_STRATEGY && !field_is(json, "mode", experiment_mode_name(mode))) {
        mode++;
    }
    double seconds = field_number(json, "seconds");
    const json_t *test = json_object_get(json, "sprt");
    experiment->mode = mode;
    experiment->team_size = (int)whole_number(json, "team_size", INT_MAX);
    experiment->games = whole_number(json, "games", MAX_GAMES) & ~(int64_t)1;
    experiment->seed = (uint64_t)whole_number(json, "seed", INT64_MAX);
    experiment->has_seed_per_pair = !field_is(json, "seed_per", "round");
    experiment->time_limit = seconds >= 0 && seconds < 1e9 ? FSM_SECONDS(seconds) : -1;
    experiment->score_limit = (int)whole_number(json, "score_limit", INT_MAX);
    experiment->has_sprt = json_is_object(test);
    experiment->sprt = (struct sprt){field_number(test, "elo0"), field_number(test, "elo1"),
                                     field_number(test, "alpha"), field_number(test, "beta")};
}

static bot_status extras_from_json(const json_t *json, struct experiment *experiment,
                                   bot_error *error)
{
    experiment->free_for_all = (int)whole_number(json, "free_for_all", INT_MAX);
    experiment->is_confined = field_flag(json, "confined");
    FOR_EACH_ITEM(stage, json_object_get(json, "stages")) {
        if (stage_at < MAX_ENTRANTS) {
            experiment->stages[experiment->stage_count++] =
                (struct stage){(size_t)whole_number(stage, "entrants", MAX_ENTRANTS),
                               whole_number(stage, "games", MAX_GAMES)};
        }
    }
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(json, "limits"), name, value) {
        if (experiment_set_limit(experiment, name, json_number_value(value), error)) {
            return BOT_ERROR_FORMAT;
        }
    }
    return BOT_OK;
}

bot_status experiment_from_json(const json_t *json, struct experiment *experiment, bot_error *error)
{
    if (COPY_TEXT(experiment->title, json, "title") ||
        COPY_TEXT(experiment->against, json, "against")) {
        return BOT_ERROR_FORMAT;
    }
    FOR_EACH_ITEM(item, json_object_get(json, "entrants")) {
        struct entrant entrant = {0};
        if (entrant_from_json(item, &entrant, error) ||
            experiment_add(experiment, &entrant, NULL, 0, error)) {
            return BOT_ERROR_FORMAT;
        }
    }
    FOR_EACH_ITEM(server, json_object_get(json, "servers")) {
        if (experiment_add_server(experiment, text_of(server), error)) {
            return BOT_ERROR_FORMAT;
        }
    }
    rules_from_json(json, experiment);
    const json_t *search = json_object_get(json, "search");
    bot_status status = extras_from_json(json, experiment, error);
    status = status ? status : experiment_complete(experiment, error);
    if (status != BOT_OK || !search) {
        return status;
    }
    status = search_from_json(search, &experiment->search, error);
    return status ? status : experiment_check_search(experiment, error);
}
