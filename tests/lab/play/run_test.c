// botwright run with several bots.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define RUN(...) process_run(ARGS(BOTWRIGHT, "run", __VA_ARGS__), NULL)

/// Tells its team once which team it is in, and logs at the end what it has heard. Its parameters
/// make it finish, crash or hang in its third tick.
static const char *caller(void)
{
    return scratch_write(
        "caller.c",
        "#include <botwright/bot.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
        "struct mind { float quit, crash, hang; int ticks, mates, strangers; };\n"
        "static void sense(bot_agent *me) {\n"
        "    struct mind *mind = me->context;\n"
        "    const bot_view *view = me->view;\n"
        "    bot_message hello = {\"hello\", view->self.position, (int)view->self.team};\n"
        "    if (!mind->ticks++) bot_tell_team(me, &hello);\n"
        "    for (const bot_event *e = view->events; e < view->events + view->event_count; e++)\n"
        "        if (e->kind == BOT_EVENT_MESSAGE)\n"
        "            ++*(e->amount == hello.amount ? &mind->mates : &mind->strangers);\n"
        "    const bot_event *heard = bot_view_message(view, \"hello\");\n"
        "    if (heard) bot_log(me, BOT_LOG_DEBUG, \"from x = %g\", heard->position.x);\n"
        "}\n"
        "static fsm_outcome run(const fsm_tick *tick, void *data) {\n"
        "    bot_agent *me = tick->context;\n"
        "    struct mind *mind = me->context;\n"
        "    if (mind->ticks < 3) return FSM_CONTINUE;\n"
        "    if (mind->crash) abort();\n"
        "    if (mind->hang) bot_log(me, BOT_LOG_INFO, \"stuck\");\n"
        "    while (mind->hang) pause();\n"
        "    return mind->quit ? FSM_DONE : FSM_CONTINUE;\n"
        "}\n"
        "static void cleanup(const fsm_tick *tick, void *data) {\n"
        "    bot_agent *me = tick->context;\n"
        "    struct mind *m = me->context;\n"
        "    bot_log(me, BOT_LOG_INFO, \"heard %d mates, %d strangers\", m->mates, m->strangers);\n"
        "}\n"
        "static const fsm_behaviour talk = {.run = run, .cleanup = cleanup};\n"
        "static void build(fsm_builder *b, const void *context) {\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"talk\", .behaviour = &talk});\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"end\", .kind = FSM_STATE_FINAL});\n"
        "    fsm_builder_add_transition(b, &(fsm_transition_def){.from = \"talk\", .to = \"end\",\n"
        "                                                        .kind = FSM_NORMAL});\n"
        "    fsm_builder_set_initial(b, \"talk\");\n"
        "}\n"
        "static const bot_param params[] = {{BOT_FIELD(struct mind, quit)},\n"
        "    {BOT_FIELD(struct mind, crash)}, {BOT_FIELD(struct mind, hang)}, {0}};\n"
        "static const bot_def caller = {\"caller\", sizeof(struct mind), params, .build = build,\n"
        "                               .sense = sense, .handles_death = true};\n"
        "BOT_EXPORT(caller);\n");
}

struct server {
    struct process process;
    char url[64];
};

/// In lockstep, and with more patience than a test has: a seat that is not given up hangs the rest.
static struct server serve(const char *bots)
{
    struct server server = {
        process_start(ARGS(BOTWRIGHT, "serve", "--http=0", "--mode=tdm", "--opponents=none",
                           "--patience=600", "--wait-for", bots),
                      NULL)};
    process_await(&server.process, "Serving");
    ck_assert_int_eq(sscanf(process_await(&server.process, "http://"), "%63s", server.url), 1);
    return server;
}

static void stop(struct server *server)
{
    process_finish(&server->process, SIGINT);
    ck_assert_msg(server->process.status == 0, "%.3000s", server->process.err);
}

static json_t *summary_of(const struct process *run)
{
    ck_assert_msg(run->status == 0, "status %d: %.3000s", run->status, run->err);
    json_t *summary = json_loads(run->out, 0, NULL);
    ck_assert_ptr_nonnull(json_object_get(summary, "result"));
    return summary;
}

static const json_t *field(const json_t *summary, size_t bot, const char *name)
{
    const json_t *value =
        json_object_get(json_array_get(json_object_get(summary, "bots"), bot), name);
    ck_assert_msg(value, "bot %zu has no %s", bot, name);
    return value;
}

