// People's way into a private server: a UDP port, whose datagrams travel in the steps' batches.
#ifndef CONNECTORS_OPENARENA_SERVER_GATEWAY_H
#define CONNECTORS_OPENARENA_SERVER_GATEWAY_H

#include "connectors/openarena/server/lockstep_batch.h"

#include <botwright/bot/base.h>

#include <netinet/in.h>

/// All zeros is one that is closed, and passes nothing.
struct oa_gateway {
    bool is_open;
    int fd;
    uint64_t arrivals;
    struct oa_guest {
        struct sockaddr_in address;
        uint64_t heard_at; ///< The count of arrivals at its last.
    } guests[OA_MAX_GUESTS];
};

/// On 127.0.0.1. A port of zero takes a free one, and is replaced by it.
bot_status oa_gateway_open(struct oa_gateway *gateway, uint16_t *port, bot_error *error);
void oa_gateway_close(struct oa_gateway *gateway);

/// Adds what has arrived to a batch for the server.
void oa_gateway_collect(struct oa_gateway *gateway, struct oa_batch *batch);

/// Sends on what a batch from the server has for the guests.
void oa_gateway_deliver(const struct oa_gateway *gateway, const struct oa_batch *batch);

#endif
