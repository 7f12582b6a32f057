// botwright run --inspect: pausing, stepping and breaking, and leaving the bot undisturbed.
#include "tests/lab/inspector/browser.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FOLLOWER(...) ARGS(BOTWRIGHT, "run", "follower", __VA_ARGS__)
#define TICK "{\"type\":\"tick\""
#define ORDER(verb) "{\"do\":\"" verb "\"}"
#define BREAK(state, on) "{\"do\":\"break\",\"state\":\"" state "\",\"on\":" on "}"

FSM_TEST(a_paused_game_takes_one_tick_a_step_and_ends_on_ctrl_c)
{
    struct site site = site_start(FOLLOWER("--paused", "--speed=1000", "--json"));
    ASSERT_CONTAINS(site.process.err, "http://127.0.0.1:");
    ck_assert_str_eq(site_get(&site, "/status").body,
                     "{\"live\":true,\"ended\":false,\"can_pause\":true,\"paused\":true,"
                     "\"breaks\":[],\"hit\":null,\"interrupted\":false,\"notices\":[]}");
    site_await(&site, "/feed", "\"machine\":0,\"svg\":", 1);
    ck_assert_int_eq(count_of(site_await(&site, "/feed", TICK, 1), TICK), 1);
    for (int i = 0; i < 3; i++) {
        ASSERT_CONTAINS(site_order(&site, ORDER("step")).body, "\"paused\":true");
    }
    ck_assert_int_eq(count_of(site_await(&site, "/feed", TICK, 4), TICK), 4);
    site_stop(&site);
    ASSERT_CONTAINS(site.process.out, "\"seconds\": 0.15");
    ASSERT_CONTAINS(site.process.err, "Paused after the first tick");
}

FSM_TEST(a_break_pauses_after_the_tick_that_enters_its_state)
{
    struct site site = site_start(FOLLOWER("--break=collect", "--speed=1000", "--quiet"));
    site_await(&site, "/status", "\"paused\":true,\"breaks\":[\"collect\"],\"hit\":\"collect\"", 1);
    ck_assert_int_eq(count_of(site_get(&site, "/feed").body, TICK), 1);
    ASSERT_CONTAINS(site_order(&site, BREAK("fellow", "true")).body, "no such state");
    site_order(&site, BREAK("collect", "false"));
    ASSERT_CONTAINS(site_order(&site, BREAK("follow", "true")).body, "\"breaks\":[\"follow\"]");
    ASSERT_CONTAINS(site_order(&site, ORDER("resume")).body, "\"paused\":false");
    site_await(&site, "/status", "\"hit\":\"follow\"", 1);
    const char *fired = strstr(site_get(&site, "/feed").body, "\"reason\":\"seeing a player\"");
    ck_assert(fired && !strstr(fired, TICK));
    site_stop(&site);
    ASSERT_CONTAINS(site.process.err, "Paused on entering follow; resume at http://127.0.0.1:");
}

FSM_TEST(a_game_that_is_paused_and_read_by_stalled_browsers_comes_out_the_same)
{
    const char *alone = process_run(FOLLOWER("--seconds=60", "--json"), NULL).out;
    struct site site = site_start(
        FOLLOWER("--seconds=60", "--json", "--inspect", "--speed=1000", "--break=collect"));
    site_await(&site, "/status", "\"paused\":true", 1);
    // Far more than a socket holds is asked for, and none of it read.
    char requests[200 * 64] = "";
    for (size_t size = 0; size + 64 < sizeof requests; size = strlen(requests)) {
        snprintf(requests + size, 64, "GET /feed HTTP/1.1\r\nHost: localhost:%u\r\n\r\n",
                 site.port);
    }
    int mute = site_send(&site, "GET /feed HTTP/1.1\r\nHo");
    site_order(&site, BREAK("collect", "false"));
    site_order(&site, BREAK("follow", "true"));
    site_order(&site, ORDER("resume"));
    site_await(&site, "/status", "\"hit\":\"follow\"", 1);
    int deaf = site_send(&site, requests);
    site_order(&site, BREAK("follow", "false"));
    site_order(&site, ORDER("resume"));
    site_await(&site, "/status", "\"ended\":true,\"can_pause\":false", 1);
    ASSERT_CONTAINS(site_order(&site, ORDER("pause")).body, "the game is over");
    site_stop(&site);
    ck_assert_str_eq(site.process.out, alone);
    close(deaf);
    close(mute);
}

FSM_TEST(under_a_script_the_run_ends_with_the_game_and_records_too)
{
    const char *path = scratch_path("game.rec");
    struct process run =
        process_run(FOLLOWER("--inspect", "--seconds=0.1", "--record", path), NULL);
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(process_run(ARGS("gzip", "-dcS.rec", path), NULL).out, "{\"type\":\"end\"");
}

