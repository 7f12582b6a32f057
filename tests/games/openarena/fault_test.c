// The real server over a poor network, and killed, restarted or paused.
#include "tests/games/openarena/game.h"
#include "tests/games/openarena/relay.h"
#include "tests/support/outage.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

FSM_TEST_WITHIN(a_bot_joins_whichever_datagram_of_the_handshake_goes_astray, 60)
{
    static const char *const openings[][2] = {
        {"x.x", ""}, {"222", "222"}, {".>.>", ""}, {"", ".xx"}, {"..x", "..x"}, {"", "..>.>"},
    };
    // A client that has missed its admission cannot wait to be admitted anew.
    struct game *game = game_start("aggressor", BOT_MODE_DEATHMATCH, "set sv_reconnectlimit 9999");
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        struct relay *relay =
            relay_start(oa_server_port(game->server),
                        (struct weather){.opening = {openings[i][0], openings[i][1]}});
        snprintf(game->url, sizeof game->url, "%s", relay_url(relay));
        game->player_count = 0;
        struct player *bot = game_join(game, NULL, BOT_TEAM_NONE);
        ck_assert(bot->seen.self.alive);
        bot->connector.close(bot->connector.user);
        relay_stop(relay);
    }
}

FSM_TEST_WITHIN(the_follower_collects_while_a_tenth_each_is_dropped_doubled_and_reordered, 90)
{
    bot_join_options options = {.game = {.speed = 10, .log_path = scratch_path("games.log")}};
    struct oa_server *server;
    bot_error error;
    ck_assert_msg(!oa_server_start("aggressor", &options, &server, &error), "%s", error.message);
    struct relay *relay = relay_start(oa_server_port(server), (struct weather){10, 10, 10, 1});
    struct process run = process_run(ARGS(BOTWRIGHT, "run", "follower", "--server",
                                          relay_url(relay), "--seconds=60", "--timeout=15"),
                                     NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    ck_assert_uint_gt(relay_stop(relay), 100);
    oa_server_stop(server);
    int items = count_in(game_log(), "Item: 0 ");
    ck_assert_int_ge(items, 10);
    ck_assert_int_le(count_in(run.err, "picked up"), items); // None counts twice.
}

/// Has the next server that is started note its process, and listen on `port` unless that is 0.
static void wrap_server(unsigned port)
{
    char script[256], option[32] = "";
    if (port) {
        snprintf(option, sizeof option, "+set net_port %u", port);
    }
    snprintf(script, sizeof script,
             "#!/bin/sh\necho $$ >\"$0.pid\"\nPATH=$PATH:/usr/games\n"
             "exec openarena-server \"$@\" %s\n",
             option);
    const char *path = scratch_write("server", script);
    ck_assert_int_eq(chmod(path, 0700), 0);
    setenv(OA_SERVER_VARIABLE, path, 1);
}

static void signal_server(int signal)
{
    long pid = strtol(scratch_read(scratch_path("server.pid"), NULL), NULL, 10);
    ck_assert(pid > 1 && kill((pid_t)pid, signal) == 0);
}

static struct game *serve(unsigned port, const char *settings)
{
    wrap_server(port);
    remove(scratch_path("games.log"));
    return game_start("aggressor", BOT_MODE_DEATHMATCH, settings);
}

FSM_TEST_WITHIN(a_killed_server_ends_a_run_unless_it_is_restarted_and_joined_again, 60)
{
    struct game *game = serve(0, "");
    struct victim plain = victim_start("follower", game->url, ARGS("--timeout=1000"));
    struct victim hopeful =
        victim_start("follower", game->url, ARGS("--timeout=1000", "--reconnect=1000"));
    victim_await_start(&plain);
    victim_await_start(&hopeful);
    signal_server(SIGKILL);
    victim_expect_failure(&plain, "has stopped");
    process_await(&hopeful.process, "has stopped; trying to join again");
    uint16_t port = oa_server_port(game->server);
    oa_server_stop(game->server);
    serve(port, "");
    victim_expect_return(&hopeful);
    victim_expect_two_rounds(&hopeful);
}

FSM_TEST_WITHIN(a_pause_harms_only_those_whose_timeout_it_outlasts, 60)
{
    // With no slot to spare, joining again needs an old one to have been given up.
    struct game *game = serve(0, "set sv_maxclients 3");
    struct victim patient = victim_start("follower", game->url, ARGS("--timeout=1000"));
    struct victim plain = victim_start("follower", game->url, ARGS("--timeout=2"));
    struct victim hopeful =
        victim_start("follower", game->url, ARGS("--timeout=2", "--reconnect=1000"));
    victim_await_start(&patient);
    victim_await_start(&plain);
    victim_await_start(&hopeful);
    signal_server(SIGSTOP);
    victim_expect_failure(&plain, "has sent nothing of the game for 2 s");
    process_await(&hopeful.process, "for 2 s; trying to join again");
    signal_server(SIGCONT);
    victim_expect_no_harm(&patient);
    victim_expect_return(&hopeful);
}

FSM_TEST_WITHIN(a_private_server_that_is_killed_ends_the_run, 60)
{
    wrap_server(0);
    struct victim victim = victim_start("follower", "openarena:", ARGS("--speed=10"));
    victim_await_start(&victim);
    signal_server(SIGKILL);
    victim_expect_failure(&victim, "has stopped");
}

// It needs no real game, but takes too long for `make test`.
FSM_TEST_WITHIN(a_server_that_hangs_as_it_starts_is_given_up, 40)
{
    const char *program = scratch_write("server", "#!/bin/sh\necho Loading; exec sleep 600\n");
    ck_assert_int_eq(chmod(program, 0755), 0);
    setenv(OA_SERVER_VARIABLE, program, 1);
    bot_error error;
    ck_assert_int_eq(bot_connect("openarena:", NULL, &(bot_connector){0}, &error),
                     BOT_ERROR_TIMEOUT);
    ASSERT_CONTAINS(error.message, "did not start within 20 s: Loading");
}
