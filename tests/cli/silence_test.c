// `run` plays the bot that was meant, and says so when that misbehaves or an option does nothing.
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/small_bot.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <jansson.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(status, ...) run_to_status(status, ARGS(BOTWRIGHT, "run", __VA_ARGS__))

FSM_TEST(the_users_own_bot_comes_before_an_example_of_its_name)
{
    char program[PATH_MAX];
    ck_assert(realpath(BOTWRIGHT, program) && chdir(scratch_path("")) == 0);
    ck_assert(mkdir("hunter", 0700) == 0 && mkdir("follower", 0700) == 0);
    write_bot("hunter/mine.c", "");
    write_bot("guard.c", "");
    ASSERT_CONTAINS(run_to_status(0, ARGS(program, "run", "hunter", "--seconds=1")).out,
                    "test played");
    ASSERT_CONTAINS(run_to_status(0, ARGS(program, "run", "guard", "--seconds=1")).out,
                    "test played");
    ASSERT_CONTAINS(run_to_status(0, ARGS(program, "run", "follower", "--seconds=1")).out,
                    "follower played");
    scratch_write("a.experiment", "games 2\nseconds 1\nbot hunter\n");
    run_to_status(0, ARGS(program, "match", "a.experiment", "--db=a.db"));
    run_to_status(0,
                  ARGS(program, "match", "hunter:knob=2", "--seconds=1", "--games=2", "--db=b.db"));
    ck_assert_str_eq(results_query("a.db", "SELECT DISTINCT state FROM states"), "only\n");
}

FSM_TEST(a_bot_that_exits_fails_the_command_and_is_named)
{
    const char *bot = write_bot(
        "bot.c", "if (me->view->time >= FSM_SECONDS(2)) (knob > 1 ? quick_exit : exit)(0);");
    ASSERT_CONTAINS(RUN(1, bot, "--seconds=5").err, "exit() in or after only.run, at 2.00 s");
    ASSERT_CONTAINS(RUN(1, bot, "--seconds=5", "--set=knob=2").err, "exit()");
}

static void expect_json_apart_from_chatter(struct process run)
{
    json_t *json = json_loads(run.out, 0, NULL);
    ck_assert_msg(json, "%.500s", run.out);
    json_decref(json);
    ASSERT_CONTAINS(run.err, "hello");
    ASSERT_CONTAINS(run.err, "goodbye");
}

FSM_TEST(what_a_bot_prints_stays_out_of_the_json)
{
    const char *bot = write_bot(
        "bot.c", "puts(\"hello\"); return FSM_CONTINUE; }"
                 "__attribute__((destructor)) static void bye(void) { puts(\"goodbye\"); }"
                 "int unused(void) {");
    const char *recording = scratch_path("game.rec");
    expect_json_apart_from_chatter(RUN(0, bot, "--seconds=1", "--json", "--record", recording));
    expect_json_apart_from_chatter(
        run_to_status(0, ARGS(BOTWRIGHT, "diff", recording, bot, "--json")));
    expect_json_apart_from_chatter(
        run_to_status(0, ARGS(BOTWRIGHT, "match", bot, "--seconds=1", "--games=2", "--json", "--db",
                              scratch_path("a.db"))));
    ASSERT_CONTAINS(RUN(0, bot, "--seconds=1").out, "hello");
}

FSM_TEST_WITHIN(a_bot_that_hangs_does_not_survive_sigterm, 30)
{
    const char *bot = write_bot("bot.c", "fputs(\"stuck\\n\", stderr); for (;;) pause();");
    struct process run = process_start(ARGS(BOTWRIGHT, "run", bot), NULL);
    process_await(&run, "stuck");
    process_finish(&run, SIGTERM);
    ck_assert_int_eq(run.status, 128 + SIGTERM);
    ASSERT_CONTAINS(run.err, "killed in or after only.run");
}

FSM_TEST(options_of_run_that_cannot_take_effect_are_refused_by_name)
{
    ASSERT_CONTAINS(RUN(2, "follower", "--password=x").err, "--password has no effect");
    ASSERT_CONTAINS(RUN(2, "follower", "--timeout=9").err, "--timeout has no effect");
    ASSERT_CONTAINS(RUN(2, "follower", "--trace", "-q").err, "--trace has no effect");
    ASSERT_CONTAINS(RUN(2, "follower", "--server=openarena://127.0.0.1:1", "--speed=2").err,
                    "--speed has no effect");
    ASSERT_CONTAINS(RUN(1, "follower", "--team=red").err, "the match is a deathmatch");
    ASSERT_CONTAINS(RUN(2, "follower:distance=1/2").err, "only `match` can sweep");
    ASSERT_CONTAINS(
        RUN(0,
            scratch_write(
                "bare.c",
                "#include <botwright/bot.h>\nconst bot_def bare = {\"bare\"};\nBOT_EXPORT(bare);"),
            "--params")
            .out,
        "bare has no parameters");
}

FSM_TEST(run_takes_changes_after_a_bot_also_where_paths_hold_commas_and_equals_signs)
{
    const char *bot = write_bot("a=b,c:d.c", "bot_log(me, BOT_LOG_INFO, \"knob %g\", knob);");
    struct process run =
        RUN(0, text_format("%s:knob=7,name=Ada, the first", bot), "--set=knob=2", "--seconds=0.1");
    ASSERT_CONTAINS(run.err, "knob 7");
    ASSERT_CONTAINS(run.out, "Ada, the first played");
    const char *machine = scratch_write(
        "one,two=2.fsm", "return { initialState = 'A', states = { { name = 'A', transitions = "
                         "{ { to = 'B' } } }, { name = 'B' } } }");
    ASSERT_CONTAINS(RUN(0, text_format("guard:machine=%s", machine), "--seconds=1").err, "A -> B");
    ck_assert(!strstr(RUN(0, text_format("guard:machine=%s,off=B", machine), "--seconds=1").err,
                      "A -> B"));
}
