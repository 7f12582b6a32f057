#include "tests/games/openarena/relay.h"

#include "connectors/openarena/protocol/socket.h"

#include <check.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    FROM_CLIENT,
    FROM_SERVER,
    WAYS
};

/// Each has rng of its own, so that the fate of its nth datagram follows from the seed.
struct way {
    int socket; ///< Where its datagrams come in, and those of the other go out.
    unsigned short rng[3];
    const char *opening;
    struct oa_datagram delayed;
    unsigned mishaps;
};

struct relay {
    struct weather weather;
    struct way ways[WAYS];
    pthread_t thread;
    atomic_bool is_stopping;
    char url[64];
};

static char choose_fate(const struct weather *weather, struct way *way)
{
    if (way->opening && *way->opening) {
        return *way->opening++;
    }
    unsigned roll = (unsigned)(erand48(way->rng) * 100);
    unsigned doubled = weather->dropped + weather->doubled;
    return (char)(roll < weather->dropped             ? 'x'
                  : roll < doubled                    ? '2'
                  : roll < doubled + weather->delayed ? '>'
                                                      : '.');
}

static void pass_on(const struct weather *weather, struct way *way, int out)
{
    struct oa_datagram datagram;
    struct sockaddr_in sender;
    ssize_t size = recvfrom(way->socket, datagram.bytes, sizeof datagram.bytes, MSG_DONTWAIT,
                            (struct sockaddr *)&sender, &(socklen_t){sizeof sender});
    if (size <= 0 || connect(way->socket, (struct sockaddr *)&sender, sizeof sender) != 0) {
        return;
    }
    datagram.size = (size_t)size;
    char fate = choose_fate(weather, way);
    way->mishaps += fate != '.';
    if (fate == '>' && !way->delayed.size) {
        way->delayed = datagram;
        return;
    }
    for (int copies = fate == 'x' ? 0 : fate == '2' ? 2 : 1; copies > 0; copies--) {
        send(out, datagram.bytes, datagram.size, 0);
    }
    if (way->delayed.size) {
        send(out, way->delayed.bytes, way->delayed.size, 0);
        way->delayed.size = 0;
    }
}

static void *run_relay(void *user)
{
    struct relay *relay = user;
    struct pollfd ends[] = {{relay->ways[0].socket, POLLIN}, {relay->ways[1].socket, POLLIN}};
    while (!relay->is_stopping) {
        poll(ends, WAYS, 20);
        for (int i = 0; i < WAYS; i++) {
            if (ends[i].revents) {
                pass_on(&relay->weather, &relay->ways[i], ends[!i].fd);
            }
        }
    }
    return NULL;
}

struct relay *relay_start(uint16_t server_port, struct weather weather)
{
    struct relay *relay = calloc(1, sizeof *relay);
    ck_assert_ptr_nonnull(relay);
    relay->weather = weather;
    for (int i = 0; i < WAYS; i++) {
        relay->ways[i] = (struct way){socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0),
                                      {1, (unsigned short)weather.seed, (unsigned short)i},
                                      weather.opening[i]};
    }
    struct sockaddr_in own = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in server = {AF_INET, htons(server_port), own.sin_addr};
    int door = relay->ways[FROM_CLIENT].socket;
    ck_assert(!bind(door, (struct sockaddr *)&own, sizeof own) &&
              !getsockname(door, (struct sockaddr *)&own, &(socklen_t){sizeof own}) &&
              !connect(relay->ways[FROM_SERVER].socket, (struct sockaddr *)&server, sizeof server));
    snprintf(relay->url, sizeof relay->url, "openarena://127.0.0.1:%u", ntohs(own.sin_port));
    ck_assert_int_eq(pthread_create(&relay->thread, NULL, run_relay, relay), 0);
    return relay;
}

const char *relay_url(const struct relay *relay)
{
    return relay->url;
}

unsigned relay_stop(struct relay *relay)
{
    relay->is_stopping = true;
    pthread_join(relay->thread, NULL);
    unsigned mishaps = MIN(relay->ways[FROM_CLIENT].mishaps, relay->ways[FROM_SERVER].mishaps);
    close(relay->ways[FROM_CLIENT].socket);
    close(relay->ways[FROM_SERVER].socket);
    free(relay);
    return mishaps;
}
