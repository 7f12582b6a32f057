// Running `botwright match`, and asking its results.
#ifndef TESTS_LAB_MATCH_SUPPORT_H
#define TESTS_LAB_MATCH_SUPPORT_H

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/small_bot.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define MATCH_ARGS(db, ...) ARGS(BOTWRIGHT, "match", "--db", scratch_path(db), __VA_ARGS__)
#define MATCH(db, ...) process_run(MATCH_ARGS(db, __VA_ARGS__), NULL)
#define MUST_MATCH(db, ...) must_succeed(MATCH(db, __VA_ARGS__))

struct process must_succeed(struct process process);

/// What the sqlite3 command prints for a scratch file.
const char *ask(const char *db, const char *sql);

#define EXPECT_ANSWER(db, sql, text) ck_assert_str_eq(ask(db, sql), text)

void expect_same_rows(const char *db, const char *other_db);

#endif
