// What tells a whole image or snapshot of a known version from anything else.
#include "fsm/base/text.h"
#include "fsm/machine/image.h"

#include <string.h>

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size)
{
    // A nibble at a time, with a table cheap enough to make on the spot.
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++) {
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
        }
    }
    crc = ~crc;
    for (const unsigned char *byte = bytes; size--; byte++) {
        crc ^= *byte;
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

static uint32_t checksum_of(const void *block, size_t size)
{
    return crc32_add(0, (const char *)block + sizeof(struct envelope),
                     size - sizeof(struct envelope));
}

void envelope_seal(void *block, size_t size, const char *magic, uint32_t version)
{
    struct envelope envelope = {{0}, version, (uint32_t)size, checksum_of(block, size)};
    memcpy(envelope.magic, magic, sizeof envelope.magic);
    memcpy(block, &envelope, sizeof envelope);
}

fsm_status envelope_check(const void *block, size_t size, const struct envelope_kind *kind,
                          fsm_error *error)
{
    struct envelope envelope = {0};
    if (size) {
        memcpy(&envelope, block, size < sizeof envelope ? size : sizeof envelope);
    }
    if (memcmp(envelope.magic, kind->magic, size < 4 ? size : 4) != 0) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "this is no %s, or its start is damaged; %s",
                        kind->noun, kind->remedy);
    }
    if (envelope.version > kind->version) {
        return fsm_fail(error, FSM_ERROR_VERSION,
                        "the %s has version %u, and this Botwright reads up to version %u; use a "
                        "newer Botwright, or %s",
                        kind->noun, envelope.version, kind->version, kind->remedy);
    }
    if (size < kind->least_size || size < envelope.size) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "the %s is truncated, at %zu bytes; %s",
                        kind->noun, size, kind->remedy);
    }
    if (envelope.version == 0 || size != envelope.size ||
        checksum_of(block, size) != envelope.checksum) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "the %s is damaged: its %s is wrong; %s",
                        kind->noun,
                        !envelope.version       ? "version"
                        : size != envelope.size ? "size"
                                                : "checksum",
                        kind->remedy);
    }
    return FSM_OK;
}