FSM_TEST_WITHIN(sixty_four_bots_play_on_a_served_arena_and_hear_only_their_team, 60)
{
    struct server server = serve("64");
    struct process run = RUN(caller(), "--count=64", "--server", server.url, "--seconds=0.25",
                             "--timeout=60", "--json");
    json_t *summary = summary_of(&run);
    ck_assert_uint_eq(json_array_size(json_object_get(summary, "bots")), 64);
    int reds = 0;
    for (size_t i = 0; i < 64; i++) {
        char line[80];
        snprintf(line, sizeof line, "  caller %zu:   talk: heard 31 mates, 0 strangers\n", i + 1);
        ASSERT_CONTAINS(run.err, line);
        ck_assert(json_number_value(field(summary, i, "seconds")) == 0.25);
        reds += strcmp(json_string_value(field(summary, i, "team")), "red") == 0;
    }
    ck_assert_int_eq(reds, 32);
    json_decref(summary);
    stop(&server);
}

FSM_TEST(each_bot_has_its_name_team_and_seed_and_the_run_repeats)
{
    const char *const *command =
        ARGS(BOTWRIGHT, "run", "follower", "follower", "--count=2", "--mode=tdm", "--team=blue,red",
             "--name=Ada", "--seed=7", "--seconds=10", "--json");
    struct process run = process_run(command, NULL);
    json_t *summary = summary_of(&run);
    ck_assert_int_eq(json_integer_value(field(summary, 0, "seed")), 7);
    ck_assert(!json_equal(field(summary, 1, "seed"), field(summary, 0, "seed")));
    ck_assert(json_equal(json_object_get(summary, "result"), field(summary, 0, "result")));
    ck_assert_str_eq(json_string_value(field(summary, 1, "team")), "blue");
    ck_assert_str_eq(json_string_value(field(summary, 2, "team")), "red");
    ck_assert_str_eq(json_string_value(field(summary, 3, "name")), "Ada 4");
    ck_assert_str_ne(json_string_value(field(summary, 3, "result")), "unfinished");
    ASSERT_CONTAINS(run.err, "Ada 3: starts in collect");
    ck_assert(strcmp(run.err, process_run(command, NULL).err) == 0);
    json_decref(summary);
}

FSM_TEST(a_bot_that_finishes_does_not_hold_the_others_up)
{
    struct server server = serve("2");
    const char *urls[] = {"arena:", server.url};
    for (size_t i = 0; i < 2; i++) {
        struct process run =
            RUN(caller(), "follower", "--set=quit=1", "--seconds=1", "--server", urls[i]);
        ck_assert_msg(run.status == 0, "%s", run.err);
        ASSERT_CONTAINS(run.out, "caller 1 played 0.");
        ASSERT_CONTAINS(run.out, "follower 2 played 1.0 s");
    }
    stop(&server);
}

FSM_TEST(nor_does_one_that_fails)
{
    const char *needy = scratch_write(
        "needy.c",
        "#include <botwright/bot.h>\n#include <botwright/bot/connector.h>\n"
        "static void build(fsm_builder *b, const void *context) {\n"
        "    fsm_builder_add_state(b, &(fsm_state_def){\"wait\"});\n"
        "    fsm_builder_set_initial(b, \"wait\");\n"
        "}\n"
        "static const bot_def needy = {\"needy\", .needs = BOT_FEATURE_FLAGS, .build = build};\n"
        "BOT_EXPORT(needy);\n");
    struct process run = RUN("follower", needy, "--seconds=1");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "botwright: needy 2: ");
    ASSERT_CONTAINS(run.out, "follower 1 played 1.0 s");
}

FSM_TEST(ctrl_c_cleans_every_bot_up)
{
    struct server server = serve("4");
    struct process run =
        process_start(ARGS(BOTWRIGHT, "run", caller(), "--count=4", "--server", server.url), NULL);
    char line[64];
    for (int i = 1; i <= 4; i++) {
        snprintf(line, sizeof line, "caller %d:   from the team: hello", i);
        process_await(&run, line);
    }
    process_finish(&run, SIGINT);
    ck_assert_msg(run.status == 0, "%s", run.err);
    for (int i = 1; i <= 4; i++) {
        snprintf(line, sizeof line, "caller %d:   talk: heard 1 mates", i);
        ASSERT_CONTAINS(run.err, line);
    }
    stop(&server);
}

FSM_TEST(a_crash_on_a_thread_names_its_bot_and_hook)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct server server = serve("2");
    struct process run = RUN("follower", caller(), "--set=crash=1", "--server", server.url);
    ASSERT_CONTAINS(run.err, "caller 2 crashed in or after talk.run, at 0.10 s");
    stop(&server);
}

FSM_TEST(a_second_ctrl_c_names_the_bot_that_hangs)
{
    struct server server = serve("2");
    struct process run = process_start(
        ARGS(BOTWRIGHT, "run", "follower", caller(), "--set=hang=1", "--server", server.url), NULL);
    process_await(&run, "stuck");
    kill(run.pid, SIGINT);
    process_await(&server.process, "follower 1 left");
    nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL); // two at once count as one
    process_finish(&run, SIGINT);
    ASSERT_CONTAINS(run.err, "caller 2 killed in or after talk.run");
    stop(&server);
}

