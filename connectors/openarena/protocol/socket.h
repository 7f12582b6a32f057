// Datagrams to and from one server, over UDP or over the line to a private one; and the order,
// fragments and scrambling of the packets that they carry.
#ifndef CONNECTORS_OPENARENA_PROTOCOL_SOCKET_H
#define CONNECTORS_OPENARENA_PROTOCOL_SOCKET_H

#include "connectors/net/address.h"
#include "connectors/openarena/server/lockstep.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OA_MAX_DATAGRAM 1400
#define OA_FRAGMENT_SIZE 1300
#define OA_MAX_MESSAGE 16384

/// Stands in place of the sequence in a datagram of plain text.
#define OA_CONNECTIONLESS 0xffffffffU
#define OA_FRAGMENT_BIT 0x80000000U

/// How many bytes stay plain at the start of each side's messages.
#define OA_SERVER_PLAIN_BYTES 4
#define OA_CLIENT_PLAIN_BYTES 12

/// Puts the server's messages together. All zeros is an empty one.
struct oa_inbox {
    uint32_t sequence;  ///< Of the last whole message.
    uint32_t gathering; ///< The sequence of the fragments in `message`.
    size_t size;
    uint8_t message[OA_MAX_MESSAGE];
};

enum oa_delivery {
    OA_DELIVERY_NONE, ///< A repeat, a latecomer, or a fragment that is not the last.
    OA_DELIVERY_WHOLE,
    OA_DELIVERY_MALFORMED,
};

enum oa_delivery oa_inbox_accept(struct oa_inbox *inbox, const uint8_t *datagram, size_t size);

/// Scrambles a message from offset `first` on, or undoes that. `text` is the last command that the
/// sender has had from the receiver.
void oa_scramble(uint8_t *message, size_t size, size_t first, uint32_t key, const char *text);

/// What a server command adds to the key of a movement.
uint32_t oa_command_hash(const char *text);

// Datagrams to and from one server: over UDP, or over the line to a private one.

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
