#include "connectors/openarena/packet.h"

#include "connectors/openarena/bytes.h"

#define HEADER_SIZE 4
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
    if (size < HEADER_SIZE || size > OA_MAX_DATAGRAM) {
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
    inbox->size = size - HEADER_SIZE;
    memcpy(inbox->message, datagram + HEADER_SIZE, inbox->size);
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
