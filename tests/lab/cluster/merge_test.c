// Shards played and merged by hand.
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define MERGE(status, ...) run_to_status(status, ARGS(BOTWRIGHT, "merge", __VA_ARGS__))
#define COUNT "SELECT count(*) FROM games"

static const char *shard(const char *name, const char *share)
{
    const char *path = scratch_path(name);
    run_to_status(0, DUEL(path, "--shard", share));
    return path;
}

static const char *altered(const char *path, const char *sql)
{
    size_t size;
    const char *bytes = scratch_read(path, &size);
    const char *copy = scratch_write_bytes("altered.db", bytes, size);
    results_query(copy, sql);
    return copy;
}

FSM_TEST(merged_shards_have_the_rows_of_a_plain_run_however_often_they_are_merged)
{
    const char *a = shard("it's \"1\"?%.db", "1/3"), *b = shard("2.db", "2/3");
    const char *c = shard("3.db", "3/3"), *out = scratch_path("out.db");
    ASSERT_CONTAINS(MERGE(0, c, a, "--db", out).out, "8 games added, 0 there already, 4 still");
    struct process again = MERGE(0, a, b, b, "-o", out);
    ASSERT_CONTAINS(again.out, "4 games added, 8 there already, 0 still missing");
    ck_assert_str_eq(again.err, "");
    assert_same_rows(out, shard("plain.db", "1/1"));
}

FSM_TEST(the_merged_experiment_is_as_long_as_the_longest)
{
    const char *longer = scratch_path("longer.db"), *out = scratch_path("out.db");
    const char *shorter = shard("1.db", "1/6");
    run_to_status(0, DUEL(longer, "--games", "20", "--shard", "10/10"));
    ASSERT_CONTAINS(MERGE(0, shorter, longer, shorter, "-o", out).out, "16 still missing");
}

FSM_TEST(of_a_game_that_went_two_ways_the_first_is_kept)
{
    const char *first = shard("1.db", "1/3"), *out = scratch_path("out.db");
    const char *second = altered(first, "UPDATE sides SET score = 99 WHERE game = 1;"
                                        "UPDATE states SET place = place + 50 WHERE game = 7");
    ASSERT_CONTAINS(MERGE(0, first, second, "-o", out).err, "2 games were played twice and went");
    assert_same_rows(out, first);
}

FSM_TEST(one_source_that_does_not_belong_keeps_all_out)
{
    static const char *const faults[][2] = {
        {"UPDATE bots SET hash = 'other' WHERE bot = 1", "bot \"guard\" has changed"},
        {"UPDATE experiment SET definition = json_set(definition, '$.seed', 5)", "another exper"},
        {"DELETE FROM sides WHERE game = 3 AND side = 2", "altered.db is damaged"},
        {"DELETE FROM games WHERE game = 3", "altered.db is damaged"},
        {"DROP TABLE states", "altered.db is damaged"},
        {"PRAGMA application_id = 7", "not of a match's results"},
    };
    const char *out = shard("out.db", "1/6"), *good = shard("2.db", "2/6");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *err = MERGE(1, good, altered(good, faults[i][0]), "-o", out).err;
        ASSERT_CONTAINS(err, faults[i][1]);
        ck_assert_str_eq(results_query(out, COUNT), "2\n");
    }
}

FSM_TEST(a_source_that_fails_half_way_leaves_nothing_behind)
{
    const char *out = shard("out.db", "1/6");
    const char *odd = altered(shard("2.db", "2/6"), "ALTER TABLE games ADD COLUMN note");
    ASSERT_CONTAINS(MERGE(1, odd, "-o", out).err, "cannot merge");
    ck_assert_str_eq(results_query(out, "SELECT count(*) FROM sides"), "4\n");
}

FSM_TEST(files_that_are_no_shards_are_named_and_no_output_is_left)
{
    const char *good = shard("1.db", "1/6"), *out = scratch_path("out.db");
    size_t size;
    const char *bytes = scratch_read(good, &size);
    const char *cut = scratch_write_bytes("cut.db", bytes, size / 2);
    const char *text = scratch_write("notes.txt", "notes");
    ASSERT_CONTAINS(MERGE(1, good, cut, "-o", out).err, "cut.db");
    ASSERT_CONTAINS(MERGE(1, text, "-o", out).err, "notes.txt holds no results");
    ASSERT_CONTAINS(MERGE(1, good, scratch_path("gone.db"), "-o", out).err, "cannot read");
    ck_assert_int_ne(access(out, F_OK), 0);
    ASSERT_CONTAINS(MERGE(2, good, "-o", text).err, "Botwright did not write");
    ASSERT_CONTAINS(MERGE(2, good, "-o", scratch_path("./1.db")).err, "which it reads");
    ASSERT_CONTAINS(MERGE(2, good).err, "needs --db");
}

FSM_TEST(what_a_killed_writer_left_in_its_log_is_merged_too)
{
    const char *whole = shard("whole.db", "1/3"), *out = scratch_path("out.db");
    const char *killed = shard("killed.db", "1/6");
    struct process writer = process_run(
        ARGS(
            "sqlite3", killed, "PRAGMA journal_mode = WAL",
            "ATTACH (SELECT replace(file, 'killed.db', 'whole.db') FROM pragma_database_list) AS w",
            "REPLACE INTO games SELECT * FROM w.games; REPLACE INTO sides SELECT * FROM w.sides",
            "REPLACE INTO states SELECT * FROM w.states", ".shell kill -9 $PPID"),
        NULL);
    ck_assert_int_eq(writer.status, 128 + SIGKILL);
    ck_assert_int_eq(access(scratch_path("killed.db-wal"), F_OK), 0);
    MERGE(0, killed, "-o", out);
    assert_same_rows(out, whole);
}

FSM_TEST(a_shard_leaves_out_the_games_that_are_played_besides)
{
    const char *earlier = shard("earlier.db", "1/3"), *own = scratch_path("own.db");
    run_to_status(0, DUEL(own, "--shard", "1/2", "--besides", earlier));
    ck_assert_str_eq(results_query(own, "SELECT game FROM games"), "5\n6\n9\n10\n");
    const char *other = scratch_path("other.db");
    ASSERT_CONTAINS(run_to_status(1, DUEL(other, "--seed", "1", "--besides", earlier)).err,
                    "another experiment");
}
