// Asking a server for a slot.
#ifndef CONNECTORS_OPENARENA_HANDSHAKE_H
#define CONNECTORS_OPENARENA_HANDSHAKE_H

#include "connectors/openarena/socket.h"

#include <botwright/connectors.h>

/// What both ends know of a connection.
struct oa_ticket {
    int32_t challenge;
    uint16_t qport; ///< Tells apart the clients that share an address.
};

/// Gives up after the options' timeout.
bot_status oa_handshake(struct oa_socket *udp, const bot_join_options *options,
                        struct oa_ticket *ticket, bot_error *error);

#endif
