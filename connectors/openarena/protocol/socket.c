// Sending and receiving datagrams, and putting the server's messages together from them.
#include "connectors/openarena/protocol/socket.h"

#include "connectors/openarena/common/little_endian.h"
#include "os/clock.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

/// In lockstep the options' timeout is for the real time of each step. This is game time,
/// which no option may touch.
#define LOCKSTEP_PATIENCE FSM_SECONDS(10)

/// A name with addresses of both families gets its IPv4 one, on which servers listen by default.
static const struct addrinfo *preferred(const struct addrinfo *addresses)
{
    for (const struct addrinfo *each = addresses; each; each = each->ai_next) {
        if (each->ai_family == AF_INET) {
            return each;
        }
    }
    return addresses;
}

static bool connect_to(struct oa_socket *udp, const struct addrinfo *target)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } local = {.v6 = {0}};
    udp->fd = socket(target->ai_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (udp->fd < 0 || connect(udp->fd, target->ai_addr, target->ai_addrlen) != 0 ||
        getsockname(udp->fd, &local.any, &(socklen_t){sizeof local}) != 0) {
        return false;
    }
    udp->local_port = ntohs(target->ai_family == AF_INET ? local.v4.sin_port : local.v6.sin6_port);
    return true;
}

static bot_status fail(const struct oa_socket *udp, int cause, bot_error *error)
{
    if (cause != ECONNREFUSED) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot reach %s: %s", udp->peer, strerror(cause));
    }
    if (udp->answered) {
        return bot_fail(error, BOT_ERROR_CLOSED, "%s has stopped", udp->peer);
    }
    return bot_fail(error, BOT_ERROR_REFUSED,
                    "cannot reach %s: nothing listens there; openarena:MAP starts a server",
                    udp->peer);
}

bot_status oa_socket_open(struct oa_socket *udp, const struct address *address,
                          const bot_join_options *options, bot_error *error)
{
    *udp = (struct oa_socket){options, options->timeout, .fd = -1};
    bool ipv6 = strchr(address->host, ':');
    snprintf(udp->peer, sizeof udp->peer, "the OpenArena server at %s%s%s:%u", ipv6 ? "[" : "",
             address->host, ipv6 ? "]" : "", address->port);

    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV}, *found;
    int failure = getaddrinfo(address->host, port, &hints, &found);
    if (failure) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot find the host \"%s\": %s",
                        address->host, gai_strerror(failure));
    }
    bot_status status = connect_to(udp, preferred(found)) ? BOT_OK : fail(udp, errno, error);
    freeaddrinfo(found);
    return status;
}

bot_status oa_socket_attach(struct oa_socket *udp, struct oa_lockstep *lockstep,
                            const bot_join_options *options, bot_error *error)
{
    *udp = (struct oa_socket){options,
                              LOCKSTEP_PATIENCE,
                              lockstep,
                              .fd = -1,
                              .local_port = (uint16_t)oa_lockstep_add_client(lockstep),
                              .peer = "the OpenArena server"};
    return udp->local_port ? BOT_OK : bot_fail(error, BOT_ERROR_REFUSED, "%s is full", udp->peer);
}

fsm_time oa_socket_clock(const struct oa_socket *udp)
{
    return udp->lockstep ? oa_lockstep_clock(udp->lockstep) : clock_now();
}

void oa_socket_close(struct oa_socket *udp)
{
    if (udp->lockstep) {
        oa_lockstep_remove_client(udp->lockstep, udp->local_port);
    }
    if (udp->fd >= 0) {
        close(udp->fd);
    }
    udp->fd = -1;
}

/// Whether the last call's failure is as harmless as a lost datagram, or can wait. The system
/// reports a closed port ahead of the datagrams in the queue, which may hold the server's reason.
static bool can_go_on(struct oa_socket *udp)
{
    udp->port_closed |= errno == ECONNREFUSED;
    return errno == ECONNREFUSED || errno == EAGAIN || errno == EINTR || errno == ENOBUFS;
}

bot_status oa_socket_send(struct oa_socket *udp, const uint8_t *bytes, size_t size,
                          bot_error *error)
{
    if (udp->lockstep) {
        oa_lockstep_send(udp->lockstep, udp->local_port, bytes, size);
        return BOT_OK;
    }
    bool fine = send(udp->fd, bytes, size, 0) >= 0 || can_go_on(udp);
    return fine ? BOT_OK : fail(udp, errno, error);
}

