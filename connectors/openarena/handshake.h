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

/// Sends a packet as if the ticket were good already. A server says only once that it is, and then
/// ignores us for seconds; so if that word is lost, it is the answer to such a packet that tells.
struct oa_knock {
    bot_status (*send)(void *user, bot_error *error);
    void *user;
};

/// Gives up when the socket's patience is at an end.
bot_status oa_handshake(struct oa_socket *udp, const struct oa_knock *knock,
                        struct oa_ticket *ticket, bot_error *error);

#endif
