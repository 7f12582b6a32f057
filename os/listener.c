#include "os/listener.h"

#include "base/c_locale.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool host_is_loopback(const char *host)
{
    unsigned char four[4];
    struct in6_addr six;
    if (inet_pton(AF_INET, host, four) == 1) {
        return four[0] == 127;
    }
    if (inet_pton(AF_INET6, host, &six) == 1) {
        return IN6_IS_ADDR_LOOPBACK(&six) || (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == 127);
    }
    return c_strcasecmp(host, "localhost") == 0;
}

static bool learn_address(struct listener *listener)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[128];
    char port[8];
    if (getsockname(listener->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        return false;
    }
    listener->port = (uint16_t)strtoul(port, NULL, 10);
    listener->is_loopback = host_is_loopback(host);
    return true;
}

/// Returns 0 or an errno.
static int listen_at(const struct addrinfo *place, struct listener *listener)
{
    const int on = 1;
    int fd = listener->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return errno;
    }
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        learn_address(listener)) {
        return 0;
    }
    int fault = errno;
    close(fd);
    return fault;
}

struct os_failure listener_open(const char *address, uint16_t port, struct listener *listener)
{
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    int fault = getaddrinfo(address, service, &hints, &places);
    if (fault) {
        struct os_failure failure =
            os_fail("cannot listen on \"%s\": %s", address, gai_strerror(fault));
        failure.is_bad_argument = true;
        return failure;
    }
    fault = listen_at(places, listener);
    freeaddrinfo(places);
    if (fault) {
        return os_fail("cannot listen on %s port %u: %s", address, port,
                       fault == EADDRINUSE ? "the port is in use; stop what has it, or take another"
                                           : strerror(fault));
    }
    return OS_OK;
}
