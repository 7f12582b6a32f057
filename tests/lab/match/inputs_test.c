// A tournament plays what it began with, keeps that, and gives each seat a bot of its own.
#include "tests/lab/match/support.h"
#include "tests/support/results.h"
#include "tests/support/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL_MAP "#######\n#S.+.S#\n#######\n"
#define OTHER_MAP "#########\n#S.A.A.S#\n#...+...#\n#########\n"
#define WANDER "bot_go_to(me, me->view->items[0].position);"

static void shell(const char *script)
{
    must_succeed(process_run(ARGS("sh", "-ec", script, "sh", scratch_path("")), NULL));
}

/// Compiles a bot's source to a plug-in of this name.
static const char *build_plugin(const char *name, const char *statements)
{
    must_succeed(process_run(ARGS("cc", "-shared", "-fPIC", "-I", (BUILD_DIR "/include"),
                                  write_bot("plugin.c", statements), "-o", scratch_path(name)),
                             NULL));
    return scratch_path(name);
}

#define SHORT "--opponents=fight", "--seconds=10", "--games=6", "-j1"

FSM_TEST(a_map_and_a_plugin_that_are_overwritten_in_mid_run_change_nothing)
{
    // The bot itself overwrites both, in the first game, if it is told where they lie.
    const char *bot = build_plugin(
        "bot.so", WANDER "if (getenv(\"DIR\") && !me->view->time && system(\"cd \\\"$DIR\\\"; "
                         "cat other.so >bot.so; cat other.map >pit.map\")) abort();");
    build_plugin("other.so", "abort();");
    scratch_write("other.map", OTHER_MAP);
    const char *server = text_format("--server=arena:%s", scratch_write("pit.map", SMALL_MAP));
    MUST_MATCH("calm.db", bot, server, SHORT);
    setenv("DIR", scratch_path(""), 1);
    MUST_MATCH("stormy.db", bot, server, SHORT);
    unsetenv("DIR");
    ck_assert_str_eq(scratch_read(scratch_path("pit.map"), NULL), OTHER_MAP);
    expect_same_rows("calm.db", "stormy.db");

    const char *db = scratch_path("stormy.db");
    struct process again = run_to_status(0, ARGS(BOTWRIGHT, "rematch", db, "--game=2"));
    ASSERT_CONTAINS(again.err, "bot has changed since; it plays as it was");
    ASSERT_CONTAINS(again.err, "a map has changed since");
    again = run_to_status(1, ARGS(BOTWRIGHT, "rematch", db, "--game=2", "--current"));
    ASSERT_CONTAINS(again.out, "forfeits");
    ASSERT_CONTAINS(MATCH("stormy.db", bot, server, SHORT).err, "has changed since it played");
}

FSM_TEST(results_carry_on_and_rematch_after_their_files_are_gone)
{
    const char *bot = write_bot("bot.c", WANDER);
    const char *server = text_format("--server=arena:%s", scratch_write("pit.map", SMALL_MAP));
    MUST_MATCH("whole.db", bot, server, SHORT);
    MUST_MATCH("part.db", bot, server, "--opponents=fight", "--seconds=10", "--games=2");
    shell("rm \"$1/bot.c\" \"$1/pit.map\"");
    MUST_MATCH("part.db", "--games=6");
    expect_same_rows("whole.db", "part.db");
    must_succeed(process_run(
        ARGS(BOTWRIGHT, "merge", scratch_path("part.db"), "--db", scratch_path("merged.db")),
        NULL));
    run_to_status(0, ARGS(BOTWRIGHT, "rematch", scratch_path("merged.db"), "--game=5"));
}

FSM_TEST(a_project_that_has_moved_resumes_rematches_and_plays_anew)
{
    char program[PATH_MAX];
    ck_assert(realpath(BOTWRIGHT, program));
    setenv("BOTWRIGHT", program, 1);
    shell("cd \"$1\"; \"$BOTWRIGHT\" new old; printf '" SMALL_MAP "' >old/pit.map; cd old\n"
          "play() { \"$BOTWRIGHT\" match . --server arena:pit.map --seconds 10 \"$@\"; }\n"
          "play --games 6 --db ../whole.db; play --games 2 --db part.db\n"
          "cd ..; mkdir far; mv old far/new; cd far/new\n"
          "play --games 6 --db part.db; cp part.db ../..\n"
          "\"$BOTWRIGHT\" rematch part.db --game 3 --current 2>said; [ ! -s said ]\n"
          "\"$BOTWRIGHT\" match part.db --db ../../anew.db");
    expect_same_rows("whole.db", "part.db");
    EXPECT_ANSWER("anew.db", "SELECT count(*) FROM games WHERE server LIKE '%/far/new/pit.map'",
                  "6\n");
}

#define CHART(body) "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>" body "</scxml>"

