#include "connectors/gamebots/socket.h"

#include "bot/errors.h"
#include "connectors/pace.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_NAP FSM_MS(50)

enum {
    MAX_BACKLOG = 1024 * 1024,
};

static bool nap(int fd, short events, fsm_time wait)
{
    fsm_time limit = wait < 0 ? 0 : wait < LONGEST_NAP ? wait : LONGEST_NAP;
    struct pollfd watch = {.fd = fd, .events = events};
    return poll(&watch, 1, (int)((limit + FSM_MS(1) - 1) / FSM_MS(1))) > 0;
}

static bot_status check_cancelled(const struct gb_socket *socket, bot_error *error)
{
    return wait_is_cancelled(socket->options) ? bot_fail(error, BOT_ERROR_CANCELLED, "cancelled")
                                              : BOT_OK;
}

static bot_status check_patience(const struct gb_socket *socket, bot_error *error)
{
    if (clock_now() - socket->heard_at >= socket->options->timeout) {
        return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has been silent for %g s",
                        fsm_time_seconds(socket->options->timeout));
    }
    return BOT_OK;
}

static bot_status connect_to(struct gb_socket *link, const struct addrinfo *place, bot_error *error)
{
    const int on = 1;
    link->heard_at = clock_now();
    link->fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (link->fd < 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot open a socket: %s", strerror(errno));
    }
    setsockopt(link->fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    int fault = connect(link->fd, place->ai_addr, place->ai_addrlen) == 0 ? 0 : errno;
    while (fault == EINPROGRESS) {
        socklen_t size = sizeof fault;
        bot_status status = check_cancelled(link, error);
        if (status == BOT_OK && nap(link->fd, POLLOUT, LONGEST_NAP)) {
            getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &fault, &size);
        } else if (status != BOT_OK || (status = check_patience(link, error)) != BOT_OK) {
            return status;
        }
    }
    return fault ? bot_fail(error, BOT_ERROR_REFUSED, "cannot connect: %s; is the server running?",
                            strerror(fault))
                 : BOT_OK;
}

bot_status gb_socket_open(struct gb_socket *socket, const struct address *address, bot_error *error)
{
    char service[8];
    snprintf(service, sizeof service, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    int fault = getaddrinfo(address->host, service, &hints, &places);
    if (fault) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot find the host: %s",
                        gai_strerror(fault));
    }
    bot_status status = BOT_ERROR_REFUSED;
    for (const struct addrinfo *place = places;
         place && status != BOT_OK && status != BOT_ERROR_CANCELLED; place = place->ai_next) {
        gb_socket_close(socket);
        status = connect_to(socket, place, error);
    }
    freeaddrinfo(places);
    return status;
}

bot_status gb_socket_flush(struct gb_socket *socket, bot_error *error)
{
    if (gb_writer_send(&socket->out, socket->fd) == ENOMEM) {
        return out_of_memory(error);
    }
    if (gb_writer_backlog(&socket->out) > MAX_BACKLOG) {
        return bot_fail(error, BOT_ERROR_TIMEOUT, "the server has stopped reading");
    }
    return BOT_OK;
}

bot_status gb_socket_exchange(struct gb_socket *socket, fsm_time wait, bool *has_read,
                              bot_error *error)
{
    *has_read = false;
    bot_status status = check_cancelled(socket, error);
    status = status == BOT_OK ? gb_socket_flush(socket, error) : status;
    if (status != BOT_OK) {
        return status;
    }
    if (!nap(socket->fd, POLLIN, wait)) {
        return check_patience(socket, error);
    }
    size_t size;
    char *room = gb_reader_room(&socket->in, &size);
    ssize_t count = recv(socket->fd, room, size, 0);
    if (count > 0) {
        gb_reader_fill(&socket->in, (size_t)count);
        socket->heard_at = clock_now();
        *has_read = true;
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        return bot_fail(error, BOT_ERROR_CLOSED, "the server closed the connection");
    }
    return BOT_OK;
}

bot_status gb_socket_rest(const struct gb_socket *socket, fsm_time wait, bot_error *error)
{
    bot_status status = BOT_OK;
    for (fsm_time end = clock_now() + wait; status == BOT_OK && clock_now() < end;) {
        nap(-1, 0, end - clock_now());
        status = check_cancelled(socket, error);
    }
    return status;
}

void gb_socket_close(struct gb_socket *socket)
{
    if (socket->fd >= 0) {
        close(socket->fd);
    }
    socket->fd = -1;
    memset(&socket->in, 0, sizeof socket->in);
    gb_writer_release(&socket->out);
}