FSM_TEST(a_replay_can_be_stopped_at_a_break)
{
    const char *path = scratch_path("game.rec");
    char url[PATH_MAX];
    snprintf(url, sizeof url, "replay:%s", path);
    process_run(FOLLOWER("--seconds=60", "--record", path), NULL);
    struct site site = site_start(FOLLOWER("--server", url, "--break=follow", "--speed=1000"));
    site_await(&site, "/status", "\"hit\":\"follow\"", 1);
    site_stop(&site);
}

FSM_TEST(a_game_that_does_not_wait_is_shown_but_not_paused)
{
    struct site arena = site_start(ARGS(BOTWRIGHT, "serve", "--http=0", "--speed=1"));
    char url[32];
    snprintf(url, sizeof url, "http://127.0.0.1:%u", arena.port);
    struct process refused = process_run(FOLLOWER("--server", url, "--paused"), NULL);
    ck_assert_int_eq(refused.status, 2);
    ASSERT_CONTAINS(refused.err, "need a game that waits");
    struct site site = site_start(FOLLOWER("--server", url, "--inspect"));
    site_await(&site, "/feed", TICK, 1);
    struct reply reply = site_order(&site, ORDER("pause"));
    ck_assert_int_eq(reply.code, 409);
    ASSERT_CONTAINS(reply.body, "does not wait for the bot");
    site_stop(&site);
    site_stop(&arena);
}

FSM_TEST(the_watch_screen_has_the_address)
{
    struct process run = process_run(FOLLOWER("--inspect", "--watch", "--seconds=0.1"), NULL);
    ASSERT_CONTAINS(run.err, "\nInspector: http://127.0.0.1:");
}

#define GAME "--seconds=21", "--opponents=fight,fight,fight", "--seed=1"

/// Sets a parameter after 1 s, and a wrong value before that, and then plays on for 20 s.
static const char *record_change(const char *bot, const char *wrong, const char *right)
{
    const char *path = scratch_path("changed.rec");
    struct site site = site_start(
        ARGS(BOTWRIGHT, "run", bot, "--paused", "--speed=1000", "--quiet", GAME, "--record", path));
    site_order(&site, wrong);
    site_await(&site, "/status", "was not set: ", 1);
    for (int i = 0; i < 20; i++) {
        site_order(&site, ORDER("step"));
    }
    site_await(&site, "/feed", TICK, 21);
    site_order(&site, right);
    site_await(&site, "/status", "for the ticks after 1 s", 1);
    site_order(&site, ORDER("resume"));
    site_await(&site, "/status", "\"ended\":true", 1);
    ASSERT_CONTAINS(site_order(&site, right).body, "the game is over");
    site_stop(&site);
    return path;
}

#define SET(name, value) "{\"do\":\"set\",\"name\":\"" name "\",\"value\":" value "}"
#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)

static void assert_change_is_followed(const char *path, const char *bot, const char *setting)
{
    char url[PATH_MAX];
    snprintf(url, sizeof url, "replay:%s", path);
    ASSERT_CONTAINS(COMMAND("why", path, "--at=20").out, setting);
    ck_assert(!strstr(COMMAND("why", path, "--at=20").out, "Reloaded"));
    ck_assert(!strstr(COMMAND("why", path, "--at=1").out, "Set in play"));
    ASSERT_CONTAINS(COMMAND("diff", path, bot).out, "No difference in 421 ticks");

    const char *again = scratch_path("again.rec"), *plain = scratch_path("plain.rec");
    COMMAND("run", bot, "--server", url, "--record", again);
    COMMAND("run", bot, GAME, "--record", plain);
    const char *table = COMMAND("report", path, "--table=ticks").out;
    ck_assert(strcmp(table, COMMAND("report", again, "--table=ticks").out) == 0);
    ck_assert(strcmp(table, COMMAND("report", plain, "--table=ticks").out) != 0);

    struct process whatif =
        COMMAND("whatif", path, "--at=20", "--seconds=0.5", "--futures=2", "--set=limit.deaf=1");
    ck_assert_msg(whatif.status == 0, "%s", whatif.err);
    ck_assert_int_eq(COMMAND("extract", path, "--at=1").status, 0);
    struct process extract = COMMAND("extract", path, "--at=1.05");
    ck_assert_int_eq(extract.status, 1);
    ASSERT_CONTAINS(extract.err, "cannot follow a parameter that is set in mid-game");
}

FSM_TEST(a_constant_that_is_set_in_play_is_recorded_and_followed)
{
    const char *path =
        record_change("guard", SET("shootingRange", "5"), SET("shootingRange", "1500"));
    assert_change_is_followed(path, "guard", "Set in play shootingRange = 1500");
}

FSM_TEST(so_is_a_parameter_of_a_bot_that_builds_its_machine)
{
    const char *path = record_change("follower", SET("patience", "-1"), SET("patience", "0.1"));
    assert_change_is_followed(path, "follower", "Set in play patience = 0.1");
}

FSM_TEST(a_break_on_an_unknown_state_is_an_error)
{
    struct process run = process_run(FOLLOWER("--break=fellow"), NULL);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "cannot break on \"fellow\": there is no such state");
}
