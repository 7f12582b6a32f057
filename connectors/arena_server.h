// A served arena, and what each protocol offers to it.
#ifndef CONNECTORS_ARENA_SERVER_H
#define CONNECTORS_ARENA_SERVER_H

#include "connectors/arena/network_session.h"
#include "os/listener.h"

enum {
    SERVER_PROTOCOLS = BOT_PROTOCOL_GAMEBOTS + 1
};

struct bot_server {
    struct host *host;
    struct session *session;
    char address[BOT_TEXT_SIZE];
    char password[BOT_TEXT_SIZE];
    struct endpoint {
        void *service; ///< The protocol's own; NULL unless it listens.
        uint16_t port;
        char url[2 * BOT_TEXT_SIZE];
    } endpoints[SERVER_PROTOCOLS];
};

/// Starts to serve whoever comes to `listener`, whose socket it takes over, also on failure.
typedef bot_status service_start(const bot_server *server, struct listener listener, void **service,
                                 bot_error *error);
typedef void service_stop(void *service);

service_start http_service_start, gamebots_service_start;
service_stop http_service_stop, gamebots_service_stop;

#endif
