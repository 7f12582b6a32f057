// botwright serve: an arena for bots in other processes.
#include "bot/client/settings.h"
#include "cli/cli.h"

#include <botwright/server.h>

#include <stdlib.h>

#define DEFAULT_PORT 8080
#define LINGER FSM_SECONDS(2) // after the game, for the bots to fetch its result
#define MOST_SETTINGS 64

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
    {"set", "KEY=VALUE", "hold every bot to a limit, such as limit.view=90; may be repeated",
     .repeats = OPTION_LIST},
    GAME_OPTIONS,
    {0},
};

static void show_notice(const char *line, void *user)
{
    (void)user;
    fprintf(stderr, "%s\n", line);
}

/// A protocol, and the port that the command line asks for.
struct request {
    bot_protocol protocol;
    bool is_wanted;
    uint16_t port;
};

enum {
    HTTP,
    GAMEBOTS,
    REQUESTS
};

static void read_requests(const struct arguments *arguments, struct request requests[REQUESTS])
{
    bool wants_gamebots = option_text(arguments, "gamebots");
    requests[HTTP] =
        (struct request){BOT_PROTOCOL_HTTP, option_text(arguments, "http") || !wants_gamebots,
                         (uint16_t)option_integer(arguments, "http", 0, UINT16_MAX, DEFAULT_PORT)};
    requests[GAMEBOTS] =
        (struct request){BOT_PROTOCOL_GAMEBOTS, wants_gamebots,
                         (uint16_t)option_integer(arguments, "gamebots", 0, UINT16_MAX, 0)};
}

static void read_limits(const struct arguments *arguments, bot_server_options *server)
{
    bot_setting settings[MOST_SETTINGS];
    bot_client_options limits = {.settings = settings};
    option_settings(arguments, settings, &limits.setting_count, MOST_SETTINGS);
    for (size_t i = 0; i < limits.setting_count; i++) {
        if (!bot_setting_is_limit(settings[i].name)) {
            usage_error(arguments->command,
                        "a server has only limits, such as limit.view, and no \"%s\"",
                        settings[i].name);
        }
    }
    bot_error error;
    if (limits_settle(&limits, &error) != BOT_OK) {
        usage_error(arguments->command, "%s", error.message);
    }
    server->field_of_view = limits.field_of_view;
    server->turn_rate = limits.turn_rate;
    server->reaction = limits.reaction;
    server->aim_error = limits.aim_error;
    server->is_deaf = limits.is_deaf;
}

static bot_server_options read_options(const struct arguments *arguments,
                                       const struct request requests[REQUESTS])
{
    bool wants_gamebots = requests[GAMEBOTS].is_wanted;
    bool is_lockstep = option_text(arguments, "lockstep");
    bot_server_options server = {
        .game = game_options(arguments),
        .address = option_text(arguments, "listen"),
        .wait_for = (int)option_integer(arguments, "wait-for", 1, 1000, 1),
        .patience = FSM_SECONDS(option_number(arguments, "patience", 0.001, 86400, 0)),
        .password = wants_gamebots ? option_password(arguments) : NULL,
        .notice = show_notice,
    };
    read_limits(arguments, &server);
    if (is_lockstep && option_text(arguments, "speed")) {
        usage_error(arguments->command, "--lockstep and --speed cannot go together");
    }
    if (!wants_gamebots && option_text(arguments, "password")) {
        usage_error(arguments->command, "--password needs --gamebots, since HTTP has no password");
    }
    if (server.password && *server.password && requests[HTTP].is_wanted) {
        usage_error(arguments->command,
                    "HTTP has no password, and would let anyone in; serve --gamebots alone");
    }
    if (wants_gamebots && !is_lockstep && server.game.speed == 0) {
        server.game.speed = 1;
    }
    if (server.patience && server.game.speed > 0) {
        usage_error(arguments->command, "--patience is for lockstep, and this game keeps time");
    }
    return server;
}

static int serve(bot_server *server, const struct request requests[REQUESTS], bool keeps_time)
{
    bot_error error;
    catch_interrupts();
    for (const struct request *request = requests; request < requests + REQUESTS; request++) {
        if (request->is_wanted &&
            bot_server_listen(server, request->protocol, request->port, &error) != BOT_OK) {
            return fail("%s", error.message);
        }
    }
    for (const struct request *request = requests; request < requests + REQUESTS; request++) {
        if (request->is_wanted) {
            puts(bot_server_url(server, request->protocol));
        }
    }
    fflush(stdout);
    fprintf(stderr, "Serving the arena %s; Ctrl-C stops it.\n",
            keeps_time ? "in real time" : "in lockstep");
    while (!is_interrupted() && !bot_server_is_over(server)) {
        sleep_until(clock_now() + FSM_MS(50));
    }
    if (!is_interrupted()) {
        fputs("The game is over.\n", stderr);
        sleep_until(clock_now() + LINGER);
    }
    return EXIT_SUCCESS;
}

static int serve_main(const struct arguments *arguments)
{
    struct request requests[REQUESTS];
    read_requests(arguments, requests);
    bot_server_options settings = read_options(arguments, requests);
    const char *map = arguments->operand_count ? arguments->operands[0] : NULL;
    bot_server *server;
    bot_error error;
    if (bot_server_create(map, &settings, &server, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    int status = serve(server, requests, settings.game.speed > 0);
    bot_server_destroy(server);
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
