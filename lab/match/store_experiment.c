// Whose results a store holds, and keeping anyone else's out.
#include "bot/errors.h"
#include "connectors/plugin_url.h"
#include "lab/common/json_fields.h"
#include "lab/match/store.h"

#include <stdlib.h>
#include <string.h>

#define REMEDY "name another database"

static bot_status read_experiment(const struct store *store, struct experiment *experiment,
                                  struct fingerprints *fingerprints, bot_error *error)
{
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(store->db, "SELECT definition, version, maps FROM experiment", -1, &row,
                           NULL)) {
        return store_fail(store, error);
    }
    sqlite3_step(row);
    json_t *json = json_loads(store_text(row, 0), 0, NULL);
    bot_text_copy(fingerprints->version, sizeof fingerprints->version, store_text(row, 1));
    bot_text_copy(fingerprints->maps, sizeof fingerprints->maps, store_text(row, 2));
    sqlite3_finalize(row);
    bot_error fault = {BOT_ERROR_FORMAT, "it is missing, or not JSON"};
    bool is_read = json && experiment_from_json(json, experiment, &fault) == BOT_OK;
    json_decref(json);
    return is_read ? BOT_OK
                   : bot_fail(error, BOT_ERROR_FORMAT, "%s: the experiment is damaged: %s",
                              store->path, fault.message);
}

bot_status store_read_identity(const struct store *store, struct experiment *experiment,
                               struct fingerprints *fingerprints, bot_error *error)
{
    *fingerprints = (struct fingerprints){.parameters = json_array()};
    bot_status status = read_experiment(store, experiment, fingerprints, error);
    if (!status && experiment_is_search(experiment)) {
        status = store_read_candidates(store, &experiment->search, error);
    }
    sqlite3_stmt *row = NULL;
    if (status != BOT_OK ||
        sqlite3_prepare_v2(store->db, "SELECT hash, parameters FROM bots ORDER BY bot", -1, &row,
                           NULL)) {
        return status ? status : store_fail(store, error);
    }
    size_t count = 0;
    for (; count < MAX_ENTRANTS && sqlite3_step(row) == SQLITE_ROW; count++) {
        bot_text_copy(fingerprints->bots[count], HASH_SIZE, store_text(row, 0));
        json_t *parameters = json_loads(store_text(row, 1), 0, NULL);
        json_array_append_new(fingerprints->parameters, parameters ? parameters : json_object());
    }
    sqlite3_finalize(row);
    return count == experiment->entrant_count
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_FORMAT, "%s: the table of bots is damaged", store->path);
}

bot_status store_read_fingerprints(const struct store *store, struct fingerprints *fingerprints,
                                   bot_error *error)
{
    struct experiment *unwanted = calloc(1, sizeof *unwanted);
    bot_status status =
        unwanted ? store_read_identity(store, unwanted, fingerprints, error) : out_of_memory(error);
    free(unwanted);
    return status;
}

bool store_is_search(const struct store *store)
{
    return store_number(store, "SELECT json_type(definition, '$.search') NOTNULL FROM experiment",
                        0);
}

// A project that has moved

/// The folder in which the store lies now, with a slash at its end; "" if that is unknown.
static void find_folder(const struct store *store, char folder[static PATH_MAX])
{
    *(realpath(store->path, folder) ? strrchr(folder, '/') + 1 : folder) = '\0';
}