static void read_until(int terminal, const char *words)
{
    char shown[4096] = "";
    for (size_t used = 0; !strstr(shown, words); used++) {
        ck_assert_msg(used + 1 < sizeof shown && read(terminal, shown + used, 1) == 1, "%s", shown);
    }
}

FSM_TEST_WITHIN(a_terminal_is_told_of_the_second_ctrl_c_if_the_first_does_not_help, 10)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && !grantpt(terminal) && !unlockpt(terminal));
    struct process run = process_start(ARGS("sh", "-c", "exec \"$@\" 2>\"$0\"", ptsname(terminal),
                                            BOTWRIGHT, "run", caller(), "--set=hang=1"),
                                       NULL);
    read_until(terminal, "stuck");
    kill(run.pid, SIGINT);
    read_until(terminal, "another Ctrl-C kills it");
    process_finish(&run, SIGINT);
    ck_assert_int_eq(run.status, 128 + SIGINT);
    close(terminal);
}

FSM_TEST(a_recording_and_its_replay_keep_a_message_with_its_position)
{
    const char *path = scratch_path("game.rec");
    struct process run = RUN(caller(), "--count=2", "--mode=tdm", "--team=red", "--seconds=1",
                             "--log=debug", "--record", path);
    const char *prefix = "caller 1:   debug: from x = ";
    ASSERT_CONTAINS(run.err, prefix);
    char place[32];
    ck_assert_int_eq(sscanf(strstr(run.err, prefix) + strlen(prefix), "%31s", place), 1);
    ck_assert_str_ne(place, "0");
    char line[64];
    snprintf(line, sizeof line, "from x = %s\n", place);
    struct process replay = RUN(caller(), "--log=debug", "--server", replay_url(path));
    ASSERT_CONTAINS(replay.err, line);
    ASSERT_CONTAINS(replay.err, "heard 1 mates");
}

FSM_TEST(every_copy_takes_up_an_edit_of_the_machine_file)
{
    const char *chart =
        "<scxml xmlns='http://www.w3.org/2005/07/scxml' datamodel='ecmascript'><state id='%s'>"
        "<transition event='message'><log expr='typeof "
        "_event.data.position.x'/></transition></state></scxml>";
    char text[512];
    snprintf(text, sizeof text, chart, "before");
    const char *path = scratch_write("talk.scxml", text);
    struct server server = serve("2");
    struct process run = process_start(ARGS(BOTWRIGHT, "run", caller(), "--count=2", "--team=red",
                                            "--machine", path, "--speed=1", "--server", server.url),
                                       NULL);
    process_await(&run, " number\n");
    snprintf(text, sizeof text, chart, "afterwards");
    scratch_write("talk.scxml", text);
    process_await(&run, "caller 1: reloaded talk.scxml");
    process_await(&run, "caller 2: reloaded talk.scxml");
    process_finish(&run, SIGINT);
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.out, "afterwards");
    stop(&server);
}

FSM_TEST(transitions_can_be_switched_off_in_a_run_and_in_a_diff)
{
    const char *path = scratch_path("game.rec");
    ASSERT_CONTAINS(RUN("follower", "--seconds=60", "--record", path).err, "collect -> follow");
    struct process run = RUN("follower", "--seconds=60", "--off", "collect -> follow");
    ck_assert_int_eq(run.status, 0);
    ck_assert_ptr_null(strstr(run.err, "collect -> follow"));
    struct process diff =
        process_run(ARGS(BOTWRIGHT, "diff", path, "follower", "--off=follow", "--json"), NULL);
    ASSERT_CONTAINS(diff.out, "\"same\": false");
}

FSM_TEST(a_lineup_that_cannot_be_is_refused)
{
    const struct {
        const char *args[3];
        int status;
        const char *message;
    } cases[] = {
        {{"follower", "--count=65"}, 2, "at most 128 bots, not 130"},
        {{"--team=red,blue"}, 2, "one for each BOT; here are 2 for 1"},
        {{"follower", "--team=red,"}, 2, "--team takes red|blue, not \"\""},
        {{caller(), "--set=luck=1"}, 1, "none of the bots has a parameter \"luck\""},
        {{"--count=128"}, 1, "follower 128: the arena is full"},
        {{"--off=nowhere"}, 1, "nowhere"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct process run = RUN("follower", "--seconds=1", cases[i].args[0], cases[i].args[1]);
        ASSERT_CONTAINS(run.err, cases[i].message);
        ck_assert_int_eq(run.status, cases[i].status);
    }
}
