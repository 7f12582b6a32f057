// A real server that keeps its own time: over a poor network, and killed, restarted or paused.
#include "tests/games/openarena/game.h"
#include "tests/games/openarena/relay.h"
#include "tests/support/openarena.h"
#include "tests/support/outage.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <sys/resource.h>

static struct public_server server;

static void serve(uint16_t port, const char *commands)
{
    bot_error error;
    struct public_server_plan plan = {commands, 10, port, scratch_path("games.log")};
    ck_assert_msg(!public_server_start(&server, plan, &error), "%s", error.message);
}

/// Returns once it has seen its first tick.
static struct player *join(struct game *game, const char *url)
{
    struct player *player = &game->players[game->player_count++];
    const bot_connector *connector = &player->connector;
    bot_join_options options = {.timeout = GAME_TIMEOUT};
    ck_assert_msg(!bot_connect(url, &options, &player->connector, &player->error) &&
                      !connector->sense(connector->user, &player->seen, &player->error),
                  "%s", player->error.message);
    return player;
}

FSM_TEST_WITHIN(a_bot_joins_whichever_datagram_of_the_handshake_goes_astray, 60)
{
    static const char *const openings[][2] = {
        {"x.x", ""}, {"222", "222"}, {".>.>", ""}, {"", ".xx"}, {"..x", "..x"}, {"", "..>.>"},
    };
    // A client that has missed its admission cannot wait to be admitted anew.
    serve(0, "set sv_reconnectlimit 9999; map aggressor");
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        struct relay *relay =
            relay_start(server.port, (struct weather){.opening = {openings[i][0], openings[i][1]}});
        static struct game game;
        game.player_count = 0;
        struct player *bot = join(&game, relay_url(relay));
        ck_assert(bot->seen.self.alive);
        bot->connector.close(bot->connector.user);
        relay_stop(relay);
    }
}

FSM_TEST_WITHIN(the_follower_collects_while_a_tenth_each_is_dropped_doubled_and_reordered, 90)
{
    serve(0, "map aggressor");
    struct relay *relay = relay_start(server.port, (struct weather){10, 10, 10, 1});
    struct process run = process_run(ARGS(BOTWRIGHT, "run", "follower", "--server",
                                          relay_url(relay), "--seconds=60", "--timeout=15"),
                                     NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    ck_assert_uint_gt(relay_stop(relay), 100);
    public_server_stop(&server);
    int items = count_in(game_log(), "Item: 0 ");
    ck_assert_int_ge(items, 10);
    ck_assert_int_le(count_in(run.err, "picked up"), items); // None counts twice.
}

static void signal_server(int signal)
{
    ck_assert(server.pid > 1 && kill(server.pid, signal) == 0);
}

FSM_TEST_WITHIN(a_killed_server_ends_a_run_unless_it_is_restarted_and_joined_again, 60)
{
    serve(0, "map aggressor");
    struct victim plain = victim_start("follower", server.url, ARGS("--timeout=1000"));
    struct victim hopeful =
        victim_start("follower", server.url, ARGS("--timeout=1000", "--reconnect=1000"));
    victim_await_start(&plain);
    victim_await_start(&hopeful);
    signal_server(SIGKILL);
    victim_expect_failure(&plain, "has stopped");
    process_await(&hopeful.process, "has stopped; trying to join again");
    public_server_stop(&server);
    serve(server.port, "map aggressor");
    victim_expect_return(&hopeful);
    victim_expect_two_rounds(&hopeful);
}

FSM_TEST_WITHIN(a_pause_harms_only_those_whose_timeout_it_outlasts, 60)
{
    // With no slot to spare, joining again needs an old one to have been given up.
    serve(0, "set sv_maxclients 3; map aggressor");
    struct victim patient = victim_start("follower", server.url, ARGS("--timeout=1000"));
    struct victim plain = victim_start("follower", server.url, ARGS("--timeout=2"));
    struct victim hopeful =
        victim_start("follower", server.url, ARGS("--timeout=2", "--reconnect=1000"));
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

FSM_TEST_WITHIN(a_kick_and_the_servers_end_are_told_apart, 60)
{
    static struct game game;
    serve(0, "map aggressor");
    struct player *kicked = join(&game, server.url), *last = join(&game, server.url);
    public_server_command(&server, "clientkick 0");
    GAME_PLAY_UNTIL(&game, kicked->status);
    ASSERT_CONTAINS(kicked->error.message, "dropped us: was kicked");
    public_server_command(&server, "quit");
    GAME_PLAY_UNTIL(&game, last->status);
    ck_assert_int_eq(last->status, BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(last->error.message, "Server quit");
}

FSM_TEST_WITHIN(a_bot_stays_under_50_mb_on_the_largest_maps, 90)
{
    serve(0, "map ctf_compromise");
    struct process run = process_start(
        ARGS(BOTWRIGHT, "run", "follower", "--server", server.url, "--seconds", "20"), NULL);
    process_await(&run, "picked up");
    public_server_command(&server, "map islanddm");
    process_finish(&run, 0);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage); // The server has not ended, and so does not count.
    ck_assert_int_lt(usage.ru_maxrss, 50L * 1024);
}
