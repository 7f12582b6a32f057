// botwright serve: an arena for bots in other processes.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 8080
#define LINGER FSM_SECONDS(2) // after the game, for the bots to fetch its result

static const struct option_def options[] = {
    {"http", "PORT", "serve HTTP and JSON on this port; 0 takes a free one (8080)"},
    {"listen", "ADDRESS", "the address to listen on (127.0.0.1)"},
    {"speed", "X", "keep time: X game seconds a second (lockstep, as fast as the bots answer)"},
    {"wait-for", "N", "start once this many bots have joined (1)"},
    {"patience", "S", "in lockstep, go on without a bot that is this late (1)"},
    {"seconds", "S", "end the game after this much game time"},
    GAME_OPTIONS,
    {0},
};

static void show_notice(const char *line, void *user)
{
    (void)user;
    fprintf(stderr, "%s\n", line);
}

static int serve(bot_arena *arena, const bot_http_server_options *http)
{
    bot_http_server *server;
    bot_error error;
    catch_interrupts();
    if (bot_http_server_create(arena, http, &server, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    const char *address = http->address ? http->address : "127.0.0.1";
    printf(strchr(address, ':') ? "http://[%s]:%u\n" : "http://%s:%u\n", address,
           bot_http_server_port(server));
    fflush(stdout);
    fprintf(stderr, "Serving the arena %s; Ctrl-C stops it.\n",
            http->speed > 0 ? "in real time" : "in lockstep");
    while (!is_interrupted() && !bot_http_server_is_over(server)) {
        sleep_until(wait_clock() + FSM_MS(50));
    }
    if (!is_interrupted()) {
        fputs("The game is over.\n", stderr);
        sleep_until(wait_clock() + LINGER);
    }
    bot_http_server_destroy(server);
    return EXIT_SUCCESS;
}

static int serve_main(const struct arguments *arguments)
{
    bot_game_options game = game_options(arguments);
    bot_http_server_options http = {
        .address = option_text(arguments, "listen"),
        .port = (uint16_t)option_integer(arguments, "http", 0, UINT16_MAX, DEFAULT_PORT),
        .speed = game.speed,
        .wait_for = (int)option_integer(arguments, "wait-for", 1, 1000, 1),
        .patience = FSM_SECONDS(option_number(arguments, "patience", 0.001, 86400, 0)),
        .notice = show_notice,
    };
    bot_arena *arena;
    bot_error error;
    const char *map = arguments->operand_count ? arguments->operands[0] : NULL;
    if (bot_arena_create(map, &game, &arena, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = serve(arena, &http);
    bot_arena_destroy(arena);
    return status;
}

const struct command serve_command = {
    .name = "serve",
    .operands = "[MAP]",
    .most_operands = 1,
    .summary = "Serve the arena to bots in other processes, and print its URL.",
    .example = "yard --http 8080 --wait-for 2 --opponents none",
    .options = options,
    .run = serve_main,
};
