// botwright run and serve, as a user starts them.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define RUN(...) process_run(ARGS(BOTWRIGHT, "run", __VA_ARGS__), NULL)

static void assert_collects_follows_and_collects(const struct process *run)
{
    ck_assert_msg(run->status == 0, "%s", run->err);
    const char *at = run->err;
    const char *story[] = {"starts in collect", "picked up", "collect -> follow: seeing a player",
                           "follow -> collect: not seeing a player for 1 s", "picked up"};
    for (size_t i = 0; i < sizeof story / sizeof *story; i++) {
        ASSERT_CONTAINS(at, story[i]);
        at = strstr(at, story[i]);
    }
}

FSM_TEST(the_follower_collects_follows_and_collects_again)
{
    struct process run = RUN("follower", "--seconds", "300");
    assert_collects_follows_and_collects(&run);
    ASSERT_CONTAINS(run.out, "follower played 300.0 s on yard");
}

FSM_TEST(the_same_seed_gives_the_same_game_and_another_seed_another)
{
    const char *first = RUN("follower", "--seconds=120", "--opponents=fight", "--seed=7").err;
    ck_assert(
        !strcmp(first, RUN("follower", "--seconds=120", "--opponents=fight", "--seed=7").err));
    ck_assert(strcmp(first, RUN("follower", "--seconds=120", "--opponents=fight", "--seed=8").err));
}

FSM_TEST(the_summary_comes_as_json)
{
    struct process run = RUN("follower", "--seconds=120", "--opponents=fight", "--name",
                             "a\"\n\xff", "--json", "-q");
    json_t *summary = json_loads(run.out, 0, NULL);
    const char *name;
    const char *result;
    int deaths;
    double seconds;
    ck_assert_int_eq(json_unpack(summary, "{ss ss si sF}", "name", &name, "result", &result,
                                 "deaths", &deaths, "seconds", &seconds),
                     0);
    ck_assert_str_eq(name, "a\"??");
    ck_assert_str_eq(result, "lost");
    ck_assert(deaths > 0 && seconds == 120);
    ck_assert_str_eq(run.err, "");
    json_decref(summary);
}

FSM_TEST(watching_draws_the_level)
{
    struct process run = RUN("follower", "--watch", "--seconds=1", "--speed=1000");
    ASSERT_CONTAINS(run.err, "yard  0.0 s  health 100");
    ASSERT_CONTAINS(run.err, "\n##########");
    ck_assert_ptr_null(strchr(run.err, '\033'));
}

FSM_TEST(tracing_tells_why_a_transition_does_not_fire)
{
    struct process run = RUN("follower", "--trace", "--seconds=0.1", "--opponents=none");
    ASSERT_CONTAINS(run.err, "collect -> follow: seeing a player [false (not seeing a player");
}

FSM_TEST(bad_input_gets_one_line_and_the_right_status)
{
    const struct {
        const char *args[3];
        int status;
        const char *message;
    } cases[] = {
        {{"folower"}, 1, "unknown bot \"folower\"; name an example (ctf, duelist, follower"},
        {{"gone.c"}, 1, "cannot open bot gone.c"},
        {{"follower", "--server=openarena"}, 1, "; use arena:MAP, http://HOST:PORT, openarena:MAP"},
        {{"follower", "--server=yard"}, 1, "for a map, write arena:yard"},
        {{"follower", "--server=doom:e1m1"}, 1, "unknown kind of server \"doom:e1m1\""},
        {{"follower", "--server=arena:moon"}, 1, "moon"},
        {{"follower", "--server=http://127.0.0.1:x"}, 1, "must be a number"},
        {{"follower", "--server=http://127.0.0.1:1", "--opponents=idle"},
         1,
         "only be set on its server"},
        {{"follower", "--set=patiense=1"}, 1, "it has distance, patience"},
        {{"follower", "--set=patience"}, 2, "--set takes KEY=NUMBER"},
        {{"follower", "--seconds=nan"}, 2, "--seconds takes a number"},
        {{"follower", "--seed=-1"}, 2, "--seed takes a whole number"},
        {{"follower", "--team=green"}, 2, "--team takes red|blue"},
        {{"follower", "--wach"}, 2, "unknown option --wach"},
        {{"follower", "--name"}, 2, "--name needs a value"},
        {{"follower", "--count=0"}, 2, "--count takes a whole number from 1 to 128"},
        {{NULL}, 2, "run needs a BOT"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct process run = RUN(cases[i].args[0], cases[i].args[1], cases[i].args[2]);
        ASSERT_CONTAINS(run.err, cases[i].message);
        ck_assert_int_eq(run.status, cases[i].status);
        ck_assert_str_eq(strchr(run.err, '\n'), "\n");
        ck_assert_str_eq(run.out, "");
    }
}

/// A bot of one state that says when it starts and is cleaned up.
static const char *write_bot(const char *initial)
{
    char source[1024];
    snprintf(
        source, sizeof source,
        "#include <botwright/bot.h>\n"
        "static void hello(const fsm_tick *t, void *d) { bot_log(t->context, 0, \"hello\"); }\n"
        "static void bye(const fsm_tick *t, void *d) { bot_log(t->context, 0, \"bye\"); }\n"
        "const fsm_behaviour sleep = {.init = hello, .cleanup = bye};\n"
        "static void build(fsm_builder *b, const void *c) {\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"doze\", .behaviour = &sleep});\n"
        "    fsm_builder_set_initial(b, \"%s\");\n"
        "}\n"
        "static const bot_def dozer = {\"dozer\", .build = build};\n"
        "BOT_EXPORT(dozer);\n",
        initial);
    return scratch_write("my $bot.c", source);
}

FSM_TEST(ctrl_c_cleans_up_and_prints_the_summary)
{
    struct process run = process_start(ARGS(BOTWRIGHT, "run", write_bot("doze")), NULL);
    process_await(&run, "doze: hello");
    process_finish(&run, SIGINT);
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.err, "doze: bye");
    ASSERT_CONTAINS(run.out, "on yard: unfinished");
}

