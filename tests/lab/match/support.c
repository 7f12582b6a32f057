#include "tests/lab/match/support.h"

struct process must_succeed(struct process process)
{
    ck_assert_msg(process.status == 0, "%.1500s", process.err);
    return process;
}

const char *ask(const char *db, const char *sql)
{
    return must_succeed(
               process_run(ARGS("sqlite3", "-cmd", ".timeout 5000", scratch_path(db), sql), NULL))
        .out;
}

void expect_same_rows(const char *db, const char *other_db)
{
    static const char all[] = "SELECT * FROM bots; SELECT * FROM games; SELECT * FROM sides; "
                              "SELECT * FROM states; SELECT * FROM measures; SELECT * FROM "
                              "forfeits; SELECT version, maps, "
                              "json_remove(definition, '$.folder', '$.confined') FROM experiment";
    ck_assert(strcmp(ask(db, "SELECT count(*) FROM games"), "0\n") != 0);
    ck_assert_msg(!strcmp(ask(db, all), ask(other_db, all)), "%s and %s differ", db, other_db);
}
