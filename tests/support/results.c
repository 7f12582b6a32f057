#include "tests/support/results.h"

#include <check.h>
#include <string.h>

struct process run_to_status(int status, const char *const *args)
{
    struct process process = process_run(args, NULL);
    ck_assert_msg(process.status == status, "%s ended with %d, not %d:\n%.1500s", args[0],
                  process.status, status, process.err);
    return process;
}

const char *results_query(const char *db, const char *sql)
{
    return run_to_status(0, ARGS("sqlite3", "-init", "/dev/null", db, sql)).out;
}

void assert_same_rows(const char *db, const char *other_db)
{
    static const char *const queries[] = {
        "SELECT * FROM games ORDER BY game",
        "SELECT * FROM sides ORDER BY game, side",
        "SELECT * FROM states ORDER BY game, side, place",
        "SELECT * FROM bots ORDER BY bot",
    };
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        const char *rows = results_query(db, queries[i]);
        const char *other_rows = results_query(other_db, queries[i]);
        ck_assert_msg(*rows && strcmp(rows, other_rows) == 0, "%s:\n%.700s\nand:\n%.700s",
                      queries[i], rows, other_rows);
    }
}