static bot_status receive_in_lockstep(struct oa_socket *udp, bool waits,
                                      struct oa_datagram *datagram, bot_error *error)
{
    bot_status status =
        waits ? oa_lockstep_await(udp->lockstep, udp->local_port, udp->options, error) : BOT_OK;
    datagram->size = oa_lockstep_receive(udp->lockstep, udp->local_port, datagram->bytes,
                                         sizeof datagram->bytes - 1);
    datagram->bytes[datagram->size] = '\0';
    return status;
}

bot_status oa_socket_receive(struct oa_socket *udp, fsm_time patience, struct oa_datagram *datagram,
                             bot_error *error)
{
    if (udp->lockstep) {
        return receive_in_lockstep(udp, patience > 0, datagram, error);
    }
    if (patience > 0 && !udp->port_closed) {
        poll(&(struct pollfd){.fd = udp->fd, .events = POLLIN}, 1, (int)((patience + 999) / 1000));
    }
    ssize_t size = recv(udp->fd, datagram->bytes, sizeof datagram->bytes - 1, 0);
    datagram->size = size < 0 ? 0 : (size_t)size;
    datagram->bytes[datagram->size] = '\0';
    udp->answered |= size >= 0;
    if (size < 0 && errno == EAGAIN && udp->port_closed) {
        return fail(udp, ECONNREFUSED, error);
    }
    return size >= 0 || can_go_on(udp) ? BOT_OK : fail(udp, errno, error);
}

const char *oa_datagram_text(const struct oa_datagram *datagram)
{
    bool is_text = datagram->size >= 4 && oa_u32_at(datagram->bytes) == OA_CONNECTIONLESS;
    return is_text ? (const char *)datagram->bytes + 4 : NULL;
}

// Sequenced packets

#define SERVER_HEADER_SIZE 4
#define FRAGMENT_HEADER_SIZE 8

static enum oa_delivery accept_fragment(struct oa_inbox *inbox, uint32_t sequence,
                                        const uint8_t *datagram, size_t size)
{
    if (size < FRAGMENT_HEADER_SIZE) {
        return OA_DELIVERY_MALFORMED;
    }
    size_t offset = oa_u16_at(datagram + 4);
    size_t length = oa_u16_at(datagram + 6);
    if (length != size - FRAGMENT_HEADER_SIZE || offset + length > sizeof inbox->message) {
        return OA_DELIVERY_MALFORMED;
    }
    if (sequence > inbox->gathering) {
        inbox->gathering = sequence;
        inbox->size = 0;
    }
    if (sequence != inbox->gathering || offset != inbox->size) {
        return OA_DELIVERY_NONE;
    }
    memcpy(inbox->message + offset, datagram + FRAGMENT_HEADER_SIZE, length);
    inbox->size += length;
    if (length == OA_FRAGMENT_SIZE) {
        return OA_DELIVERY_NONE;
    }
    inbox->sequence = sequence;
    return OA_DELIVERY_WHOLE;
}

enum oa_delivery oa_inbox_accept(struct oa_inbox *inbox, const uint8_t *datagram, size_t size)
{
    if (size < SERVER_HEADER_SIZE || size > OA_MAX_DATAGRAM) {
        return OA_DELIVERY_MALFORMED;
    }
    uint32_t sequence = oa_u32_at(datagram) & ~OA_FRAGMENT_BIT;
    if (sequence <= inbox->sequence || sequence < inbox->gathering) {
        return OA_DELIVERY_NONE;
    }
    if (oa_u32_at(datagram) & OA_FRAGMENT_BIT) {
        return accept_fragment(inbox, sequence, datagram, size);
    }
    inbox->sequence = sequence;
    inbox->size = size - SERVER_HEADER_SIZE;
    memcpy(inbox->message, datagram + SERVER_HEADER_SIZE, inbox->size);
    return OA_DELIVERY_WHOLE;
}

/// Both ends make their keys from text in the form in which the server would pass it on.
static uint32_t cleaned(char character)
{
    uint8_t byte = (uint8_t)character;
    return byte == '%' || byte > 127 ? '.' : byte;
}

void oa_scramble(uint8_t *message, size_t size, size_t first, uint32_t key, const char *text)
{
    size_t length = strlen(text);
    for (size_t i = first; i < size; i++) {
        key ^= length ? cleaned(text[(i - first) % length]) << (i & 1) : 0;
        message[i] ^= (uint8_t)key;
    }
}

uint32_t oa_command_hash(const char *text)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 32 && text[i]; i++) {
        sum += cleaned(text[i]) * (119 + i);
    }
    return sum ^ sum >> 10 ^ sum >> 20;
}
