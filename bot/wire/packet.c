#include "bot/wire/packet.h"

#include "base/array.h"

#include <botwright/bot/world.h>

static size_t aligned(size_t size)
{
    return (size + WIRE_ALIGNMENT - 1) & ~(size_t)(WIRE_ALIGNMENT - 1);
}

/// Adds so many zeros, and tells where they begin.
static bool extend(struct packet *packet, size_t size, size_t *start)
{
    *start = packet->size;
    if (!ARRAY_RESERVE(packet->bytes, packet->room, packet->size + aligned(size))) {
        return false;
    }
    memset(packet->bytes + packet->size, 0, aligned(size));
    packet->size += aligned(size);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the structs nest

static bool pack_records(struct packet *packet, size_t at, const struct wire_layout *layout,
                         const char *records, size_t count);

/// In the packet, a string's pointer is its size, and any other pointer is zero.
static bool pack_pointer(struct packet *packet, size_t at, const struct wire_field *field,
                         const char *record)
{
    const char *target = *(const char *const *)(record + field->offset);
    bool is_string = field->type == WIRE_STRING;
    size_t count = !target     ? 0
                   : is_string ? strlen(target) + 1
                               : *(const size_t *)(record + field->count_offset);
    memcpy(packet->bytes + at + (is_string ? field->offset : field->count_offset), &count,
           sizeof count);
    if (!count) {
        return true;
    }
    size_t start;
    if (!extend(packet, count * (field->layout ? field->layout->size : 1), &start)) {
        return false;
    }
    if (field->layout) {
        return pack_records(packet, start, field->layout, target, count);
    }
    memcpy(packet->bytes + start, target, count);
    return true;
}

static bool pack_field(struct packet *packet, size_t at, const struct wire_field *field,
                       const char *record)
{
    const char *member = record + field->offset;
    switch (field->type) {
    case WIRE_STRING:
    case WIRE_BYTES:
    case WIRE_LIST:
        return pack_pointer(packet, at, field, record);
    case WIRE_RECORD:
        return pack_records(packet, at + field->offset, field->layout, member,
                            field->size / field->layout->size);
    default:
        memcpy(packet->bytes + at + field->offset, member,
               field->type == WIRE_TEXT ? strnlen(member, field->size - 1) : field->size);
        return true;
    }
}

static bool pack_records(struct packet *packet, size_t at, const struct wire_layout *layout,
                         const char *records, size_t count)
{
    for (size_t end = count * layout->size, offset = 0; offset < end; offset += layout->size) {
        for (const struct wire_field *field = layout->fields; field->name; field++) {
            if (!pack_field(packet, at + offset, field, records + offset)) {
                return false;
            }
        }
    }
    return true;
}

bool wire_pack(struct packet *packet, const struct wire_layout *layout, const void *record)
{
    size_t start;
    return extend(packet, layout->size, &start) && pack_records(packet, start, layout, record, 1);
}

/// What is left of a packet. Both are aligned.
struct rest {
    char *bytes;
    size_t size;
};

/// NULL if there are not so many.
static char *take(struct rest *rest, size_t count, size_t each)
{
    if (count > rest->size / each) {
        return NULL;
    }
    char *start = rest->bytes;
    rest->bytes += aligned(count * each);
    rest->size -= aligned(count * each);
    return start;
}

static bool unpack_records(struct rest *rest, const struct wire_layout *layout, char *records,
                           size_t count);

static bool unpack_pointer(struct rest *rest, const struct wire_field *field, char *record)
{
    bool is_string = field->type == WIRE_STRING;
    size_t count;
    memcpy(&count, record + (is_string ? field->offset : field->count_offset), sizeof count);
    char *target = count ? take(rest, count, field->layout ? field->layout->size : 1) : NULL;
    memcpy(record + field->offset, &target, sizeof target);
    return !count || (target && (field->layout ? unpack_records(rest, field->layout, target, count)
                                               : !is_string || !target[count - 1]));
}

static bool unpack_field(struct rest *rest, const struct wire_field *field, char *record)
{
    char *member = record + field->offset;
    switch (field->type) {
    case WIRE_BOOL: {
        unsigned char all = 0;
        for (size_t i = 0; i < field->size; i++) {
            all |= (unsigned char)member[i];
        }
        return all <= 1;
    }
    case WIRE_WEAPON:
        return *(unsigned *)member < BOT_WEAPON_SLOTS;
    case WIRE_WORD:
        return *field->word(*(int *)member) != '?';
    case WIRE_TEXT:
        return !member[field->size - 1];
    case WIRE_STRING:
    case WIRE_BYTES:
    case WIRE_LIST:
        return unpack_pointer(rest, field, record);
    case WIRE_RECORD:
        return unpack_records(rest, field->layout, member, field->size / field->layout->size);
    default:
        return true;
    }
}

static bool unpack_records(struct rest *rest, const struct wire_layout *layout, char *records,
                           size_t count)
{
    for (char *end = records + count * layout->size; records < end; records += layout->size) {
        for (const struct wire_field *field = layout->fields; field->name; field++) {
            if (!unpack_field(rest, field, records)) {
                return false;
            }
        }
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

void *wire_unpack(void *bytes, size_t size, const struct wire_layout *layout)
{
    struct rest rest = {bytes, size};
    char *record = size % WIRE_ALIGNMENT ? NULL : take(&rest, 1, layout->size);
    return record && unpack_records(&rest, layout, record, 1) && !rest.size ? record : NULL;
}
