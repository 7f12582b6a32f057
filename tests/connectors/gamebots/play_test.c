// The example bots, played by `botwright run` on `botwright serve`.
#include "tests/connectors/gamebots/rig.h"
#include "tests/support/scratch.h"

#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define SERVE(...) \
    ARGS(BOTWRIGHT, "serve", "--gamebots", "0", "--lockstep", "--patience", "1000", __VA_ARGS__)
#define RUN(...) \
    ARGS(BOTWRIGHT, "run", "--server", url, "--timeout", "1000", "-q", "--json", __VA_ARGS__)

static char url[64];

static struct process serve(const char *const *args)
{
    struct process server = process_start(args, NULL);
    process_await(&server, "Serving");
    ck_assert_int_eq(sscanf(process_await(&server, "gamebots://"), "%63s", url), 1);
    return server;
}

static const char *play(const char *const *server_args, const char *const *run_args)
{
    struct process server = serve(server_args);
    struct process run = process_run(run_args, NULL);
    process_finish(&server, SIGINT);
    ck_assert_msg(run.status == 0 && server.status == 0, "%.800s%.800s", run.err, server.err);
    return run.out;
}

static int figure(const char *summary, const char *name)
{
    json_t *json = json_loads(summary, 0, NULL);
    int value = (int)json_number_value(json_object_get(json, name));
    json_decref(json);
    return value;
}

FSM_TEST(the_follower_collects_and_follows)
{
    const char *summary = play(SERVE("yard"), RUN("follower", "--seconds", "60"));
    ck_assert_int_ge(figure(summary, "pickups"), 5);
    ASSERT_CONTAINS(summary, "\"follow\"");
}

FSM_TEST(the_guard_kills_dies_and_plays_on)
{
    const char *summary =
        play(SERVE("--opponents", "fight,fight,wander"), RUN("guard", "--seconds", "120"));
    ck_assert_int_ge(figure(summary, "kills"), 1);
    ck_assert_int_ge(figure(summary, "deaths"), 1);
    ck_assert_int_eq(figure(summary, "seconds"), 120);
}

FSM_TEST(the_hunter_wins_a_match)
{
    const char *summary = play(SERVE("--opponents", "fight", "--score-limit", "5"), RUN("hunter"));
    ck_assert_int_ge(figure(summary, "kills"), 5);
    ASSERT_CONTAINS(summary, "\"won\"");
}

// Threads make each game another, so the odds are such that the team cannot fail to win.
FSM_TEST_WITHIN(a_team_captures_flags, 60)
{
    const char *summary = play(SERVE("forts", "--mode", "ctf", "--wait-for", "3", "--score-limit",
                                     "4", "--opponents", "fight:blue"),
                               RUN("ctf", "--count", "3", "--team", "red"));
    ASSERT_CONTAINS(summary, "\"won\"");
    ASSERT_LACKS(summary, "\"lost\"");
}

FSM_TEST(a_game_with_a_password_is_recorded_and_replayed)
{
    const char *file = scratch_path("game.rec");
    setenv("BOTWRIGHT_PASSWORD", "sesame", 1);
    const char *summary = play(SERVE("--password", "sesame", "--opponents", "fight"),
                               RUN("guard", "--seconds", "30", "--record", file));
    ck_assert_int_eq(figure(summary, "seconds"), 30);
    struct process diff = process_run(ARGS(BOTWRIGHT, "diff", file, "guard"), NULL);
    ck_assert_msg(diff.status == 0, "%.800s%.800s", diff.out, diff.err);
    struct process search = process_run(ARGS("zgrep", "-c", "sesame", file), NULL);
    ck_assert_str_eq(search.out, "0\n");
}

FSM_TEST(a_password_is_not_offered_beside_open_http)
{
    struct process server = process_run(SERVE("--http", "0", "--password", "x"), NULL);
    ck_assert_int_eq(server.status, 2);
    ASSERT_CONTAINS(server.err, "HTTP has no password");
}