/// The store has moved from the folder `then` to `now`. If a file lies at the same relative place
/// from `now` as `path` did from `then`, changes `path` to that file.
static void follow_move(char *path, size_t size, const char *then, const char *now)
{
    size_t shared = 0;
    for (size_t i = 0; then[i] && then[i] == path[i]; i++) {
        shared = then[i] == '/' ? i + 1 : shared;
    }
    size_t rest = strlen(then) - shared;
    if (strncmp(then, path, strlen(path)) == 0 && then[strlen(path)] == '/') {
        shared = strlen(path); // The store lay within this folder.
        rest = strlen(then) - shared - 1;
    }
    char moved[PATH_MAX], real[PATH_MAX];
    size_t used = (size_t)snprintf(moved, sizeof moved, "%s", now);
    for (const char *at = then + strlen(then) - rest; *at && used < sizeof moved; at++) {
        used += *at == '/' ? (size_t)snprintf(moved + used, sizeof moved - used, "../") : 0;
    }
    if (*path == '/' && used + strlen(path + shared) < sizeof moved) {
        snprintf(moved + used, sizeof moved - used, "%s", path + shared);
        if (realpath(moved, real) && strlen(real) < size) {
            memcpy(path, real, strlen(real) + 1);
        }
    }
}

static void follow_server(char url[static PATH_MAX], const char *then, const char *now)
{
    struct plugin_url parts;
    if (plugin_url_read(url, &parts, NULL) == BOT_OK) {
        follow_move(parts.file, PATH_MAX, then, now);
        follow_move(parts.place, PATH_MAX, then, now);
        plugin_url_write(&parts, url);
    } else {
        char *place = strchr(url, ':') + 1;
        follow_move(place, PATH_MAX - (size_t)(place - url), then, now);
    }
}

void store_locate_files(const struct store *store, struct experiment *experiment)
{
    char now[PATH_MAX];
    find_folder(store, now);
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(store->db, "SELECT json_extract(definition, '$.folder') FROM experiment", -1,
                       &row, NULL);
    const char *then = row && sqlite3_step(row) == SQLITE_ROW ? store_text(row, 0) : "";
    for (size_t i = 0; *then && *now && i < experiment->entrant_count; i++) {
        follow_move(experiment->entrants[i].bot, PATH_MAX, then, now);
        follow_move(experiment->entrants[i].machine, PATH_MAX, then, now);
    }
    for (size_t i = 0; *then && *now && i < experiment->server_count; i++) {
        follow_server(experiment->servers[i], then, now);
    }
    sqlite3_finalize(row);
}

static bool has_same_name(const char *path, const char *other)
{
    const char *name = strrchr(path, '/'), *other_name = strrchr(other, '/');
    return name && other_name && strcmp(name, other_name) == 0;
}

/// Whether two servers differ at most in the folders of their files, for which the hashes stand.
static bool is_same_server(const char *kept, const char *given)
{
    struct plugin_url was, is;
    if (plugin_url_read(kept, &was, NULL) || plugin_url_read(given, &is, NULL)) {
        return !is_plugin_url(kept) && !is_plugin_url(given) && has_same_name(kept, given);
    }
    return has_same_name(was.file, is.file) &&
           (plugin_url_place_is_file(&is) ? has_same_name(was.place, is.place)
                                          : strcmp(was.place, is.place) == 0);
}

static void adopt_names(const struct experiment *kept, struct experiment *given)
{
    if (kept->entrant_count == given->entrant_count &&
        given->games >= experiment_fixed_games(kept)) {
        memcpy(given->stages, kept->stages, sizeof given->stages);
        given->stage_count = kept->stage_count;
    }
    for (size_t i = 0; i < kept->server_count && i < given->server_count; i++) {
        if (is_same_server(kept->servers[i], given->servers[i])) {
            memcpy(given->servers[i], kept->servers[i], PATH_MAX);
        }
    }
    for (size_t i = 0; i < kept->entrant_count && i < given->entrant_count; i++) {
        const struct entrant *was = &kept->entrants[i];
        struct entrant *is = &given->entrants[i];
        if (*was->bot != '/' || *is->bot != '/' || strcmp(was->bot, is->bot) == 0) {
            continue;
        }
        if (strcmp(given->against, is->name) == 0) {
            memcpy(given->against, was->name, sizeof given->against);
        }
        memcpy(is->name, was->name, sizeof is->name);
        memcpy(is->family, was->family, sizeof is->family);
    }
}

