// A bot's own measures, on their way into the results.
#include "tests/lab/match/support.h"

static const char *write_counting_bot(void)
{
    return write_bot("counter.c", "if (me->view->time == 0) {"
                                  "    bot_measure(me, \"it's\", knob);"
                                  "    bot_measure(me, \"it's\", 0.5);"
                                  "}");
}

FSM_TEST_WITHIN(measures_are_summed_over_a_team_and_survive_a_merge, 30)
{
    const char *bot = write_counting_bot();
#define TEAMS bot, "--opponents=idle", "--mode=tdm", "--team-size=3", "--games=4", "--seconds=1"
    MUST_MATCH("whole.db", TEAMS);
    EXPECT_ANSWER("whole.db", "SELECT * FROM measures",
                  "1|1|it's|4.5\n2|2|it's|4.5\n3|1|it's|4.5\n4|2|it's|4.5\n");
    MUST_MATCH("1.db", scratch_path("whole.db"), "--shard=1/2");
    MUST_MATCH("2.db", scratch_path("whole.db"), "--shard=2/2");
    must_succeed(process_run(ARGS(BOTWRIGHT, "merge", scratch_path("1.db"), scratch_path("2.db"),
                                  "--db", scratch_path("merged.db")),
                             NULL));
    expect_same_rows("whole.db", "merged.db");
}

FSM_TEST_WITHIN(a_sequential_test_keeps_no_measure_beyond_its_verdict, 30)
{
    MUST_MATCH("a.db", write_counting_bot(), "--opponents=idle", "--seconds=0.1", "--elo=0,200",
               "--jobs=8");
    EXPECT_ANSWER("a.db", "SELECT count(*) = (SELECT count(*) FROM games) FROM measures", "1\n");
}

FSM_TEST(results_without_the_table_merge_in_both_directions)
{
    static const char *const samples[] = {"tests/samples/version-1.db",
                                          "tests/samples/version-2.db"};
    for (size_t i = 0; i < 2; i++) {
        size_t size;
        const char *bytes = scratch_read(samples[i], &size);
        const char *old = scratch_write_bytes("old.db", bytes, size);
        const char *new = scratch_path(i ? "2.db" : "1.db");
        must_succeed(process_run(ARGS(BOTWRIGHT, "merge", old, "--db", new), NULL));
        ASSERT_CONTAINS(
            must_succeed(process_run(ARGS(BOTWRIGHT, "merge", new, "--db", old), NULL)).out,
            " 0 games added");
        EXPECT_ANSWER("old.db", "SELECT count(*) FROM measures", "0\n");
    }
}
