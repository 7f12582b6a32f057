// A private game is a function of its inputs, and leaves nothing behind, as a user meets it.
#include "tests/games/openarena/game.h"
#include "tests/lab/inspector/browser.h"
#include "tests/support/outage.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void nap(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

static struct process succeed(const char *const *args)
{
    return run_to_status(0, args);
}

#define HUNT(...)                                                                                  \
    ARGS(BOTWRIGHT, "run", "hunter", "--server=openarena:", "--opponents=Sarge:5", "--seconds=60", \
         "--server-log", scratch_path("games.log"), __VA_ARGS__)

static const char *log_of(const char *const *args)
{
    succeed(args);
    ASSERT_CONTAINS(game_log(), "Kill: ");
    return game_log();
}

FSM_TEST_WITHIN(the_seed_decides_the_game_and_neither_speed_nor_recording_does, 60)
{
    const char *log = log_of(HUNT("--seed=1"));
    ck_assert(!strcmp(log, log_of(HUNT("--seed=1", "--speed=60"))));
    ck_assert(!strcmp(log, log_of(HUNT("--seed=1", "--record", scratch_path("game.rec")))));
    ck_assert(strcmp(log, log_of(HUNT("--seed=0"))) != 0);
}

FSM_TEST_WITHIN(a_bot_that_stands_still_for_longer_than_its_timeout_loses_nothing, 60)
{
    const char *log = log_of(HUNT("--seed=1"));
    struct process run = process_start(HUNT("--seed=1", "--speed=30", "--timeout=2"), NULL);
    process_await(&run, "picked up");
    kill(run.pid, SIGSTOP);
    nap(2500);
    kill(run.pid, SIGCONT);
    process_finish(&run, 0);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    ck_assert(!strcmp(log, game_log()));
}

FSM_TEST_WITHIN(a_break_and_steps_in_the_inspector_change_nothing, 60)
{
    const char *log = log_of(HUNT("--seed=1"));
    struct site site = site_start(HUNT("--seed=1", "--break=attack", "--speed=1000"));
    site_await(&site, "/status", "\"paused\":true", 1);
    site_order(&site, "{\"do\":\"step\"}");
    site_order(&site, "{\"do\":\"break\",\"state\":\"attack\",\"on\":false}");
    ck_assert_uint_lt(strlen(game_log()), strlen(log));
    site_order(&site, "{\"do\":\"resume\"}");
    process_finish(&site.process, 0);
    ck_assert(!strcmp(log, game_log()));
}

/// Plays an experiment with one job; with eight; and killed, then resumed. Then plays a game again.
static void expect_same_rows(const char *experiment)
{
    const char *file = scratch_write("test.experiment", experiment);
    const char *one = scratch_path("one.db"), *eight = scratch_path("eight.db");
    const char *resumed = scratch_path("resumed.db");
    succeed(ARGS(BOTWRIGHT, "match", file, "-j1", "--db", one));
    succeed(ARGS(BOTWRIGHT, "match", file, "-j8", "--db", eight));
    assert_same_rows(one, eight);

    struct process run = process_start(ARGS(BOTWRIGHT, "match", file, "-j2", "--db", resumed,
                                            "--speed=20", "--server-logs", scratch_path(".")),
                                       NULL);
    while (access(scratch_path("game-4.log"), F_OK) != 0) {
        nap(10);
    }
    process_finish(&run, SIGKILL);
    succeed(ARGS(BOTWRIGHT, "match", "--db", resumed));
    assert_same_rows(one, resumed);

    const char *recording = scratch_path("game.rec");
    succeed(ARGS(BOTWRIGHT, "rematch", one, "--game=3", "--record", recording));
    ASSERT_CONTAINS(succeed(ARGS(BOTWRIGHT, "why", recording, "--at=10")).out, "At 10 s");
}

#define SIX_GAMES "games 6\nseconds 30\n"

FSM_TEST_WITHIN(a_duel_against_sarge_gives_the_same_rows_however_it_is_run, 120)
{
    expect_same_rows(SIX_GAMES "server openarena:aggressor\nbot hunter\nopponent Sarge:5\n");
}

FSM_TEST_WITHIN(a_duel_of_two_bots_gives_the_same_rows_however_it_is_run, 120)
{
    expect_same_rows(SIX_GAMES "server openarena:dm4ish\nbot hunter\nbot guard\n");
}