void store_adopt_names(const struct store *store, struct experiment *experiment)
{
    struct experiment *kept = store->is_new ? NULL : calloc(1, sizeof *kept);
    if (kept && read_experiment(store, kept, &(struct fingerprints){0}, NULL) == BOT_OK) {
        adopt_names(kept, experiment);
    }
    free(kept);
}

// Claiming

static void bind_json(sqlite3_stmt *row, int index, const json_t *json)
{
    sqlite3_bind_text(row, index, json_dumps(json, JSON_REAL_PRECISION(15)), -1, free);
}

static bool write_experiment(const struct store *store, const struct experiment *experiment,
                             const struct fingerprints *fingerprints)
{
    sqlite3_stmt *row = NULL;
    char folder[PATH_MAX];
    find_folder(store, folder);
    json_t *json = experiment_to_json(experiment);
    json_object_set_new(json, "folder", json_string(folder));
    if (!sqlite3_prepare_v2(store->db, "INSERT INTO experiment VALUES (?,?,?)", -1, &row, NULL)) {
        sqlite3_bind_text(row, 1, json_dumps(json, JSON_COMPACT), -1, free); // as json_set() writes
        sqlite3_bind_text(row, 2, fingerprints->version, -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 3, fingerprints->maps, -1, SQLITE_STATIC);
        sqlite3_step(row);
    }
    json_decref(json);
    return row && sqlite3_finalize(row) == SQLITE_OK;
}

/// Gives the stored definition the experiment's values for these keys. The list ends with NULL.
static bot_status update_experiment(const struct store *store, const struct experiment *experiment,
                                    const char *const *keys, bot_error *error)
{
    json_t *all = experiment_to_json(experiment), *patch = json_object();
    for (; *keys; keys++) {
        json_object_set(patch, *keys, json_object_get(all, *keys));
    }
    char *text = all ? json_dumps(patch, JSON_COMPACT) : NULL;
    char *sql =
        text
            ? sqlite3_mprintf("UPDATE experiment SET definition = json_patch(definition, %Q)", text)
            : NULL;
    bot_status status = sql ? store_run(store, sql, error) : out_of_memory(error);
    sqlite3_free(sql);
    free(text);
    json_decref(patch);
    json_decref(all);
    return status;
}

#define UPDATE_EXPERIMENT(store, experiment, error, ...) \
    update_experiment(store, experiment, (const char *const[]){__VA_ARGS__, NULL}, error)

static bool write_bots(const struct store *store, const struct experiment *experiment,
                       const struct fingerprints *fingerprints)
{
    sqlite3_stmt *row = NULL;
    bool is_written =
        !sqlite3_prepare_v2(store->db, "INSERT INTO bots VALUES (?,?,?,?)", -1, &row, NULL);
    for (size_t i = 0; is_written && i < experiment->entrant_count; i++) {
        sqlite3_bind_int64(row, 1, (int64_t)i + 1);
        sqlite3_bind_text(row, 2, experiment->entrants[i].name, -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 3, fingerprints->bots[i], -1, SQLITE_STATIC);
        bind_json(row, 4, json_array_get(fingerprints->parameters, i));
        sqlite3_step(row);
        is_written = sqlite3_reset(row) == SQLITE_OK;
    }
    sqlite3_finalize(row);
    return is_written;
}

/// The experiment without what may differ: how it is called, how far it goes, and where its files
/// lie, for which the hashes stand.
static json_t *comparable_json(const struct experiment *experiment)
{
    json_t *json = experiment_to_json(experiment);
    json_object_del(json, "title");
    json_object_del(json, "confined");
    json_object_update_missing_new(json,
                                   json_pack("{sn sn sn}", "free_for_all", "limits", "stages"));
    if (experiment_is_search(experiment)) { // Its budget decides what it plays from the first.
        json_object_update_new(json, search_to_json(&experiment->search));
        json_object_del(json, "search");
    } else {
        json_object_del(json, "games");
    }
    FOR_EACH_ITEM(entrant, json_object_get(json, "entrants")) {
        json_object_del(entrant, "bot");
        json_object_del(entrant, "machine");
    }
    return json;
}

