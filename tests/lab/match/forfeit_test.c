// Bots that crash, hang or otherwise misbehave.
#include "tests/lab/match/support.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char verdicts[] = "SELECT DISTINCT forfeit, signal, seconds, name, points FROM games "
                               "JOIN sides USING (game) JOIN bots USING (bot) ORDER BY bot";

static struct process play_with(const char *deed, const char *option)
{
    char statements[512];
    snprintf(statements, sizeof statements, "if (me->view->time >= FSM_SECONDS(2)) { %s }", deed);
    return MUST_MATCH("a.db", "follower", write_bot("rogue.c", statements), "--games=4", "--jobs=4",
                      option);
}

FSM_TEST(a_crash_forfeits_with_its_signal_and_seed)
{
    struct process run = play_with("*(volatile int *)8 = 1;", "--seed=0");
    EXPECT_ANSWER("a.db", verdicts, "crash|11|2.0|follower|1.0\ncrash|11|2.0|rogue|0.0\n");
    EXPECT_ANSWER("a.db", "SELECT count(*) FROM games", "4\n");
    ASSERT_CONTAINS(
        run.err,
        ask("a.db", "SELECT 'game 3 (seed ' || seed || '): rogue forfeits at 2 s: it crashed "
                    "with signal 11, Segmentation fault, in only.run' FROM games WHERE game = 3"));
}

FSM_TEST(so_does_a_stack_that_overflows)
{
    play_with("for (;;) { *(volatile char *)__builtin_alloca(1000) = 1; }", "--seed=0");
    EXPECT_ANSWER("a.db", verdicts, "crash|11|2.0|follower|1.0\ncrash|11|2.0|rogue|0.0\n");
}

FSM_TEST(so_does_a_hang)
{
    play_with("for (;;) pause();", "--patience=1");
    EXPECT_ANSWER("a.db", verdicts, "hang||2.0|follower|1.0\nhang||2.0|rogue|0.0\n");
}

FSM_TEST(so_does_leaving_by_the_back_door)
{
    play_with("_exit(0);", "--seed=0");
    EXPECT_ANSWER("a.db", verdicts, "exit||2.0|follower|1.0\nexit||2.0|rogue|0.0\n");
}

FSM_TEST_WITHIN(a_forfeit_names_the_state_and_the_hook, 20)
{
    static const char *const deeds[] = {
        "abort();", "for (;;) pause();", "exit(0);",
        "for (;;) { *(volatile char *)__builtin_alloca(1000) = 1; }"};
    for (size_t i = 0; i < sizeof deeds / sizeof *deeds; i++) {
        unlink(scratch_path("a.db"));
        ASSERT_CONTAINS(play_with(deeds[i], "--patience=1").err, ", in only.run\n");
        EXPECT_ANSWER("a.db", "SELECT DISTINCT state, hook FROM forfeits", "only|run\n");
    }
}

FSM_TEST(a_worker_that_is_killed_once_costs_nobody_a_game)
{
    char deed[512];
    snprintf(deed, sizeof deed, "if (unlink(\"%s\") == 0) raise(SIGKILL);",
             scratch_write("once", ""));
    play_with(deed, "--seconds=3");
    EXPECT_ANSWER("a.db", "SELECT count(*), count(forfeit) FROM games", "4|0\n");
}

FSM_TEST(a_bot_that_is_killed_every_time_forfeits)
{
    play_with("raise(SIGKILL);", "--seed=0");
    EXPECT_ANSWER("a.db", verdicts, "crash|9|2.0|follower|1.0\ncrash|9|2.0|rogue|0.0\n");
}

FSM_TEST(what_a_bot_prints_stays_out_of_the_report)
{
    struct process run = play_with("puts(\"chatter\");", "--seconds=2.1");
    ASSERT_CONTAINS(run.err, "chatter");
    ck_assert_ptr_null(strstr(run.out, "chatter"));
}

FSM_TEST(a_crash_can_be_played_again_and_recorded_up_to_it)
{
    ASSERT_CONTAINS(play_with("puts(\"last words\"); abort();", "--seed=0").err, "last words");
    struct process again =
        must_succeed(process_run(ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=2",
                                      "--record", scratch_path("r.rec")),
                                 NULL));
    ASSERT_CONTAINS(again.out, "rogue forfeits at 2 s: it crashed with signal 6");
    ASSERT_CONTAINS(
        process_run(ARGS(BOTWRIGHT, "why", scratch_path("r.rec"), "--at=1.95"), NULL).out,
        "At 1.95 s");
}

FSM_TEST(waiting_for_a_slow_reader_is_no_hang)
{
    const char *bot = write_bot("loud.c", "printf(\"%5000s\\n\", \"\");");
    process_run(ARGS("sh", "-c", "\"$@\" 2>&1 | { read -r line; sleep 1.5; cat >/dev/null; }", "sh",
                     BOTWRIGHT, "match", bot, "-q", "--games=2", "--seconds=5", "--patience=1",
                     "--db", scratch_path("a.db")),
                NULL);
    EXPECT_ANSWER("a.db", "SELECT count(*), count(forfeit) FROM games", "2|0\n");
}

static bool is_running(long pid)
{
    char path[64], state = 'Z';
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    FILE *file = fopen(path, "r");
    bool is_read = file && fscanf(file, "%*s %*s %c", &state) == 1;
    if (file) {
        fclose(file);
    }
    return is_read && state != 'Z';
}

FSM_TEST(workers_die_with_the_runner)
{
    const char *bot =
        write_bot("stuck.c", "fprintf(stderr, \"worker %d.\\n\", getpid()); for (;;) pause();");
    struct process run = process_start(MATCH_ARGS("a.db", bot, "--patience=600", "--jobs=1"), NULL);
    long worker = strtol(process_await(&run, "worker ") + strlen("worker "), NULL, 10);
    ck_assert(is_running(worker));
    process_finish(&run, SIGKILL);
    while (is_running(worker)) {
        poll(NULL, 0, 5);
    }
}
