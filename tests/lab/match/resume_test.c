// Stopping, carrying on, and keeping other games out.
#include "tests/lab/match/support.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DUEL_OF_ANY_LENGTH "guard", "follower", "--seconds=40", "--seed=5"
#define DUEL DUEL_OF_ANY_LENGTH, "--games=60"

static long count_games(const char *db)
{
    struct process query = process_run(
        ARGS("sqlite3", "-readonly", scratch_path(db), "SELECT count(*) FROM games"), NULL);
    return strtol(query.out, NULL, 10);
}

/// In some games it waits for the file "gate", so that the run can be caught half way.
static const char *write_gated_bot(void)
{
    char statements[1024];
    snprintf(statements, sizeof statements,
             "static int games; games += me->view->time == 0;"
             "if (games > 1) abort();" // nothing of an earlier game is left in memory
             "if (me->view->time == 0 && bot_random(me, 0, 1) < 0.1F)"
             "    while (access(\"%s\", F_OK)) usleep(1000);",
             scratch_path("gate"));
    return write_bot("gated.c", statements);
}

static void stop_half_way_and_carry_on(int signal)
{
    const char *bot = write_gated_bot();
    const char *const *args = MATCH_ARGS("cut.db", "guard", bot, "--games=80", "--seconds=10",
                                         "--patience=600", "--jobs=2");
    struct process run = process_start(args, NULL);
    while (count_games("cut.db") < 1) {
        poll(NULL, 0, 10);
    }
    ASSERT_CONTAINS(process_run(args, NULL).err, "another botwright is writing to");
    process_finish(&run, signal);
    ck_assert_int_eq(run.status, signal == SIGKILL ? 128 + SIGKILL : 1);
    ck_assert(signal == SIGKILL || strstr(run.err, "the same command carries on"));

    scratch_write("gate", "");
    must_succeed(process_run(args, NULL));
    MUST_MATCH("whole.db", "guard", bot, "--games=80", "--seconds=10", "--jobs=1");
    expect_same_rows("cut.db", "whole.db");
    EXPECT_ANSWER("cut.db", "SELECT count(*), count(forfeit) FROM games", "80|0\n");
    ck_assert_int_ne(access(scratch_path("cut.db-wal"), F_OK), 0);
}

FSM_TEST_WITHIN(a_run_that_was_killed_carries_on_to_the_same_rows, 60)
{
    stop_half_way_and_carry_on(SIGKILL);
}

FSM_TEST_WITHIN(a_run_that_was_interrupted_carries_on_to_the_same_rows, 60)
{
    stop_half_way_and_carry_on(SIGINT);
}

FSM_TEST_WITHIN(jobs_shards_and_instalments_give_the_same_rows, 60)
{
    MUST_MATCH("one.db", DUEL, "--jobs=1");
    MUST_MATCH("two.db", DUEL, "--jobs=2");
    expect_same_rows("one.db", "two.db");

    MUST_MATCH("parts.db", DUEL_OF_ANY_LENGTH, "--games=10");
    MUST_MATCH("parts.db", DUEL, "--shard=2/3");
    ck_assert_int_eq(count_games("parts.db"), 10 + 20 - 4);
    MUST_MATCH("parts.db", "--jobs=3");
    expect_same_rows("one.db", "parts.db");
}

FSM_TEST(another_experiment_is_refused)
{
    MUST_MATCH("a.db", "guard", "follower", "--games=2", "--seconds=1");
    ASSERT_CONTAINS(MATCH("a.db", "guard", "follower", "--seconds=1", "--seed=1").err,
                    "holds another experiment: it has seed 0, not 1");
    ASSERT_CONTAINS(MATCH("a.db", "guard", "--seconds=1").err,
                    "\"guard, follower\", not \"guard, fight\"");
    struct process run = MATCH("a.db", "guard", "follower:distance=3,name=follower", "--seconds=1");
    ASSERT_CONTAINS(run.err, "its entrants have other settings");
    ck_assert_int_eq(run.status, 1);
    ck_assert_int_eq(count_games("a.db"), 2);
}

FSM_TEST_WITHIN(a_changed_bot_is_refused_but_not_a_changed_comment, 30)
{
    MUST_MATCH("a.db", write_bot("bot.c", "bot_fire(me, true);"), "--games=2", "--seconds=1");
    MUST_MATCH("a.db", write_bot("bot.c", "// Bang.\nbot_fire(me, true);"), "--games=4",
               "--seconds=1");
    struct process run =
        MATCH("a.db", write_bot("bot.c", "bot_fire(me, false);"), "--games=6", "--seconds=1");
    ASSERT_CONTAINS(run.err, "bot \"bot\" has changed since");
    ck_assert_int_eq(count_games("a.db"), 4);
}

FSM_TEST(a_changed_machine_or_map_is_refused)
{
    char bot[512], server[512];
    const char *machine =
        scratch_write("m.fsm", "return {initialState = 'A', states = {{name = 'A'}}}");
    snprintf(bot, sizeof bot, "guard:machine=%s", machine);
    snprintf(server, sizeof server, "--server=arena:%s", scratch_write("pit.map", "S.+S\n"));
    MUST_MATCH("a.db", bot, server, "--games=2", "--seconds=1");
    scratch_write("pit.map", "S.+.S\n");
    ASSERT_CONTAINS(MATCH("a.db", bot, server, "--games=4", "--seconds=1").err,
                    "a map has changed");
    scratch_write("m.fsm", "return {initialState = 'B', states = {{name = 'B'}}}");
    ASSERT_CONTAINS(MATCH("a.db", bot, server, "--games=4", "--seconds=1").err,
                    "bot \"guard on m\" has changed");
}

FSM_TEST(a_file_that_holds_something_else_is_left_alone)
{
    const char *notes = scratch_write("notes.db", "my notes\n");
    ASSERT_CONTAINS(MATCH("notes.db", "guard").err, "Botwright did not write");
    ck_assert_str_eq(scratch_read(notes, NULL), "my notes\n");

    ask("other.db", "CREATE TABLE shopping (item)");
    ASSERT_CONTAINS(MATCH("other.db", "guard").err, "another program's database");
    EXPECT_ANSWER("other.db", ".tables", "shopping\n");

    MUST_MATCH("later.db", "guard", "--games=2", "--seconds=1");
    ask("later.db", "PRAGMA user_version = 3");
    ASSERT_CONTAINS(MATCH("later.db", "guard").err, "results of version 3");
    ask("later.db",
        "PRAGMA user_version = 1; UPDATE experiment SET definition = '{\"games\": -4}'");
    ASSERT_CONTAINS(MATCH("later.db", "guard").err, "the experiment is damaged");
}

FSM_TEST(an_experiment_can_be_shortened_as_far_as_its_games_allow)
{
    static const char planned[] = "SELECT json_extract(definition, '$.games') FROM experiment";
    MUST_MATCH("a.db", "guard", "--games=100", "--seconds=1", "--shard=3/50");
    MUST_MATCH("a.db", "--games=8");
    EXPECT_ANSWER("a.db", planned, "8\n");
    MUST_MATCH("a.db", "--games=2");
    EXPECT_ANSWER("a.db", planned, "8\n");
}