static struct phrase show(const json_t *value, const char *key)
{
    struct phrase phrase = {""};
    bool has_names = strcmp(key, "entrants") == 0 || strcmp(key, "parameters") == 0;
    json_t *names = has_names ? join_texts(value, "name", ", ") : NULL;
    char *text = json_dumps(names ? names : value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    phrase_add(&phrase, "%.150s", text ? text : "?");
    free(text);
    json_decref(names);
    return phrase;
}

static bot_status compare_experiments(const struct store *store, const struct experiment *kept,
                                      const struct experiment *given, bot_error *error)
{
    if (experiment_is_search(kept) != experiment_is_search(given)) {
        return bot_fail(error, BOT_ERROR_REFUSED, "%s holds %s; " REMEDY, store->path,
                        experiment_is_search(kept) ? "a search, and no match"
                                                   : "a match, and no search");
    }
    json_t *there = comparable_json(kept), *here = comparable_json(given), *value;
    bot_status status = there && here ? BOT_OK : out_of_memory(error);
    const char *key;
    json_object_foreach(there, key, value) {
        if (!status && !json_equal(value, json_object_get(here, key))) {
            struct phrase was = show(value, key), is = show(json_object_get(here, key), key);
            status =
                strcmp(was.text, is.text) == 0
                    ? bot_fail(error, BOT_ERROR_REFUSED,
                               "%s holds another experiment: its %s have other settings; " REMEDY,
                               store->path, key)
                    : bot_fail(error, BOT_ERROR_REFUSED,
                               "%s holds another experiment: it has %s %s, not %s; %s" REMEDY,
                               store->path, key, was.text, is.text,
                               strcmp(key, "entrants") != 0 || experiment_is_search(kept)
                                   ? ""
                                   : "--join lets new ones in, or ");
        }
    }
    json_decref(there);
    json_decref(here);
    return status;
}

/// As far as both have got.
static bot_status compare_candidates(const struct store *store, const struct search *kept,
                                     const struct search *given, bot_error *error)
{
    for (size_t i = 0; i < kept->candidate_count && i < given->candidate_count; i++) {
        for (size_t j = 0; j < kept->parameter_count; j++) {
            if (kept->candidates[i][j] != given->candidates[i][j]) {
                return bot_fail(error, BOT_ERROR_REFUSED,
                                "the search in %s went another way at candidate %zu; " REMEDY,
                                store->path, i + 1);
            }
        }
    }
    return BOT_OK;
}

static bot_status compare_fingerprints(const struct store *store,
                                       const struct experiment *experiment,
                                       const struct fingerprints *kept,
                                       const struct fingerprints *given, bot_error *error)
{
    if (strcmp(kept->version, given->version) != 0) {
        return bot_fail(error, BOT_ERROR_REFUSED,
                        "the games in %s were played by Botwright %s, not %s; " REMEDY, store->path,
                        kept->version, given->version);
    }
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        if (strcmp(kept->bots[i], given->bots[i]) != 0) {
            return bot_fail(
                error, BOT_ERROR_REFUSED,
                "bot \"%s\" has changed since it played the games in %s (its hash was "
                "%s, and is %s); `%s --db` alone carries on with it as it was, %sor " REMEDY,
                experiment->entrants[i].name, store->path, kept->bots[i], given->bots[i],
                experiment_is_search(experiment) ? "tune" : "match",
                experiment_is_search(experiment) ? "" : "--join plays its games again, ");
        }
    }
    return strcmp(kept->maps, given->maps) == 0
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_REFUSED,
                          "%s has changed since the games in %s were played; " REMEDY,
                          experiment_name_files(experiment), store->path);
}

