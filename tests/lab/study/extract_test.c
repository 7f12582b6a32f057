// botwright extract. Each test is built by the command in its own first comment.
#include "tests/lab/study/recorded.h"

#include <unistd.h>

static const char build_and_run[] =
    "sanitize=$2; cc() { command cc -Wall -Werror ${sanitize:+-fsanitize=$sanitize} \"$@\"; }; "
    "unset CK_RUN_CASE CK_RUN_SUITE; cd \"$1\"; eval \"$(sed -n 's|^//     ||p' moment_test.c)\"";

static struct process run_test(void)
{
    return process_run(ARGS("sh", "-c", build_and_run, "sh", scratch_path("."), SANITIZE), NULL);
}

static void expect_pass(struct process test)
{
    ck_assert_msg(test.status == 0, "%.700s%.700s", test.out, test.err);
    ASSERT_CONTAINS(test.out, "100%: Checks: 1");
}

static void expect_failure(struct process test, const char *assertion)
{
    ck_assert_int_ne(test.status, 0);
    ASSERT_CONTAINS(test.out, assertion);
}

/// Returns the test's text, and takes the recording away.
static const char *extract(const char *game, const char *at, const char *note)
{
    const char *test = scratch_path("moment_test.c");
    struct process command = COMMAND("extract", game, "--at", at, "-o", test);
    ck_assert_msg(command.status == 0 && !*command.err == !*note, "%s", command.err);
    ASSERT_CONTAINS(command.err, note);
    ck_assert_int_eq(unlink(game), 0);
    return scratch_read(test, NULL);
}

FSM_TEST_WITHIN(the_test_passes_until_the_bot_is_changed, 60)
{
    const char *game = RECORD(copy_example("examples/00-follower"), "--seconds=60", "--seed=3",
                              "--set=distance=200.1");
    const char *text = extract(game, time_of(game, "follow", "collect"), "");
    ASSERT_CONTAINS(text, "// follow -> collect: not seeing a player for 1 s");
    ASSERT_CONTAINS(text, "Wanderer at (");
    expect_pass(run_test());
    edit_example("bot/follower.c", "patience), 1,", "patience), 2,");
    expect_failure(run_test(), "\"follow -> collect\"");
}

FSM_TEST_WITHIN(the_author_can_change_what_the_bot_sees, 60)
{
    const char *game = RECORD("follower", "--seconds=60");
    struct process command = COMMAND("extract", game, "--at", time_of(game, "collect", "follow"));
    write_edited("moment_test.c", command.out, "bot_moment_decide(",
                 "moment->players[0].position.x += 1e5;\nbot_moment_decide(");
    expect_failure(run_test(), "bot_moment_fired(moment, 0) == \"\"");
}

FSM_TEST_WITHIN(the_test_reads_the_machine_file_and_embeds_those_before_a_reload, 60)
{
    const char *text = extract(record_reloaded_guard(), "7", "embeds the recorded machines");
    ASSERT_CONTAINS(text, "guard.fsm");
    ASSERT_CONTAINS(text, "bot_moment_reload(moment, machine);");
    expect_pass(run_test());
}

FSM_TEST_WITHIN(the_test_of_a_commander_asserts_what_its_units_decide, 60)
{
    const char *text = extract(record_squad(), "0.55", "");
    ASSERT_CONTAINS(text, "ready -> kiting\");");
    ASSERT_CONTAINS(text, ".task = BOT_TASK_WALK, .point = {");
    expect_pass(run_test());
}

FSM_TEST_WITHIN(c_scripts_and_odd_words_make_good_c, 60)
{
    scratch_write("talker.scxml", "<scxml datamodel='c'><state id='a'>"
                                  "<transition cond='1 + 1 == 2' target='b'/></state>"
                                  "<state id='b'/></scxml>");
    const char *bot = scratch_write(
        "it's.c", "#include <botwright/bot.h>\n"
                  "static void talk(bot_agent *me) { bot_say(me, \"\\\"*/ ?\\?/\\t\\\\\"); }\n"
                  "static const bot_def talker = {\"\\\\\", .machine_file = \"talker.scxml\", "
                  ".sense = talk};\nBOT_EXPORT(talker);\n");
    extract(RECORD(bot, "--seconds=1"), "0", "");
    expect_pass(run_test());
}

FSM_TEST(it_warns_if_the_bot_has_changed_since_and_refuses_a_time_past_the_end)
{
    const char *game = RECORD("follower", "--seconds=2");
    ASSERT_CONTAINS(COMMAND("extract", game, "--at=2", "--bot=guard").err, "the test may fail");
    struct process late = COMMAND("extract", game, "--at=9");
    ck_assert(late.status == 1 && !*late.out);
    ck_assert_int_eq(COMMAND("extract", game, "--at=1", "-o", game).status, 2);
}

FSM_TEST(it_finds_a_bot_that_was_named_from_another_folder)
{
    const char *game = scratch_path("game.rec");
    copy_example("examples/00-follower");
    struct process run = process_run(
        ARGS("sh", "-c",
             "b=$(realpath \"$0\") && cd \"$1\" && \"$b\" run bot --seconds=1 --record game.rec",
             BOTWRIGHT, scratch_path(".")),
        NULL);
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(COMMAND("extract", game, "--at=0.5").out, "bot/follower.c");
}
