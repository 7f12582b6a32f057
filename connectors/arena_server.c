// bot_server: an arena that is served over HTTP, GameBots2004 or both.
#include "connectors/arena_server.h"

#include "bot/errors.h"
#include "connectors/gamebots/wire.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct protocol {
    const char *scheme;
    bool asks_password;
    service_start *start;
    service_stop *stop;
} protocols[SERVER_PROTOCOLS] = {
    [BOT_PROTOCOL_HTTP] = {"http", false, http_service_start, http_service_stop},
    [BOT_PROTOCOL_GAMEBOTS] = {"gamebots", true, gamebots_service_start, gamebots_service_stop},
};

static bot_status set_up(bot_server *server, const char *map, const bot_server_options *options,
                         bot_error *error)
{
    const char *address = options->address ? options->address : "127.0.0.1";
    const char *password = options->password ? options->password : "";
    if (strlen(address) >= sizeof server->address) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "an address may have at most %zu bytes",
                        sizeof server->address - 1);
    }
    snprintf(server->address, sizeof server->address, "%s", address);
    snprintf(server->password, sizeof server->password, "%s", password);
    bot_status status = gb_check_password(password, error);
    if (status == BOT_OK) {
        status = host_create(map, &options->game, &server->host, error);
    }
    return status == BOT_OK ? session_create(server->host, options, &server->session, error)
                            : status;
}

bot_status bot_server_create(const char *map, const bot_server_options *options,
                             bot_server **server, bot_error *error)
{
    *server = calloc(1, sizeof **server);
    if (!*server) {
        return out_of_memory(error);
    }
    bot_status status = set_up(*server, map, options ? options : &(bot_server_options){0}, error);
    if (status != BOT_OK) {
        bot_server_destroy(*server);
        *server = NULL;
    }
    return status;
}

void bot_server_destroy(bot_server *server)
{
    if (!server) {
        return;
    }
    // HTTP goes last, since it stops the session to end its waits.
    for (size_t i = SERVER_PROTOCOLS; i-- > 0;) {
        if (server->endpoints[i].service) {
            protocols[i].stop(server->endpoints[i].service);
        }
    }
    session_destroy(server->session);
    host_destroy(server->host);
    free(server);
}

static bot_status check_endpoint(const bot_server *server, bot_protocol protocol, bot_error *error)
{
    if ((unsigned)protocol >= SERVER_PROTOCOLS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "there is no protocol %d", (int)protocol);
    }
    if (server->endpoints[protocol].service) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the arena is served at %s already",
                        server->endpoints[protocol].url);
    }
    if (*server->password && !protocols[protocol].asks_password) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s:// asks for no password, and would let anyone in",
                        protocols[protocol].scheme);
    }
    return BOT_OK;
}

bot_status bot_server_listen(bot_server *server, bot_protocol protocol, uint16_t port,
                             bot_error *error)
{
    struct listener listener;
    bot_status status = check_endpoint(server, protocol, error);
    if (status == BOT_OK) {
        status = from_os(listener_open(server->address, port, &listener), error);
    }
    if (status != BOT_OK) {
        return status;
    }
    struct endpoint *endpoint = &server->endpoints[protocol];
    endpoint->port = listener.port;
    snprintf(endpoint->url, sizeof endpoint->url,
             strchr(server->address, ':') ? "%s://[%s]:%u" : "%s://%s:%u",
             protocols[protocol].scheme, server->address, endpoint->port);
    return protocols[protocol].start(server, listener, &endpoint->service, error);
}

const char *bot_server_url(const bot_server *server, bot_protocol protocol)
{
    bool listens = (unsigned)protocol < SERVER_PROTOCOLS && server->endpoints[protocol].service;
    return listens ? server->endpoints[protocol].url : NULL;
}

bool bot_server_is_over(const bot_server *server)
{
    return session_status(server->session).over;
}
