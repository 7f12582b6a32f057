// A user's game, loaded from a plug-in by the library.
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>
#include <botwright/game.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// A game that adds each call to $CALLS. Its first seat loses the server if its place is "flaky".
static const char stub[] =
    "#include <botwright/game_plugin.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <string.h>\n"
    "#define NOTE(...) { char line[500]; snprintf(line + sprintf(line, \"%s\", getenv(\"CALLS\")), "
    "100, __VA_ARGS__); setenv(\"CALLS\", line, 1); }\n"
    "static int losses;\n"
    "static bot_status sense(void *u, bot_observation *o, bot_error *e) { NOTE(\"sense \");"
    "  *o = (bot_observation){0}; return losses-- > 0 ? bot_fail(e, BOT_ERROR_CLOSED, \"gone\") : "
    "0; }\n"
    "static bot_status act(void *u, const bot_command *c, bot_error *e) { return 0; }\n"
    "static void leave(void *u) { NOTE(\"leave \"); }\n"
    "static void stop(void *u) { NOTE(\"close \"); }\n"
    "static bot_status begin(void *u, bot_error *e) { NOTE(\"begin \"); return 0; }\n"
    "static bot_status seat(void *u, size_t n, const bot_join_options *o, bot_connector *c,"
    "  bot_error *e) { NOTE(\"%s@%zu \", o->name, n);"
    "  *c = (bot_connector){\"stub\", sense, n == 3 ? NULL : act, leave}; return 0; }\n"
    "static bot_status add(void *u, size_t n, const char *o, bot_team t, bot_error *e) {"
    "  NOTE(\"%s@%zu \", o, n); return *o == '?' ? bot_fail(e, BOT_ERROR_ARGUMENT, \"who?\") : 0; "
    "}\n"
    "static bot_status stand(void *u, size_t n, bot_standing *s, bot_error *e) {"
    "  s->score = n; return 0; }\n"
    "static bot_status start(const char *p, const bot_join_options *o, bot_game_host *h,"
    "  bot_error *e) { NOTE(\"open(%s) \", p);"
    "  *h = (bot_game_host){seat, strcmp(p, \"lonely\") ? add : NULL, begin,"
    "    strcmp(p, \"mute\") ? stand : NULL, stop};"
    "  return o->game.mode ? bot_fail(e, BOT_ERROR_UNSUPPORTED, \"no such mode\") : 0; }\n"
    "static bot_status enter(const char *p, const bot_join_options *o, bot_connector *c,"
    "  bot_error *e) { losses += !strcmp(p, \"flaky\") && !*getenv(\"CALLS\");"
    "  NOTE(\"join(%s) \", p); return seat(NULL, 0, o, c, e); }\n";

#define EXPORT(fields) "static const bot_game_def def = {" fields "}; BOT_EXPORT_GAME(def);"
#define EXPECT_CALLS(calls) ck_assert_str_eq(getenv("CALLS"), calls)

/// Returns its URL.
static const char *build(const char *ending)
{
    setenv("CALLS", "", 1);
    const char *source = scratch_write("stub.c", text_format("%s%s", stub, ending));
    struct process cc = process_run(ARGS("cc", "-shared", "-fPIC", "-I", (BUILD_DIR "/include"),
                                         source, "-o", scratch_path("stub.so")),
                                    NULL);
    ck_assert_msg(cc.status == 0, "%.1500s", cc.err);
    return text_format("plugin:%s", scratch_path("stub.so"));
}

static bot_connector connect_to(const char *url, bot_join_options options)
{
    bot_connector connector;
    bot_error error;
    ck_assert_msg(!bot_connect(url, &options, &connector, &error), "%s", error.message);
    return connector;
}

static void expect_refusal(const char *url, bot_game_options game, bot_status status,
                           const char *words)
{
    bot_connector connector;
    bot_error error;
    ck_assert_int_eq(bot_connect(url, &(bot_join_options){.game = game}, &connector, &error),
                     status);
    ASSERT_CONTAINS(error.message, words);
    ck_assert(!connector.close);
}

FSM_TEST(a_lone_bot_has_a_game_started_for_it_and_closed_after_it)
{
    const char *url = text_format("%s:host.c:80", build(EXPORT(".open = start")));
    bot_connector seat = connect_to(url, (bot_join_options){.game.opponents = "ann,bob:2"});
    ck_assert_str_eq(seat.game, "stub");
    seat.sense(seat.user, &(bot_observation){0}, NULL);
    seat.close(seat.user);
    EXPECT_CALLS("open(host.c:80) ann@0 bob:2@1 Botwright@2 begin sense leave close ");
}