FSM_TEST(nested_states_are_named_and_so_is_the_hook_that_crashed)
{
    const char *source =
        "#include <botwright/bot.h>\n#include <stdlib.h>\n"
        "static fsm_outcome die(const fsm_tick *t, void *d) { if (t->in_state) abort(); return 0; "
        "}\n"
        "static void build(fsm_builder *b, const void *c) {\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"job\", .initial = \"aim\"});\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"aim\", \"job\", .behaviour = "
        "&(fsm_behaviour){.run = die}});\n"
        "    fsm_builder_set_initial(b, \"job\");\n"
        "}\n"
        "static const bot_def frail = {\"frail\", .build = build};\nBOT_EXPORT(frail);\n";
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct process run = RUN(scratch_write("frail.c", source), "--seconds=1");
    ck_assert_int_eq(run.status, 128 + SIGABRT);
    ASSERT_CONTAINS(run.err, "starts in job (to aim)");
    ASSERT_CONTAINS(run.err, "crashed in or after aim.run, at 0.05 s");
}

FSM_TEST(a_bot_of_several_files_runs_by_its_folder_or_its_main_file)
{
    ASSERT_CONTAINS(RUN("examples/00-follower", "--seconds=1").out, "follower played");
    ASSERT_CONTAINS(RUN("examples/00-follower/follower.c", "--seconds=1").out, "follower played");
}

FSM_TEST(a_faulty_bot_is_refused_with_the_cause)
{
    struct process run = RUN(write_bot("dose"));
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(
        run.err,
        "dozer: error: the machine starts in unknown state \"dose\"; did you mean \"doze\"?\n");
    ASSERT_CONTAINS(RUN(scratch_write("a.c", "int broken(")).err, "does not compile");
    ASSERT_CONTAINS(RUN(scratch_write("b.c", "int fine;")).err, "exports no bot");
    ASSERT_CONTAINS(RUN(scratch_write("c.so", "text")).err, "cannot load bot");
    const char *future = "#include <botwright/bot.h>\n"
                         "BOT_API const bot_plugin bot_exported;\n"
                         "const bot_plugin bot_exported = {999};\n";
    ASSERT_CONTAINS(RUN(scratch_write("d.c", future)).err, "built for interface version 999");
}

static struct process start_server(char url[64])
{
    struct process server = process_start(ARGS(BOTWRIGHT, "serve", "--http", "0"), NULL);
    process_await(&server, "Serving");
    process_await(&server, "http://127.0.0.1:");
    snprintf(url, 64, "%.*s", (int)strcspn(server.out, "\n"), server.out);
    return server;
}

FSM_TEST_WITHIN(the_same_follower_plays_over_http, 60)
{
    char url[64];
    struct process server = start_server(url);
    struct process run = RUN("follower", "--server", url, "--seconds", "120");
    assert_collects_follows_and_collects(&run);
    process_finish(&server, SIGINT);
    ck_assert_int_eq(server.status, 0);
}

FSM_TEST(a_served_game_with_a_limit_is_decided_and_its_server_ends)
{
    struct process server =
        process_start(ARGS(BOTWRIGHT, "serve", "--http=0", "--seconds=2"), NULL);
    const char *printed = process_await(&server, "http://127.0.0.1:");
    char url[64];
    snprintf(url, sizeof url, "%.*s", (int)strcspn(printed, "\n"), printed);
    ASSERT_CONTAINS(RUN("follower", "--server", url).out, "played 2.0 s on yard: draw");
    process_finish(&server, 0);
    ck_assert_int_eq(server.status, 0);
}

static void lose_server(int signal, const char *message)
{
    char url[64];
    struct process server = start_server(url);
    struct process run = process_start(
        ARGS(BOTWRIGHT, "run", write_bot("doze"), "--server", url, "--timeout", "1"), NULL);
    process_await(&run, "doze: hello");
    kill(server.pid, signal);
    process_finish(&run, 0);
    process_finish(&server, SIGKILL);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "doze: bye\nbotwright: ");
    ASSERT_CONTAINS(run.err, message);
}

FSM_TEST(a_server_that_dies_ends_the_run_with_states_cleaned_up)
{
    lose_server(SIGKILL, "http://127.0.0.1:");
}

FSM_TEST(so_does_one_that_falls_silent)
{
    lose_server(SIGSTOP, "silent");
}
