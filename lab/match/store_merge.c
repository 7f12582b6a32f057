// Bringing together the results of one experiment that were played apart.
#include "base/array.h"
#include "bot/errors.h"
#include "lab/match/store.h"

#include <stdlib.h>

/// Too big for the stack.
struct identity {
    struct experiment experiment;
    struct fingerprints fingerprints;
    struct inputs inputs; ///< Only where a new store is to get them.
};

static void identity_destroy(struct identity *identity)
{
    if (identity) {
        json_decref(identity->fingerprints.parameters);
        inputs_free(&identity->inputs);
    }
    free(identity);
}

/// Destroy the identity in any case.
static bot_status read_identity(const struct store *store, struct identity **identity,
                                bot_error *error)
{
    if (!(*identity = calloc(1, sizeof **identity))) {
        out_of_memory(error);
        return BOT_ERROR_MEMORY;
    }
    return store_read_identity(store, &(*identity)->experiment, &(*identity)->fingerprints, error);
}

/// Runs a query about a table, whose name stands for each %s.
static int64_t ask_about(const struct store *store, const char *format, const char *table)
{
    char sql[512];
    snprintf(sql, sizeof sql, format, table, table);
    return store_number(store, sql, 0);
}

static bot_status check_soundness(const struct store *source, const struct experiment *experiment,
                                  bot_error *error)
{
    // Each asks whether all is well, so that a query which cannot even run says no.
    bool is_sound =
        store_number(source, "SELECT quick_check = 'ok' FROM pragma_quick_check", 0) &&
        store_number(source,
                     "SELECT NOT EXISTS (SELECT 1 FROM games WHERE game NOT BETWEEN 1 AND ?1)",
                     schedule_game_count(experiment)) &&
        store_number(source,
                     "SELECT NOT EXISTS (SELECT 1 FROM games g"
                     " WHERE (SELECT count(*) FROM sides WHERE game = g.game) != ?1)",
                     experiment->free_for_all ? experiment->free_for_all : 2);
    for (const char *const *table = store_detail_tables; is_sound && *table; table++) {
        is_sound = ask_about(
            source,
            "SELECT NOT EXISTS (SELECT 1 FROM %s WHERE game NOT IN (SELECT game FROM games))",
            *table);
    }
    return is_sound ? BOT_OK
                    : bot_fail(error, BOT_ERROR_FORMAT, "%s is damaged: its games are not whole",
                               source->path);
}

/// Compares a source with `model`, and keeps in `longest` whichever identity asks for more games.
static bot_status check_source(const char *path, const struct store *model,
                               struct identity **longest, bot_error *error)
{
    struct store source;
    struct identity *own = NULL;
    bot_error fault;
    bot_status status = store_open(&source, path, error);
    status = status ? status : read_identity(&source, &own, error);
    if (!status && store_check_identity(model, &own->experiment, &own->fingerprints, &fault)) {
        status = bot_fail(error, fault.status, "cannot merge %s: %s", path, fault.message);
    }
    if (!status && experiment_is_search(&own->experiment) &&
        store_check_identity(&source, &(*longest)->experiment, &(*longest)->fingerprints, &fault)) {
        status = bot_fail(error, fault.status, "cannot merge %s: %s", path, fault.message);
    }
    status = status ? status : check_soundness(&source, &own->experiment, error);
    (*longest)->experiment.is_confined |= !status && own->experiment.is_confined;
    if (!status) {
        own->experiment.is_confined = (*longest)->experiment.is_confined;
    }
    store_close(&source);
    if (!status &&
        schedule_game_count(&own->experiment) > schedule_game_count(&(*longest)->experiment)) {
        struct identity *shorter = *longest;
        *longest = own;
        own = shorter;
    }
    identity_destroy(own);
    return status;
}

/// If all the sources belong, claims the store for as many games as any of them asks for.
static bot_status claim_for_sources(struct store *store, const char *const *paths, size_t count,
                                    bot_error *error)
{
    struct store first = {.lock = -1};
    const struct store *model = store->is_new ? &first : store;
    struct identity *longest = NULL;
    bot_status status = store->is_new ? store_open(&first, paths[0], error) : BOT_OK;
    status = status ? status : read_identity(model, &longest, error);
    for (size_t i = 0; i < count && !status; i++) {
        status = check_source(paths[i], model, &longest, error);
    }
    if (!status && store->is_new) {
        status = store_read_inputs(&first, &longest->inputs, error);
    }
    json_t *set_aside = json_object();
    status = status || store->is_new ? status : store_upgrade(store, error);
    status = status ? status : store_read_set_aside(model, set_aside, error);
    store_close(&first);
    status = status ? status
                    : store_claim(store, &longest->experiment, &longest->fingerprints,
                                  &longest->inputs, error);
    status = status ? status : store_write_set_aside(store, set_aside, error);
    json_decref(set_aside);
    identity_destroy(longest);
    return status;
}

