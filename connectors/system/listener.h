// The server's socket, opened here and not by libmicrohttpd so that a failure can be explained.
#ifndef CONNECTORS_SYSTEM_LISTENER_H
#define CONNECTORS_SYSTEM_LISTENER_H

#include <botwright/bot/base.h>

struct listener {
    int socket;
    uint16_t port;
    bool is_loopback;
};

/// `address` is a name or a number. Port zero takes a free one.
bot_status listener_open(const char *address, uint16_t port, struct listener *listener,
                         bot_error *error);

/// Why a request with these Origin and Host headers, each of which may be NULL, must be refused; or
/// NULL.
const char *listener_objection(const struct listener *listener, const char *origin,
                               const char *host);

/// Whether `host` is "localhost" or a loopback address in numbers. Looks nothing up.
bool host_is_loopback(const char *host);

#endif
