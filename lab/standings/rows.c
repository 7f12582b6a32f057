#include "lab/standings/rows.h"
#include "bot/errors.h"

/// NULL for what JSON cannot hold.
static json_t *column_value(sqlite3_stmt *statement, int column)
{
    char text[PATH_MAX];
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    case SQLITE_TEXT: {
        const char *stored = (const char *)sqlite3_column_text(statement, column);
        bot_text_copy(text, sizeof text, stored ? stored : "");
        return json_string(text);
    }
    default:
        return NULL;
    }
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        json_t *value = column_value(statement, i);
        json_object_set_new(row, sqlite3_column_name(statement, i), value ? value : json_null());
    }
    return row;
}

bot_status rows_visit(const struct store *store, struct query query,
                      bool (*visit)(json_t *row, void *user), void *user, bot_error *error)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, query.sql, -1, &statement, NULL) != SQLITE_OK) {
        return store_fail(store, error);
    }
    if (query.argument) {
        sqlite3_bind_text(statement, 1, query.argument, -1, SQLITE_STATIC);
    }
    bool has_memory = true;
    while (has_memory && sqlite3_step(statement) == SQLITE_ROW) {
        json_t *row = read_row(statement);
        has_memory = row && visit(row, user);
        json_decref(row);
    }
    if (sqlite3_finalize(statement) != SQLITE_OK) {
        return store_fail(store, error);
    }
    return has_memory ? BOT_OK : out_of_memory(error);
}

static bool append(json_t *row, void *rows)
{
    return json_array_append(rows, row) == 0;
}

bot_status rows_collect(const struct store *store, struct query query, json_t *rows,
                        bot_error *error)
{
    return rows_visit(store, query, append, rows, error);
}
