// The rows of a query as JSON objects, with a key for each column.
#ifndef LAB_STANDINGS_ROWS_H
#define LAB_STANDINGS_ROWS_H

#include "lab/match/store.h"

/// Picks rows of `games` by ?1, which is a server or a game's scheme.
#define IS_PLAYED_THERE "?1 IN (server, lower(substr(server, 1, instr(server, ':') - 1)))"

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
