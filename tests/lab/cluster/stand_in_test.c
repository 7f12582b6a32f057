// `match --slurm` when things go wrong, with scripts in place of sbatch and squeue. tests/slurm has
// the real ones.
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// Notes its arguments, and plays the array at once, but for the shard in $LOST.
static const char sbatch[] =
    "#!/bin/sh\n"
    "printf '%s\\n' \"$@\" >\"${0%/*}/arguments\"\n"
    "until [ -f \"$1\" ]; do case $1 in --array=*) array=${1#*=} ;; esac; shift; done\n"
    "echo \"$array\" >>\"${0%/*}/arrays\"\n"
    "eval \"$MEANWHILE\"\n"
    "for range in $(echo \"$array\" | tr , ' '); do\n"
    "    for task in $(seq \"${range%-*}\" \"${range#*-}\"); do\n"
    "        [ \"$task\" = \"$LOST\" ] || SLURM_ARRAY_TASK_ID=$task sh \"$@\"\n"
    "    done\n"
    "done\n"
    "echo '41;cluster'\n";

static const char squeue[] = "#!/bin/sh\n"
                             "[ -n \"$SQUEUE_STATES\" ] || cat \"${0%/*}/queue\"\n";

static void install(const char *name, const char *script)
{
    ck_assert_int_eq(chmod(scratch_write(name, script), 0700), 0);
}

/// Returns the path for a database.
static const char *stand_in(void)
{
    char path[8192];
    snprintf(path, sizeof path, "%s:%s", scratch_path(""), getenv("PATH"));
    setenv("PATH", path, 1);
    install("sbatch", sbatch);
    install("squeue", squeue);
    scratch_write("queue", "");
    scratch_write("arrays", "");
    return scratch_path("it's \"$(50%a)\".db");
}

static const char *arrays(void)
{
    return scratch_read(scratch_path("arrays"), NULL);
}

FSM_TEST(a_lost_shard_is_named_and_alone_is_submitted_again)
{
    const char *db = stand_in(), *plain = scratch_path("plain.db");
    setenv("LOST", "2", 1);
    const char *err = run_to_status(1, DUEL(db, "--slurm", "3")).err;
    ASSERT_CONTAINS(err, "submitted 3 of 3 shards as job 41");
    ASSERT_CONTAINS(err, "shard 2 ended with 4 games unplayed; see ");
    ASSERT_CONTAINS(err, ".db.shards/2.log");
    unsetenv("LOST");
    run_to_status(0, DUEL(db, "--slurm", "3"));
    run_to_status(0, DUEL(db, "--slurm", "3"));
    ck_assert_str_eq(arrays(), "1-3\n2\n");
    run_to_status(0, DUEL(plain, "--quiet"));
    assert_same_rows(db, plain);
}

FSM_TEST(with_more_games_and_other_shards_none_is_played_twice)
{
    stand_in();
    const char *db = scratch_path("a.db");
    run_to_status(0, DUEL(db, "--games", "6", "--shard", "2/2"));
    run_to_status(0, DUEL(db, "--games", "8", "--slurm", "50"));
    run_to_status(0, DUEL(db, "--slurm", "2"));
    ck_assert_str_eq(arrays(), "1,3-4\n1-2\n");
    ck_assert_str_eq(results_query(scratch_path("a.db.shards/2.db"), "SELECT game FROM games"),
                     "11\n12\n");
    ck_assert_str_eq(results_query(db, "SELECT count(*) FROM games"), "12\n");
}

FSM_TEST(options_reach_sbatch_and_the_shards_word_for_word)
{
    const char *db = stand_in();
    run_to_status(1, DUEL(db, "--slurm", "1", "--jobs", "2", "--patience", "7.5", "--server-logs",
                          scratch_path("logs"), "--sbatch", "--comment=a; b", "--sbatch=-t5"));
    const char *arguments = scratch_read(scratch_path("arguments"), NULL);
    ASSERT_CONTAINS(arguments, "--cpus-per-task\n2\n--comment=a; b\n-t5\n");
    ASSERT_CONTAINS(arguments, "(50%%a)\".db.shards/%a.log\n");
    ASSERT_CONTAINS(arguments, "--jobs\n2\n--patience\n7.500000\n--server-logs\n/");
    const char *log = scratch_path("it's \"$(50%a)\".db.shards/1.log");
    ASSERT_CONTAINS(scratch_read(log, NULL), "the arena writes no log");
}

