// `match --slurm` on a real Slurm.
#include "tests/slurm/cluster.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUEUE ARGS("squeue", "--noheader", "--array", "--format=%K")

/// How many shards Slurm has been given so far.
static int count_submitted(void)
{
    const char *jobs =
        run_to_status(0, ARGS("squeue", "--noheader", "--array", "--states=all")).out;
    int count = 0;
    for (; *jobs; jobs++) {
        count += *jobs == '\n';
    }
    return count;
}

static void assert_as_one_job_plays_it(const char *db)
{
    run_to_status(0, DUEL(scratch_path("one.db"), "--jobs", "1"));
    assert_same_rows(db, scratch_path("one.db"));
}

FSM_TEST(slurm_gives_the_rows_of_a_plain_run_and_then_has_nothing_to_submit)
{
    struct cluster cluster;
    cluster_start(&cluster);
    const char *db = scratch_path("it's \"$(50%a)\".db");
    run_to_status(0, DUEL(db, "--slurm", "2", "--jobs", "2"));
    assert_as_one_job_plays_it(db);
    run_to_status(0, DUEL(db, "--slurm", "3"));
    ck_assert_int_eq(count_submitted(), 2);
    ASSERT_CONTAINS(run_to_status(1, DUEL(db, "--games=14", "--slurm=2", "--sbatch=-pnone")).err,
                    "invalid partition");
    cluster_stop(&cluster);
}

FSM_TEST(slurm_gives_the_rows_of_a_plain_run_on_openarena_too)
{
    static const char *const experiments[] = {
        "server openarena:aggressor\nbot hunter\nopponent Sarge:5\n",
        "server openarena:dm4ish\nbot hunter\nbot guard\n",
        "server openarena:oa_reptctf11\nmode ctf\nbot ctf\nopponent Liz:4\n",
    };
    struct cluster cluster;
    cluster_start(&cluster);
    for (size_t i = 0; i < sizeof experiments / sizeof *experiments; i++) {
        const char *file = scratch_write("test.experiment", experiments[i]);
        const char *plain = scratch_path(text_format("plain-%zu.db", i));
        const char *shared = scratch_path(text_format("slurm-%zu.db", i));
        run_to_status(0,
                      ARGS(BOTWRIGHT, "match", file, "--games=4", "--seconds=30", "--db", plain));
        run_to_status(0, ARGS(BOTWRIGHT, "match", file, "--games=4", "--seconds=30", "--db", shared,
                              "--slurm=2"));
        assert_same_rows(plain, shared);
    }
    cluster_stop(&cluster);
}

FSM_TEST(a_killed_wait_is_taken_up_and_only_a_cancelled_or_deleted_shard_goes_again)
{
    struct cluster cluster;
    cluster_start(&cluster);
    const char *db = scratch_path("a.db");
    struct process match = process_start(DUEL(db, "--slurm", "4", "--sbatch", "--hold"), NULL);
    process_await(&match, "submitted 4 of 4 shards as job 1;");
    process_finish(&match, SIGKILL);

    run_to_status(0, ARGS("scontrol", "release", "1_1,1_4"));
    run_to_status(0, ARGS("scancel", "1_2"));
    await_answer(QUEUE, "3\n");
    ck_assert_int_eq(unlink(scratch_path("a.db.shards/4.db")), 0);

    match = process_start(DUEL(db, "--slurm", "4"), NULL);
    process_await(&match, "waiting for 1 shards that were submitted before");
    ck_assert_str_eq(run_to_status(0, QUEUE).out, "3\n");
    run_to_status(0, ARGS("scontrol", "release", "1_3"));
    process_finish(&match, 0);
    ck_assert_msg(match.status == 0, "%s", match.err);
    ASSERT_CONTAINS(match.err, "submitted 2 of 4 shards");
    assert_as_one_job_plays_it(db);
    cluster_stop(&cluster);
}

FSM_TEST(a_shard_that_is_cancelled_as_it_plays_keeps_its_games)
{
    struct cluster cluster;
    cluster_start(&cluster);
    const char *db = scratch_path("100%a.db"), *log = scratch_path("100%a.db.shards/1.log");
    struct process match = process_start(DUEL(db, "--games", "100000", "--slurm", "1"), NULL);
    const char *own = scratch_path("100%a.db.shards/1.db");
    await_answer(ARGS("sqlite3", "-readonly", own, "SELECT count(*) >= 12 FROM games"), "1\n");
    run_to_status(0, ARGS("scancel", "1"));
    process_finish(&match, 0);
    ck_assert_int_eq(match.status, 1);
    ASSERT_CONTAINS(match.err, "shard 1 ended with");
    ASSERT_CONTAINS(match.err, log);
    ASSERT_CONTAINS(scratch_read(log, NULL), "CANCELLED");
    assert_same_rows(db, own);
    cluster_stop(&cluster);
}

FSM_TEST(a_search_on_slurm_gives_the_rows_of_a_plain_one)
{
    struct cluster cluster;
    cluster_start(&cluster);
    const char *plain = scratch_path("plain.db"), *shared = scratch_path("slurm.db");
#define SEARCH BOTWRIGHT, "tune", "hunter", "--games=48", "--seconds=20", "--db"
    ck_assert_str_eq(run_to_status(0, ARGS(SEARCH, plain)).out,
                     run_to_status(0, ARGS(SEARCH, shared, "--slurm=2")).out);
    assert_same_rows(plain, shared);
    ck_assert_int_eq(count_submitted(), 6); // Two generations and the final.
    cluster_stop(&cluster);
}
