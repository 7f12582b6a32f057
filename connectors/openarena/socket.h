// Datagrams to and from one server: over UDP, or over the line to a private one.
#ifndef CONNECTORS_OPENARENA_SOCKET_H
#define CONNECTORS_OPENARENA_SOCKET_H

#include "connectors/net/address.h"
#include "connectors/openarena/lockstep.h"
#include "connectors/openarena/packet.h"

struct oa_socket {
    const bot_join_options *options; ///< For cancelling a wait, and for the bot's name.
    fsm_time patience;               ///< For an answer, on the socket's clock.
    struct oa_lockstep *lockstep;    ///< For a private server.
    int fd;                          ///< For any other; or -1.
    uint16_t local_port;             ///< In lockstep, the client's number.
    bool answered;                   ///< Something has come from the server.
    bool port_closed;                ///< The system has said that nothing listens there.
    char peer[320];                  ///< For messages: "the OpenArena server at HOST:PORT".
};

struct oa_datagram {
    size_t size;                        ///< Zero if none came.
    uint8_t bytes[OA_MAX_DATAGRAM + 2]; ///< With room to notice an oversized one, and to end text.
};

/// `options` must outlast the socket. Close it whether or not these succeed.
bot_status oa_socket_open(struct oa_socket *udp, const struct address *address,
                          const bot_join_options *options, bot_error *error);
bot_status oa_socket_attach(struct oa_socket *udp, struct oa_lockstep *lockstep,
                            const bot_join_options *options, bot_error *error);
void oa_socket_close(struct oa_socket *udp);

/// The time by which the server goes: the real one, or in lockstep the game's.
fsm_time oa_socket_clock(const struct oa_socket *udp);

bot_status oa_socket_send(struct oa_socket *udp, const uint8_t *bytes, size_t size,
                          bot_error *error);

/// Waits for a datagram, but no longer than `patience`. In lockstep any wait is for one step.
bot_status oa_socket_receive(struct oa_socket *udp, fsm_time patience, struct oa_datagram *datagram,
                             bot_error *error);

/// The text of a datagram that stands outside the sequence, or NULL if it is not one.
const char *oa_datagram_text(const struct oa_datagram *datagram);

#endif