/// Also tells how many games the store's experiment has.
static bot_status compare(const struct store *store, const struct experiment *experiment,
                          const struct fingerprints *fingerprints, int64_t *games, bot_error *error)
{
    struct experiment *kept = calloc(1, sizeof *kept);
    if (!kept) {
        return out_of_memory(error);
    }
    struct fingerprints prints;
    bot_status status = store_read_identity(store, kept, &prints, error);
    status = status ? status : compare_experiments(store, kept, experiment, error);
    status = status ? status : compare_fingerprints(store, kept, &prints, fingerprints, error);
    status = status ? status : compare_candidates(store, &kept->search, &experiment->search, error);
    *games = kept->games;
    json_decref(prints.parameters);
    free(kept);
    return status;
}

bot_status store_check_identity(const struct store *store, const struct experiment *experiment,
                                const struct fingerprints *fingerprints, bot_error *error)
{
    return compare(store, experiment, fingerprints, &(int64_t){0}, error);
}

static bool write_identity(const struct store *store, const struct experiment *experiment,
                           const struct fingerprints *fingerprints, const struct inputs *inputs)
{
    return !store_make_tables(store, NULL) && write_bots(store, experiment, fingerprints) &&
           write_experiment(store, experiment, fingerprints) &&
           (!inputs || store_write_inputs(store, inputs));
}

bot_status store_claim(struct store *store, const struct experiment *experiment,
                       const struct fingerprints *fingerprints, const struct inputs *inputs,
                       bot_error *error)
{
    bot_status status = BOT_OK;
    bool is_search = experiment_is_search(experiment);
    if (!store->is_new) {
        int64_t games = 0;
        status = compare(store, experiment, fingerprints, &games, error);
        status = status ? status : store_upgrade(store, error);
        status = status ? status : UPDATE_EXPERIMENT(store, experiment, error, "confined");
        if (status != BOT_OK || !is_search) {
            return status || experiment->games < games
                       ? status
                       : UPDATE_EXPERIMENT(store, experiment, error, "games", "title");
        }
    }
    bool is_written = !store_run(store, "BEGIN IMMEDIATE", NULL) &&
                      (!store->is_new || write_identity(store, experiment, fingerprints, inputs)) &&
                      (!is_search || store_write_candidates(store, &experiment->search));
    status = store_commit(store, is_written, error);
    store->is_new &= status != BOT_OK;
    return status;
}

bot_status store_revise(struct store *store, const struct experiment *experiment,
                        const struct fingerprints *fingerprints, const struct inputs *inputs,
                        const bool is_replaced[static MAX_ENTRANTS], bot_error *error)
{
    bool is_written =
        !store_run(store, "BEGIN IMMEDIATE; DELETE FROM bots; DELETE FROM inputs", NULL) &&
        write_bots(store, experiment, fingerprints) && store_write_inputs(store, inputs) &&
        !UPDATE_EXPERIMENT(store, experiment, NULL, "entrants", "stages");
    for (size_t i = 0; is_written && i < experiment->entrant_count; i++) {
        struct phrase its_games = {""};
        phrase_add(&its_games, "game IN (SELECT game FROM sides WHERE bot = %zu)", i + 1);
        is_written = !is_replaced[i] || !store_delete_games(store, its_games.text, NULL);
    }
    return store_commit(store, is_written, error);
}

bot_status store_shorten(const struct store *store, const struct experiment *experiment,
                         bot_error *error)
{
    int64_t last = store_number(store, "SELECT max(game) FROM games", 0);
    int64_t games = last > 0 && last <= MAX_GAMES ? schedule_games_up_to(experiment, last) : 0;
    char sql[256];
    snprintf(sql, sizeof sql,
             "WITH wanted (games) AS (SELECT %lld) UPDATE experiment "
             "SET definition = json_set(definition, '$.games', games) FROM wanted "
             "WHERE json_extract(definition, '$.games') > games",
             (long long)(games > experiment->games ? games : experiment->games));
    return store_run(store, sql, error);
}