FSM_TEST_WITHIN(three_against_three_with_flags_give_the_same_rows_however_they_are_run, 120)
{
    expect_same_rows(SIX_GAMES
                     "server openarena:oa_reptctf11\nmode ctf\nbot ctf\nopponent Liz:4\n");
}

/// Starts the real server by way of a script that notes its process, and does `first` before.
static void wrap_server(const char *first, const char *more_arguments)
{
    const char *path = scratch_write(
        "server", text_format("#!/bin/sh\necho $$ >\"$0.pid\"\nPATH=$PATH:/usr/games\n%s\n"
                              "exec openarena-server \"$@\" %s\n",
                              first, more_arguments));
    ck_assert_int_eq(chmod(path, 0700), 0);
    setenv(OA_SERVER_VARIABLE, path, 1);
}

/// Zero if no server has started.
static pid_t server_pid(void)
{
    const char *path = scratch_path("server.pid");
    return access(path, F_OK) == 0 ? (pid_t)strtol(scratch_read(path, NULL), NULL, 10) : 0;
}

static void expect_failure(const char *const *args, const char *words)
{
    ASSERT_CONTAINS(run_to_status(1, args).err, words);
}

FSM_TEST_WITHIN(a_server_without_the_library_is_refused_and_never_played_in_real_time, 60)
{
    wrap_server("unset LD_PRELOAD", "");
    expect_failure(HUNT("-q"), "did not take hold");
    ck_assert_str_eq(game_log(), "");
}

FSM_TEST_WITHIN(an_opponent_who_does_not_arrive_ends_the_run, 60)
{
    wrap_server("", "+set bot_enable 0");
    expect_failure(HUNT("-q"), "Sarge did not arrive");
}

FSM_TEST_WITHIN(an_opponent_who_is_dropped_ends_the_game, 60)
{
    struct game *game = game_start("aggressor", BOT_MODE_DEATHMATCH, "");
    struct player *bot = game_join(game, NULL, BOT_TEAM_NONE);
    game_command(game, "addbot Liz 3");
    game_tick(game);
    game->shared.opponents[1] = "Liz";
    game_play(game, 1);
    ck_assert_int_eq(bot->status, BOT_OK);
    game_command(game, "clientkick 1");
    game_tick(game);
    ASSERT_CONTAINS(bot->error.message, "Liz was dropped");
}

FSM_TEST_WITHIN(a_private_server_that_is_killed_ends_the_run, 60)
{
    wrap_server("", "");
    struct victim victim = victim_start("follower", "openarena:", ARGS("--speed=10"));
    victim_await_start(&victim);
    ck_assert(server_pid() > 1 && kill(server_pid(), SIGKILL) == 0);
    victim_expect_failure(&victim, "has stopped");
}

FSM_TEST_WITHIN(a_server_that_hangs_as_it_starts_is_given_up, 40)
{
    wrap_server("echo Loading; exec sleep 600", "");
    expect_failure(HUNT("-q"), "did not start within 20 s: Loading");
}

static void expect_nothing_left_after_any_kill(const char *const *args)
{
    const char *homes = scratch_path("homes");
    wrap_server("", "");
    setenv("TMPDIR", homes, 1);
    int servers = 0;
    for (long delay_ms = 0; delay_ms < 600 || !servers; delay_ms += 1 + delay_ms / 6) {
        ck_assert_int_eq(mkdir(homes, 0700), 0);
        remove(scratch_path("server.pid"));
        struct process run = process_start(args, NULL);
        nap(delay_ms);
        process_finish(&run, SIGKILL);
        while (rmdir(homes) != 0) { // The test's time limit bounds the wait.
            nap(5);
        }
        servers += server_pid() != 0;
        while (server_pid() && kill(server_pid(), 0) == 0) {
            nap(5);
        }
    }
}

FSM_TEST_WITHIN(a_run_that_is_killed_at_any_moment_leaves_no_server_and_no_folder, 60)
{
    expect_nothing_left_after_any_kill(
        ARGS(BOTWRIGHT, "run", "examples/00-follower", "--server=openarena:"));
}

FSM_TEST_WITHIN(a_match_that_is_killed_at_any_moment_leaves_no_server_and_no_folder, 60)
{
    expect_nothing_left_after_any_kill(ARGS(BOTWRIGHT, "match", "guard", "--server=openarena:",
                                            "-j2", "--db", scratch_path("match.db")));
}