FSM_TEST(an_edit_to_an_invoked_chart_is_noticed_and_does_not_reach_the_stored_games)
{
    const char *guard = text_format(
        "guard:machine=%s",
        scratch_write("top.scxml", CHART("<state id='wait'><invoke src='job.scxml'/>"
                                         "<transition event='done.invoke' target='on'/></state>"
                                         "<state id='on'/>")));
    scratch_write("job.scxml", CHART("<final id='done'/>"));
    MUST_MATCH("a.db", guard, "--seconds=1", "--games=2");
    scratch_write("job.scxml", CHART("<state id='never'/>"));
    ASSERT_CONTAINS(MATCH("a.db", guard, "--seconds=1", "--games=4").err, "has changed since");
    MUST_MATCH("a.db", "--games=4");
    EXPECT_ANSWER("a.db", "SELECT count(*) FROM states WHERE state = 'on'", "4\n");
}

FSM_TEST(a_sub_machine_is_stored_with_its_entrant_and_an_edit_to_it_is_noticed)
{
    const char *guard = text_format(
        "guard:machine=%s",
        scratch_write(
            "top.fsm",
            "return { initialState = 'A', states = { { name = 'A', machine = 'job.fsm' } } }"));
    const char *job = "return { initialState = 'X', states = { { name = 'Y' }, { name = 'X', "
                      "transitions = { { to = 'Y', minimumTimeInState = { 0, %d } } } } } }";
    scratch_write("job.fsm", text_format(job, 1));
    MUST_MATCH("a.db", guard, "--seconds=2", "--games=2");
    scratch_write("job.fsm", text_format(job, 1000));
    ASSERT_CONTAINS(MATCH("a.db", guard, "--seconds=2", "--games=4").err, "has changed since");
    shell("rm \"$1/top.fsm\" \"$1/job.fsm\"");
    MUST_MATCH("a.db", "--games=4");
    EXPECT_ANSWER("a.db",
                  "SELECT count(DISTINCT seconds) > 1, count(*) FROM states WHERE state = 'A.Y'",
                  "1|4\n");
    run_to_status(0, ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--game=2"));
}

FSM_TEST(a_sweep_keeps_its_plugin_once)
{
    MUST_MATCH("a.db", "follower:distance=100/200/300", "--seconds=1", "--games=2");
    EXPECT_ANSWER("a.db", "SELECT count(*), count(content) FROM inputs", "3|1\n");
}

FSM_TEST(a_damaged_or_straying_input_is_refused)
{
    const char *server = text_format("--server=arena:%s", scratch_write("pit.map", SMALL_MAP));
    MUST_MATCH("a.db", "follower", server, "--seconds=1", "--games=2");
    ask("a.db", "UPDATE inputs SET name = 'maps/1/../../pit.map' WHERE name LIKE 'maps/%'");
    ASSERT_CONTAINS(MATCH("a.db", "--games=4").err, "pit.map\" is damaged");
    ask("a.db", "UPDATE inputs SET content = x'00'");
    ASSERT_CONTAINS(MATCH("a.db", "--games=4").err, "is damaged");
}

FSM_TEST(a_fault_in_a_map_names_the_users_file)
{
    const char *map = scratch_write("pit.map", "###\n#?#\n###\n");
    ASSERT_CONTAINS(MATCH("a.db", "follower", text_format("--server=arena:%s", map)).err,
                    text_format("%s:2", map));
}

#define MINDS_ITS_STATIC \
    "static bot_agent *owner; owner = owner ? owner : me; if (owner != me) abort();"

FSM_TEST(each_seat_of_a_match_has_static_variables_of_its_own)
{
    const char *bot = write_bot("bot.c", MINDS_ITS_STATIC);
    MUST_MATCH("a.db", text_format("%s:knob=1/2", bot), "--mode=tdm", "--seconds=1", "--games=2");
    EXPECT_ANSWER("a.db", "SELECT count(*), count(forfeit) FROM games", "2|0\n");
}

FSM_TEST(each_seat_of_a_run_has_static_variables_of_its_own)
{
    const char *bot = build_plugin("bot.so", MINDS_ITS_STATIC);
    run_to_status(
        0, ARGS(BOTWRIGHT, "run", bot, text_format("%s:knob=2", bot), "--count=2", "--seconds=1"));
}

FSM_TEST_WITHIN(a_machine_that_cannot_go_on_forfeits_and_the_tournament_does, 120)
{
    const char *chart = scratch_write(
        "loop.scxml",
        CHART("<state id='spin'><onentry><script>while (true) {}</script></onentry></state>"));
    struct process match = MUST_MATCH("a.db", text_format("guard:machine=%s", chart), "--seconds=1",
                                      "--games=2", "--patience=100");
    ASSERT_CONTAINS(match.err, "spin");
    EXPECT_ANSWER("a.db", "SELECT DISTINCT forfeit FROM games", "error\n");
    ASSERT_CONTAINS(run_to_status(1, ARGS(BOTWRIGHT, "run", "guard", "--machine", chart)).err,
                    "spin");
}
