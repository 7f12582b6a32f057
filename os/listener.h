// The server's socket, opened here and not by libmicrohttpd so that a failure can be explained.
#ifndef OS_LISTENER_H
#define OS_LISTENER_H

#include "os/failure.h"

#include <stdint.h>

struct listener {
    int socket;
    uint16_t port;
    bool is_loopback;
};

/// `address` is a name or a number. Port zero takes a free one.
struct os_failure listener_open(const char *address, uint16_t port, struct listener *listener);

/// Whether `host` is "localhost" or a loopback address in numbers. Looks nothing up.
bool host_is_loopback(const char *host);

#endif
