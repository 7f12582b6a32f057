// The rows of a query as JSON objects, with a key for each column.
#ifndef LAB_STANDINGS_ROWS_H
#define LAB_STANDINGS_ROWS_H

#include "lab/match/store.h"

struct query {
    const char *sql;
    const char *argument; ///< For ?1, if there is one. May be NULL.
};

/// The row is released after each visit, which answers false when out of memory.
bot_status rows_visit(const struct store *store, struct query query,
                      bool (*visit)(json_t *row, void *user), void *user, bot_error *error);

/// Appends them to an array.
bot_status rows_collect(const struct store *store, struct query query, json_t *rows,
                        bot_error *error);

#endif