FSM_TEST(a_shard_plays_the_bot_as_it_was_submitted)
{
    stand_in();
    const char *machine = scratch_write("g.fsm", scratch_read("examples/01-guard/guard.fsm", NULL));
    char bot[256];
    snprintf(bot, sizeof bot, "guard:machine=%s", machine);
    setenv("MEANWHILE", "sed -i 's/Patrol/Stroll/g' \"${0%/*}/g.fsm\"", 1);
    run_to_status(0, DUEL_OF(bot, scratch_path("a.db"), "--slurm", "1"));
    ASSERT_CONTAINS(scratch_read(machine, NULL), "Stroll");
    ASSERT_CONTAINS(results_query(scratch_path("a.db"), "SELECT DISTINCT state FROM states"),
                    "Patrol");
}

FSM_TEST(queued_jobs_are_waited_for_by_their_logs_and_left_alone)
{
    stand_in();
    const char *db = scratch_path("a.db");
    mkdir(scratch_path("a.db.shards"), 0700);
    scratch_write("a.db.shards/2.log", "[submitted] 0/6 games\n[##..] 1/6 games\nsomething else\n");
    scratch_write("a.db.shards/2.db", "to open this would be an error");
    scratch_write("queue", "shard 2\n");
    setenv("SQUEUE_STATES", "FAILED", 1);
    struct process match = process_start(DUEL(db, "--slurm", "2"), NULL);
    process_await(&match, "7/12 games");
    process_finish(&match, SIGINT);
    ck_assert_int_eq(match.status, 1);
    ASSERT_CONTAINS(match.err, "the jobs go on; `scancel --name botwright-");
    scratch_write("queue", "");
    ASSERT_CONTAINS(run_to_status(1, DUEL(db, "--slurm", "2")).err,
                    "shard 2's database is in the way");
    ck_assert_str_eq(arrays(), "");
}

FSM_TEST(a_controller_that_is_silent_for_a_moment_does_not_end_the_wait)
{
    const char *db = stand_in();
    setenv("MEANWHILE", "touch \"${0%/*}/down\"", 1);
    install("squeue", "#!/bin/sh\n! rm \"${0%/*}/down\"\n");
    run_to_status(0, DUEL(db, "--slurm", "1"));
}

FSM_TEST(what_slurm_refuses_is_told_in_its_own_words)
{
    const char *db = stand_in();
    install("sbatch", "#!/bin/sh\necho 'error: invalid partition' >&2; exit 1\n");
    ASSERT_CONTAINS(run_to_status(1, DUEL(db, "--slurm", "2")).err,
                    "sbatch failed: error: invalid partition");
    install("squeue", "#!/bin/sh\necho 'Unable to contact slurm controller' >&2; exit 1\n");
    ASSERT_CONTAINS(run_to_status(1, DUEL(db, "--slurm", "2")).err, "squeue failed: Unable to");
    setenv("PATH", scratch_path("nowhere"), 1);
    ASSERT_CONTAINS(run_to_status(1, DUEL(db, "--slurm", "2")).err, "sbatch and squeue in PATH");
}

FSM_TEST(options_that_do_not_go_together_are_wrong_usage)
{
    const char *db = stand_in();
    ASSERT_CONTAINS(run_to_status(2, DUEL(db, "--slurm", "1", "--sprt")).err, "cannot be sharded");
    ASSERT_CONTAINS(run_to_status(2, DUEL(db, "--slurm", "2", "--shard", "1/2")).err, "itself");
    ASSERT_CONTAINS(run_to_status(2, DUEL(db, "--sbatch", "-t5")).err, "needs --slurm");
    ASSERT_CONTAINS(run_to_status(2, DUEL(db, "--slurm", "2", "--sbatch", "x")).err, "one word");
    ASSERT_CONTAINS(run_to_status(2, DUEL(db, "--slurm", "10001")).err, "10000");
}
