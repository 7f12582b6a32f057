// botwright serve: an arena for bots in other processes.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 8080
#define LINGER FSM_SECONDS(2) // after the game, for the bots to fetch its result

static const struct option_def options[] = {
    {"http", "PORT", "serve HTTP and JSON on this port; 0 takes a free one (8080, if no other)"},
    {"gamebots", "PORT", "serve GameBots2004 on this port, usually 3000; 0 takes a free one"},
    PASSWORD_OPTION,
    {"listen", "ADDRESS", "the address to listen on (127.0.0.1)"},
    {"speed", "X", "keep time: X game seconds a second (1 with --gamebots, else lockstep)"},
    {"lockstep", NULL, "go as fast as the bots answer, with --gamebots too"},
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

/// One arena may be served in both protocols.
struct servers {
    bool wants_http, wants_gamebots;
    bot_http_server_options http_options;
    bot_gamebots_server_options gamebots_options;
    bot_http_server *http;
    bot_gamebots_server *gamebots;
};

static struct servers read_servers(const struct arguments *arguments, double speed)
{
    bool wants_gamebots = option_text(arguments, "gamebots");
    bool keeps_time = wants_gamebots && !option_text(arguments, "lockstep");
    bot_http_server_options http = {
        .address = option_text(arguments, "listen"),
        .port = (uint16_t)option_integer(arguments, "http", 0, UINT16_MAX, DEFAULT_PORT),
        .speed = speed > 0 ? speed : keeps_time,
        .wait_for = (int)option_integer(arguments, "wait-for", 1, 1000, 1),
        .patience = FSM_SECONDS(option_number(arguments, "patience", 0.001, 86400, 0)),
        .notice = show_notice,
    };
    bot_gamebots_server_options gamebots = {
        .address = http.address,
        .port = (uint16_t)option_integer(arguments, "gamebots", 0, UINT16_MAX, 0),
        .speed = http.speed,
        .wait_for = http.wait_for,
        .patience = http.patience,
        .notice = show_notice,
        .lockstep = http.speed == 0,
        .password = option_password(arguments),
    };
    return (struct servers){option_text(arguments, "http") || !wants_gamebots, wants_gamebots, http,
                            gamebots};
}

/// What is wrong with these options together, or NULL.
static const char *objection(const struct arguments *arguments, const struct servers *servers)
{
    if (option_text(arguments, "lockstep") && option_text(arguments, "speed")) {
        return "--lockstep and --speed cannot go together";
    }
    const char *password = servers->gamebots_options.password;
    bool is_meant = option_text(arguments, "password") || servers->wants_gamebots;
    if (password && *password && is_meant && servers->wants_http) {
        return "HTTP has no password, and would let anyone in; serve --gamebots alone";
    }
    return NULL;
}

static void print_url(const char *scheme, const char *address, uint16_t port)
{
    address = address ? address : "127.0.0.1";
    printf(strchr(address, ':') ? "%s://[%s]:%u\n" : "%s://%s:%u\n", scheme, address, port);
}

static bot_status start(struct servers *servers, bot_arena *arena, bot_error *error)
{
    bot_status status = BOT_OK;
    if (servers->wants_http) {
        status = bot_http_server_create(arena, &servers->http_options, &servers->http, error);
    }
    if (status == BOT_OK && servers->wants_gamebots) {
        status = bot_gamebots_server_create(arena, &servers->gamebots_options, &servers->gamebots,
                                            error);
    }
    return status;
}

static bool is_over(const struct servers *servers)
{
    return servers->http ? bot_http_server_is_over(servers->http)
                         : bot_gamebots_server_is_over(servers->gamebots);
}

static int serve(struct servers *servers, bot_arena *arena)
{
    const char *address = servers->http_options.address;
    bot_error error;
    catch_interrupts();
    if (start(servers, arena, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    if (servers->http) {
        print_url("http", address, bot_http_server_port(servers->http));
    }
    if (servers->gamebots) {
        print_url("gamebots", address, bot_gamebots_server_port(servers->gamebots));
    }
    fflush(stdout);
    fprintf(stderr, "Serving the arena %s; Ctrl-C stops it.\n",
            servers->http_options.speed > 0 ? "in real time" : "in lockstep");
    while (!is_interrupted() && !is_over(servers)) {
        sleep_until(wait_clock() + FSM_MS(50));
    }
    if (!is_interrupted()) {
        fputs("The game is over.\n", stderr);
        sleep_until(wait_clock() + LINGER);
    }
    return EXIT_SUCCESS;
}

static int serve_main(const struct arguments *arguments)
{
    bot_game_options game = game_options(arguments);
    struct servers servers = read_servers(arguments, game.speed);
    if (objection(arguments, &servers)) {
        fail("%s", objection(arguments, &servers));
        return EXIT_USAGE;
    }
    bot_arena *arena;
    bot_error error;
    const char *map = arguments->operand_count ? arguments->operands[0] : NULL;
    if (bot_arena_create(map, &game, &arena, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = serve(&servers, arena);
    bot_gamebots_server_destroy(servers.gamebots);
    bot_http_server_destroy(servers.http);
    bot_arena_destroy(arena);
    return status;
}

const struct command serve_command = {
    .name = "serve",
    .operands = "[MAP]",
    .most_operands = 1,
    .summary = "Serve the arena to bots in other processes, and print its URLs.",
    .example = "yard --http 8080 --wait-for 2 --opponents none",
    .options = options,
    .run = serve_main,
};