FSM_TEST(seats_count_from_after_the_opponents_of_the_options)
{
    const char *url = build(EXPORT(".open = start, .is_lockstep = true"));
    bot_game *game;
    bot_connector seat;
    bot_standing standing;
    ck_assert(!bot_game_open(url, &(bot_join_options){.game.opponents = "ann"}, &game, NULL));
    ck_assert(bot_game_is_lockstep(game));
    ck_assert(!bot_game_join(game, NULL, &seat, NULL) && !bot_game_begin(game, NULL));
    ck_assert(!bot_game_standing(game, 0, &standing, NULL));
    ck_assert_int_eq(standing.score, 1);
    ck_assert_int_eq(bot_game_standing(game, 1, &standing, NULL), BOT_ERROR_ARGUMENT);
    ck_assert_int_eq(bot_game_reseed(game, 1, NULL), BOT_ERROR_UNSUPPORTED);
    seat.close(seat.user);
    bot_game_close(game);
}

FSM_TEST(a_game_that_is_refused_is_closed_if_it_was_opened)
{
    const char *url = build(EXPORT(".open = start"));
    const struct {
        const char *place;
        bot_game_options game;
        bot_status status;
        const char *words, *calls;
    } cases[] = {
        {"",
         {BOT_MODE_CAPTURE_THE_FLAG},
         BOT_ERROR_UNSUPPORTED,
         "stub.so: no such mode",
         "open() "},
        {":mute",
         {0},
         BOT_ERROR_FORMAT,
         "stub.so: its bot_game_host lacks `standing`",
         "open(mute) close "},
        {":lonely",
         {.opponents = "ann"},
         BOT_ERROR_UNSUPPORTED,
         "stub.so:lonely has no opponents of its own",
         "open(lonely) close "},
        {"", {.opponents = "?"}, BOT_ERROR_ARGUMENT, "stub.so: who?", "open() ?@0 close "},
        {"",
         {.opponents = "a,"},
         BOT_ERROR_ARGUMENT,
         "\"\" is not one opponent",
         "open() a@0 close "},
        {"",
         {.opponents = "a,b,c"},
         BOT_ERROR_FORMAT,
         "stub.so: its bot_connector lacks `act`",
         "open() a@0 b@1 c@2 Botwright@3 leave close "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        setenv("CALLS", "", 1);
        expect_refusal(text_format("%s%s", url, cases[i].place), cases[i].game, cases[i].status,
                       cases[i].words);
        EXPECT_CALLS(cases[i].calls);
    }
}

FSM_TEST(a_running_game_is_joined_again_but_not_set_up)
{
    const char *url = text_format("%s:flaky", build(EXPORT(".join = enter")));
    expect_refusal(url, (bot_game_options){.opponents = "ann"}, BOT_ERROR_ARGUMENT,
                   "stub.so:flaky is a running game, so its opponents");
    bot_connector seat = connect_to(url, (bot_join_options){"me", .reconnect = FSM_SECONDS(5)});
    ck_assert_int_eq(seat.sense(seat.user, &(bot_observation){0}, NULL), BOT_OK);
    seat.close(seat.user);
    EXPECT_CALLS("join(flaky) me@0 sense join(flaky) me@0 sense leave leave ");
}

FSM_TEST(a_plugin_with_no_usable_game_is_named_with_the_cause)
{
    const char *cases[][2] = {
        {"", "stub.so exports no game"},
        {EXPORT("0"), "stub.so: its bot_game_def has neither"},
        {EXPORT("start, enter"), "stub.so: its bot_game_def has both"},
        {"const bot_game_plugin bot_exported_game = {999};",
         "stub.so was built for interface version 999"},
        {"int absent(void); int call(void) { return absent(); }",
         "stub.so: undefined symbol: absent"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(build(cases[i][0]), (bot_game_options){0}, BOT_ERROR_FORMAT, cases[i][1]);
    }
}

FSM_TEST(a_url_that_leads_to_no_plugin_is_refused)
{
    bot_game_options none = {0};
    expect_refusal("plugin:", none, BOT_ERROR_ARGUMENT, "names no .c or .so file");
    expect_refusal("plugin:game.cpp", none, BOT_ERROR_ARGUMENT, "names no .c or .so file");
    expect_refusal("plugin:game.c", none, BOT_ERROR_UNSUPPORTED, "make a .so file of game.c");
    expect_refusal("plugin:libm.so", none, BOT_ERROR_NOT_FOUND, "cannot open game libm.so");
    expect_refusal(text_pad("plugin:a.so:", 'x', 5000), none, BOT_ERROR_ARGUMENT,
                   "at most 4095 bytes");
    ck_assert_int_eq(mkfifo(scratch_path("pipe.so"), 0600), 0);
    expect_refusal(text_format("plugin:%s", scratch_path("pipe.so")), none, BOT_ERROR_FORMAT,
                   "pipe.so: it is not a file");
}
