// Every connector keeps the contract. Those of the real games are held to it in tests/games.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/bot/contract.h>
#include <botwright/server.h>

#include <stdlib.h>

static const bot_game_options peace = {.mode = BOT_MODE_CAPTURE_THE_FLAG, .opponents = "idle"};

static bot_status join_arena(void *user, bot_connector *connector, bot_error *error)
{
    (void)user;
    return bot_connect("arena:forts", &(bot_join_options){.game = peace}, connector, error);
}

static const bot_contract arena = {join_arena};
BOT_CONTRACT_TESTS(arena, &arena)

struct route {
    bot_protocol protocol;
    fsm_time reconnect;
};

static bot_server *server;

static void stop_server(void)
{
    bot_server_destroy(server);
}

static bot_status join_served(void *user, bot_connector *connector, bot_error *error)
{
    const struct route *route = user;
    if (!server) {
        bot_server_options options = {peace, .patience = FSM_SECONDS(100)};
        ck_assert(!bot_server_create("forts", &options, &server, NULL));
        ck_assert(!bot_server_listen(server, route->protocol, 0, NULL));
        atexit(stop_server);
    }
    bot_join_options options = {.timeout = FSM_SECONDS(100), .reconnect = route->reconnect};
    return bot_connect(bot_server_url(server, route->protocol), &options, connector, error);
}

static const bot_contract http = {join_served, &(struct route){BOT_PROTOCOL_HTTP}};
BOT_CONTRACT_TESTS(http, &http)

static const bot_contract gamebots = {join_served, &(struct route){BOT_PROTOCOL_GAMEBOTS}};
BOT_CONTRACT_TESTS(gamebots, &gamebots)

static const bot_contract reconnector = {join_served,
                                         &(struct route){BOT_PROTOCOL_HTTP, FSM_SECONDS(1)}};
BOT_CONTRACT_TESTS(reconnector, &reconnector)

static bot_status join_replay(void *user, bot_connector *connector, bot_error *error)
{
    (void)user;
    const char *path = scratch_path("game.rec");
    struct process game = process_run(
        ARGS(BOTWRIGHT, "run", "hunter", "--seconds", "3", "--quiet", "--record", path), NULL);
    ck_assert_int_eq(game.status, 0);
    return bot_connect(replay_url(path), NULL, connector, error);
}

static const bot_contract replay = {join_replay};
BOT_CONTRACT_SENSING_TESTS(replay, &replay)
