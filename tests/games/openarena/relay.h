// A poor network between one client and a server, on 127.0.0.1.
#ifndef TESTS_GAMES_OPENARENA_RELAY_H
#define TESTS_GAMES_OPENARENA_RELAY_H

#include <stdint.h>

/// Of a hundred datagrams, either way, how many meet each fate.
struct weather {
    unsigned dropped, doubled;
    unsigned delayed; ///< Until the next one has passed.
    uint64_t seed;
    /// For the first datagrams to the server and to the client, whatever the rng say: '.' to pass,
    /// 'x' to drop, '2' to double and '>' to delay.
    const char *opening[2];
};

struct relay;

struct relay *relay_start(uint16_t server_port, struct weather weather);

/// "openarena://127.0.0.1:PORT".
const char *relay_url(const struct relay *relay);

/// Returns how many datagrams met a fate, in the direction where they were fewer.
unsigned relay_stop(struct relay *relay);

#endif
