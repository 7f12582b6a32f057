// botwright run --record, and replay:FILE, as a user runs them.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FOLLOWER(...) process_run(ARGS(BOTWRIGHT, "run", "follower", __VA_ARGS__), NULL)
#define GAME "--seconds=40", "--opponents=fight,wander", "--seed=5", "--set=patience=2.5"

static const char *record_game(void)
{
    const char *path = scratch_path("game.rec");
    ck_assert_int_eq(FOLLOWER(GAME, "--record", path).status, 0);
    return path;
}

FSM_TEST(a_recorded_follower_decides_the_same_in_a_replay)
{
    const char *path = record_game();
    ASSERT_CONTAINS(transcript_of(path).text, "\"reason\":\"seeing a player\"");
    expect_same_replay(path, "follower");
}

FSM_TEST(recording_changes_nothing_in_the_game)
{
    struct process plain = FOLLOWER(GAME, "--json");
    struct process recorded = FOLLOWER(GAME, "--json", "--record", scratch_path("game.rec"));
    ck_assert(plain.status == 0 && recorded.status == 0);
    ck_assert(strcmp(plain.out, recorded.out) == 0 && strcmp(plain.err, recorded.err) == 0);
}

FSM_TEST(a_replay_takes_the_seed_and_settings_unless_told_otherwise)
{
    const char *url = replay_url(record_game());
    const char *again = scratch_path("again.rec");
    ck_assert_int_eq(FOLLOWER("--server", url, "--record", again, "--set=distance=9").status, 0);
    ASSERT_CONTAINS(transcript_of(again).text, "\"seed\":\"5\",");
    ASSERT_CONTAINS(transcript_of(again).text, "\"parameters\":{\"distance\":9,\"patience\":2.5}");
    struct process run =
        FOLLOWER("--server", url, "--record", again, "--seed=6", "--set=patience=3");
    ck_assert_int_eq(run.status, 0);
    const char *text = transcript_of(again).text;
    ASSERT_CONTAINS(text, "\"seed\":\"6\"");
    ASSERT_CONTAINS(text, "\"settings\":{\"patience\":3}");
}

FSM_TEST(a_recording_cut_off_by_a_kill_lacks_only_the_tick_under_way)
{
    const char *ticker = scratch_write(
        "ticker.c", "#include <botwright/bot.h>\n"
                    "#include <signal.h>\n"
                    "static void sense(bot_agent *me) {\n"
                    "    if (me->view->time >= FSM_MS(12900)) raise(SIGKILL);\n"
                    "}\n"
                    "static void build(fsm_builder *builder, const void *context) {\n"
                    "    fsm_builder_add_state(builder, &(fsm_state_def){\"stand\"});\n"
                    "    fsm_builder_set_initial(builder, \"stand\");\n"
                    "}\n"
                    "static const bot_def ticker = {\"ticker\", .build = build, .sense = sense};\n"
                    "BOT_EXPORT(ticker);\n");
    const char *path = scratch_path("game.rec");
    struct process run =
        process_run(ARGS(BOTWRIGHT, "run", ticker, "--seconds=60", "--record", path), NULL);
    ck_assert_msg(run.status == 128 + SIGKILL, "%s", run.err);
    ck_assert_int_eq(transcript_of(path).time, FSM_MS(12850));

    run = FOLLOWER("--server", replay_url(path));
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "played 12.8 s");
    ASSERT_CONTAINS(run.err, "the recording is cut short after 12.85 s");
}

static void expect_failure(struct process run, const char *words)
{
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, words);
}

FSM_TEST(a_file_that_cannot_be_written_fails_the_run)
{
    expect_failure(FOLLOWER(GAME, "--record=/dev/full"), "/dev/full: No space left on device");
    expect_failure(FOLLOWER(GAME, "--record", scratch_path("no/such.rec")),
                   "no/such.rec: No such file or directory");
}

FSM_TEST(a_run_that_never_starts_leaves_the_file_as_it_was)
{
    const char *kept = scratch_write("kept.rec", "precious");
    const char *fresh = scratch_path("fresh.rec");
    static const char *const mistakes[] = {"--set=no=1", "--server=arena:nowhere"};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        ck_assert_int_eq(FOLLOWER(mistakes[i], "--record", kept, "--force").status, 1);
        ck_assert_int_ne(FOLLOWER(mistakes[i], "--record", fresh).status, 0);
    }
    size_t size;
    ck_assert_str_eq(scratch_read(kept, &size), "precious");
    ck_assert_int_ne(access(fresh, F_OK), 0);
    expect_failure(FOLLOWER("--server=arena:nowhere", "--record=tests"), "Is a directory");
}

static void expect_refusal(struct process run)
{
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "would overwrite");
}

FSM_TEST(a_run_does_not_overwrite_what_it_reads)
{
    static const char text[] =
        "#include <botwright/bot.h>\n"
        "static const bot_def idle = {\"idle\", .machine_file = \"own.fsm\"};\n"
        "BOT_EXPORT(idle);\n";
    const char *path = scratch_write("idle.c", text);
    char map[PATH_MAX];
    snprintf(map, sizeof map, "arena:%s", path);
    expect_refusal(process_run(ARGS(BOTWRIGHT, "run", path, "--record", path), NULL));
    expect_refusal(
        process_run(ARGS(BOTWRIGHT, "run", path, "--record", scratch_write("own.fsm", "")), NULL));
    expect_refusal(FOLLOWER("--machine", path, "--record", path));
    expect_refusal(FOLLOWER("--machine", path, "--server-log", path));
    expect_refusal(FOLLOWER("--server", map, "--record", path));
    expect_refusal(FOLLOWER("--server", replay_url(path), "--record", path));
    expect_refusal(
        FOLLOWER("--server-log", scratch_path("new"), "--record", scratch_path("./new")));
    size_t size;
    ck_assert_str_eq(scratch_read(path, &size), text);
}

FSM_TEST(a_replay_refuses_what_makes_no_sense)
{
    const char *path = record_game();
    expect_failure(FOLLOWER("--server", replay_url(path), "--opponents=fight"),
                   "its opponents cannot be set");
    expect_failure(FOLLOWER("--server=replay:"), "needs a recording");
    expect_failure(FOLLOWER("--server=replay:README.md"), "README.md is not a recording");
}
