// Sequenced packets: their order, their fragments and the scrambling of what they carry.
#ifndef CONNECTORS_OPENARENA_PACKET_H
#define CONNECTORS_OPENARENA_PACKET_H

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

#endif
