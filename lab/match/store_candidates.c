// A search's candidates in its results.
#include "lab/common/json_fields.h"
#include "lab/match/store.h"

#include <stdlib.h>

/// False unless the text is an object with a number for each parameter.
static bool read_values(const char *text, const struct search *search, double *values)
{
    json_t *json = json_loads(text, 0, NULL);
    bool is_whole = true;
    for (size_t i = 0; i < search->parameter_count; i++) {
        const json_t *value = json_object_get(json, search->parameters[i].name);
        is_whole &= json_is_number(value);
        values[i] = json_number_value(value);
    }
    json_decref(json);
    return is_whole;
}

bot_status store_read_candidates(const struct store *store, struct search *search, bot_error *error)
{
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(store->db, "SELECT candidate, settings FROM candidates ORDER BY 1", -1,
                           &row, NULL)) {
        return store_fail(store, error);
    }
    bool is_sound = true;
    while (is_sound && sqlite3_step(row) == SQLITE_ROW) {
        size_t index = search->candidate_count++;
        is_sound = index <= search_finalist(search, FINALIST_START) &&
                   sqlite3_column_int64(row, 0) == (int64_t)index + 1 &&
                   read_values(store_text(row, 1), search, search->candidates[index]);
    }
    if (sqlite3_finalize(row) != SQLITE_OK) {
        return store_fail(store, error);
    }
    int64_t last = search_games_before(search, search->candidate_count);
    return is_sound && !store_number(store, "SELECT 1 FROM games WHERE game > ?1", last)
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_FORMAT, "%s: the table of candidates is damaged",
                          store->path);
}

static bool write_candidate(sqlite3_stmt *row, const struct search *search, size_t index)
{
    json_t *settings = search_values_to_json(search, search->candidates[index]);
    sqlite3_clear_bindings(row);
    sqlite3_bind_int64(row, 1, (int64_t)index + 1);
    if (index < search_finalist(search, FINALIST_WINNER)) {
        sqlite3_bind_int64(row, 2, (int64_t)(index / search->population) + 1);
    }
    sqlite3_bind_int64(row, 3, search_games_before(search, index) + 1);
    sqlite3_bind_int64(row, 4, search_games_before(search, index + 1));
    sqlite3_bind_text(row, 5, json_dumps(settings, JSON_REAL_PRECISION(15)), -1, free);
    json_decref(settings);
    sqlite3_step(row);
    return sqlite3_reset(row) == SQLITE_OK;
}

bool store_write_candidates(const struct store *store, const struct search *search)
{
    static const char table[] =
        "CREATE TABLE IF NOT EXISTS candidates (candidate INTEGER PRIMARY KEY, generation INTEGER,"
        " first_game INTEGER NOT NULL, last_game INTEGER NOT NULL, settings TEXT NOT NULL)";
    sqlite3_stmt *row = NULL;
    bool is_written =
        !store_run(store, table, NULL) &&
        !sqlite3_prepare_v2(store->db, "INSERT INTO candidates VALUES (?,?,?,?,?)", -1, &row, NULL);
    size_t stored =
        is_written ? (size_t)store_number(store, "SELECT count(*) FROM candidates", 0) : 0;
    for (size_t i = stored; is_written && i < search->candidate_count; i++) {
        is_written = write_candidate(row, search, i);
    }
    sqlite3_finalize(row);
    return is_written;
}
