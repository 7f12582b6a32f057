// A UDP socket that talks to one server.
#ifndef CONNECTORS_OPENARENA_SOCKET_H
#define CONNECTORS_OPENARENA_SOCKET_H

#include "connectors/openarena/packet.h"
#include "connectors/system/address.h"

struct oa_socket {
    int fd; ///< -1 if closed.
    uint16_t local_port;
    bool answered;    ///< Something has come from the server.
    bool port_closed; ///< The system has said that nothing listens there.
    char peer[320];   ///< For messages: "the OpenArena server at HOST:PORT".
};

struct oa_datagram {
    size_t size;                        ///< Zero if none came.
    uint8_t bytes[OA_MAX_DATAGRAM + 2]; ///< With room to notice an oversized one, and to end text.
};

bot_status oa_socket_open(struct oa_socket *udp, const struct address *address, bot_error *error);
void oa_socket_close(struct oa_socket *udp);

bot_status oa_socket_send(struct oa_socket *udp, const uint8_t *bytes, size_t size,
                          bot_error *error);

/// Waits for a datagram, but no longer than `patience`.
bot_status oa_socket_receive(struct oa_socket *udp, fsm_time patience, struct oa_datagram *datagram,
                             bot_error *error);

/// The text of a datagram that stands outside the sequence, or NULL if it is not one.
const char *oa_datagram_text(const struct oa_datagram *datagram);

#endif
