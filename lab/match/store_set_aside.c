// The entrants that did not compile or load, as an experiment's results keep them.
#include "lab/match/store.h"

bot_status store_read_set_aside(const struct store *store, json_t *set_aside, bot_error *error)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(store->db, "SELECT name, bot, errors FROM set_aside ORDER BY name", -1, &row,
                       NULL);
    while (row && sqlite3_step(row) == SQLITE_ROW) {
        json_object_set_new(
            set_aside, store_text(row, 0),
            json_pack("{ss ss}", "bot", store_text(row, 1), "errors", store_text(row, 2)));
    }
    return row && sqlite3_finalize(row) == SQLITE_OK ? BOT_OK : store_fail(store, error);
}

bot_status store_write_set_aside(const struct store *store, json_t *set_aside, bot_error *error)
{
    sqlite3_stmt *row = NULL;
    bool is_written =
        !store_run(store, "BEGIN IMMEDIATE; DELETE FROM set_aside", NULL) &&
        !sqlite3_prepare_v2(store->db, "INSERT INTO set_aside VALUES (?,?,?)", -1, &row, NULL);
    const char *name;
    json_t *note;
    json_object_foreach(set_aside, name, note) {
        sqlite3_bind_text(row, 1, name, -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 2, field_text(note, "bot"), -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 3, field_text(note, "errors"), -1, SQLITE_STATIC);
        is_written = is_written && sqlite3_step(row) == SQLITE_DONE && !sqlite3_reset(row);
    }
    sqlite3_finalize(row);
    return store_commit(store, is_written, error);
}