/// Lets the store's queries see another file as `source`.
static bool attach(const struct store *store, const char *path)
{
    char *sql = sqlite3_mprintf("ATTACH '%s%q' AS source", *path == '/' ? "" : "./", path);
    bool is_attached = sql && store_run(store, sql, NULL) == BOT_OK;
    sqlite3_free(sql);
    return is_attached;
}

/// Undoes whatever was not committed.
static bot_status detach(const struct store *store, const char *path, bool is_done,
                         bot_error *error)
{
    bot_status status = is_done ? BOT_OK
                                : bot_fail(error, BOT_ERROR_SYSTEM, "cannot merge %s into %s: %s",
                                           path, store->path, sqlite3_errmsg(store->db));
    store_run(store, "ROLLBACK", NULL);
    store_run(store, "DETACH source", NULL);
    return status;
}

#define IS_KNOWN "game IN (SELECT game FROM main.games)"

static const char copy_games[] =
    "INSERT INTO main.games SELECT * FROM source.games WHERE true ON CONFLICT DO NOTHING";

/// Counts the games that both have and that went otherwise, and copies the details of the rest.
static bool copy_details(const struct store *store, int64_t *differing)
{
    static const char differs[] = "EXISTS (SELECT * FROM source.%s WHERE game = g.game"
                                  " EXCEPT SELECT * FROM main.%s WHERE game = g.game)";
    sqlite3_str *count = sqlite3_str_new(store->db), *copy = sqlite3_str_new(store->db);
    sqlite3_str_appendall(count, "SELECT count(*) FROM source.games g WHERE " IS_KNOWN " AND (");
    sqlite3_str_appendf(count, differs, "games", "games");
    for (const char *const *table = store_detail_tables; *table; table++) {
        if (!ask_about(store, "SELECT 1 FROM source.sqlite_schema WHERE name = '%s'", *table)) {
            continue;
        }
        if (strcmp(*table, "output") != 0) { // Only confined bots have any.
            sqlite3_str_appendall(count, " OR ");
            sqlite3_str_appendf(count, differs, *table, *table);
        }
        sqlite3_str_appendf(copy,
                            "INSERT INTO main.%s SELECT * FROM source.%s WHERE NOT " IS_KNOWN ";",
                            *table, *table);
    }
    sqlite3_str_appendall(count, ")");
    char *counting = sqlite3_str_finish(count), *copying = sqlite3_str_finish(copy);
    *differing += counting ? store_number(store, counting, 0) : 0;
    bool is_done = counting && copying && !store_run(store, copying, NULL);
    sqlite3_free(counting);
    sqlite3_free(copying);
    return is_done;
}

static bot_status copy_source(const struct store *store, const char *path,
                              struct merge_counts *counts, bot_error *error)
{
    struct merge_counts sum = *counts;
    bool is_done = attach(store, path) && !store_run(store, "BEGIN", NULL);
    if (is_done) {
        sum.repeated += store_number(store, "SELECT count(*) FROM source.games WHERE " IS_KNOWN, 0);
        is_done = copy_details(store, &sum.differing) && !store_run(store, copy_games, NULL);
        sum.added += sqlite3_changes64(store->db);
    }
    if (is_done && !store_run(store, "COMMIT", NULL)) {
        *counts = sum;
        return detach(store, path, true, error);
    }
    return detach(store, path, false, error);
}

bot_status store_merge(struct store *store, const char *const *paths, size_t count,
                       struct merge_counts *counts, bot_error *error)
{
    bot_status status = count ? claim_for_sources(store, paths, count, error) : BOT_OK;
    for (size_t i = 0; i < count && !status; i++) {
        status = copy_source(store, paths[i], counts, error);
    }
    return status;
}

bot_status store_count_missing(const struct store *store, int64_t *missing, bot_error *error)
{
    struct identity *identity = NULL;
    bot_status status = read_identity(store, &identity, error);
    if (status == BOT_OK) {
        const struct experiment *experiment = &identity->experiment;
        int64_t last = experiment_is_search(experiment) ? search_game_count(&experiment->search)
                                                        : schedule_game_count(experiment);
        bool is_decided = experiment->has_sprt && sprt_progress_advance(&(struct sprt_progress){0},
                                                                        &experiment->sprt, store);
        int64_t played = store_number(store, "SELECT count(*) FROM games WHERE game <= ?1", last);
        *missing = is_decided ? 0 : last - played;
    }
    identity_destroy(identity);
    return status;
}

bot_status store_copy_game_list(const struct store *store, const char *path, bot_error *error)
{
    return detach(store, path, attach(store, path) && !store_run(store, copy_games, NULL), error);
}
