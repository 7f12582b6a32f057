// A small tournament, and looking into its results. Any failure here fails the test.
#ifndef TESTS_SUPPORT_RESULTS_H
#define TESTS_SUPPORT_RESULTS_H

#include "tests/support/process.h"

/// Twelve short games, unless further options say otherwise.
#define DUEL_OF(bot, db, ...)                                                           \
    args_with_defaults(                                                                 \
        ARGS(BOTWRIGHT, "match", bot, "--opponents", "fight", "--db", db, __VA_ARGS__), \
        ARGS("--seconds=10", "--games=12"))
#define DUEL(db, ...) DUEL_OF("guard", db, __VA_ARGS__)

/// Runs a program that must end with `status`.
struct process run_to_status(int status, const char *const *args);

/// What the sqlite3 shell prints. It lasts as long as the test.
const char *results_query(const char *db, const char *sql);

/// In all of games, sides, states and bots, none of which may be empty.
void assert_same_rows(const char *db, const char *other_db);

#endif
