// `botwright play`, with the game's own client on a screen that nobody sees.
#include "tests/games/openarena/game.h"
#include "tests/lab/inspector/browser.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define CLIENT_LOG scratch_path(".openarena/baseoa/qconsole.log")
#define GAME_LOG scratch_path("games.log")

/// The client is small, slow and mute, keeps a log, and runs these console commands.
static void set_up_client(const char *commands)
{
    struct process screen =
        process_start(ARGS("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-terminate"), NULL);
    process_await(&screen, "\n");
    char text[512];
    snprintf(text, sizeof text, ":%ld", strtol(screen.out, NULL, 10));
    setenv("DISPLAY", text, 1);
    snprintf(
        text, sizeof text,
        "#!/bin/sh\nexec /usr/games/openarena +set r_fullscreen 0 +set r_mode 0 +set s_initsound 0 "
        "+set com_maxfps 20 +set logfile 2 +set name Ada %s \"$@\"\n",
        commands);
    setenv("BOTWRIGHT_OPENARENA_CLIENT", scratch_write("client", text), 1);
    chmod(scratch_path("client"), 0700);
    setenv("HOME", scratch_path("."), 1);
}

static void await_in_file(const char *path, const char *text)
{
    while (access(path, F_OK) != 0 || !strstr(scratch_read(path, NULL), text)) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
}

FSM_TEST_WITHIN(the_client_plays_a_demo_to_its_end_and_shows_the_states, 60)
{
    const char *demo = scratch_path("game.dm_71");
    run_to_status(0, ARGS(BOTWRIGHT, "run", "hunter", "--server=openarena:", "--opponents=Sarge:4",
                          "--seconds=40", "--demo", demo));
    set_up_client("+set timescale 40");
    run_to_status(0, ARGS(BOTWRIGHT, "play", demo));
    const char *log = scratch_read(CLIENT_LOG, NULL);
    ASSERT_CONTAINS(log, "^3starts in roam, collect\n");
    ASSERT_CONTAINS(log, "^3roam -> attack: ");
    ASSERT_CONTAINS(log, "by hunter");
    ck_assert(!strstr(log, "ERROR") && !strstr(log, "truncated"));
}

FSM_TEST_WITHIN(the_client_joins_and_the_game_ends_when_it_quits, 60)
{
    set_up_client("+set activeAction 'record own; say hello; wait 40; quit'");
    struct process play =
        run_to_status(0, ARGS(BOTWRIGHT, "play", "hunter", "--server-log", GAME_LOG));
    ASSERT_CONTAINS(play.err, "Ada says: hello");
    ASSERT_CONTAINS(play.out, "Scores: hunter");
    ASSERT_CONTAINS(scratch_read(GAME_LOG, NULL), "n\\Ada\\t\\0");
    const char *own = scratch_path(".openarena/baseoa/demos/own.dm_71");
    ASSERT_CONTAINS(
        run_to_status(0, ARGS(BOTWRIGHT, "import", own, "-o", scratch_path("own.rec"))).err,
        "has Ada on aggressor");
}

FSM_TEST_WITHIN(the_client_is_told_to_quit_while_an_action_of_its_own_waits, 60)
{
    set_up_client("+set activeAction 'say hello; wait 80; echo waited'");
    struct process play = process_start(ARGS(BOTWRIGHT, "play", "hunter"), NULL);
    process_await(&play, "Ada says: hello");
    process_finish(&play, SIGINT);
    ASSERT_CONTAINS(scratch_read(CLIENT_LOG, NULL), "Client quit");
}

FSM_TEST_WITHIN(it_follows_a_bot_that_is_inspected_and_edited, 60)
{
    const char *text = scratch_read("examples/01-guard/guard.fsm", NULL);
    const char *machine = scratch_write("guard.fsm", text);
    set_up_client("");
    struct site site = site_start(ARGS(BOTWRIGHT, "play", "guard", "--follow", "--inspect",
                                       "--machine", machine, "--server-log", GAME_LOG));
    await_in_file(GAME_LOG, "ClientBegin: 1");
    ASSERT_CONTAINS(scratch_read(GAME_LOG, NULL), "n\\Ada\\t\\3");
    char edited[8192];
    snprintf(edited, sizeof edited, "%s\n-- edited\n", text);
    scratch_write("guard.fsm", edited);
    process_await(&site.process, "reloaded");
    site_await(&site, "/feed?from=0", "\"type\":\"tick\"", 1);
    site_stop(&site);
    ASSERT_CONTAINS(scratch_read(CLIENT_LOG, NULL), "Client quit");
}

FSM_TEST_WITHIN(without_a_client_it_names_the_package_and_an_address_that_works, 30)
{
    setenv("BOTWRIGHT_OPENARENA_CLIENT", "no-such-client", 1);
    struct process play = process_start(ARGS(BOTWRIGHT, "play", "hunter"), NULL);
    const char *address = process_await(&play, "127.0.0.1:");
    ASSERT_CONTAINS(play.err, "install the package openarena");
    char url[64];
    snprintf(url, sizeof url, "openarena://%.*s", (int)strcspn(address, "\n"), address);
    struct process guest =
        run_to_status(0, ARGS(BOTWRIGHT, "run", "guard", "--server", url, "--seconds=1"));
    ASSERT_CONTAINS(guest.out, "guard played 1.");
    process_finish(&play, SIGINT);
    ck_assert_int_eq(play.status, 0);
}
