// Reading the lumps of a .bsp or .aas file, with every offset and index checked.
#include "connectors/openarena/map/lumps.h"

#include <stdlib.h>

bool oa_lumps_require(struct oa_lumps *lumps, bool holds, const char *fault)
{
    if (!holds && !lumps->status) {
        lumps->status =
            bot_fail(lumps->error, BOT_ERROR_FORMAT, "cannot use %s: %s", lumps->file->name, fault);
    }
    return holds;
}

struct oa_lump oa_lumps_get(struct oa_lumps *lumps, size_t index, size_t record_size)
{
    struct oa_lump empty = {lumps->file->bytes, record_size, 0};
    if (lumps->status) {
        return empty;
    }
    size_t offset = oa_u32_at(lumps->directory + 8 * index);
    size_t length = oa_u32_at(lumps->directory + 8 * index + 4);
    bool inside = offset <= lumps->file->size && length <= lumps->file->size - offset;
    if (!oa_lumps_require(lumps, inside, "it is cut short") ||
        !oa_lumps_require(lumps, length % record_size == 0, "a lump ends within a record")) {
        return empty;
    }
    return (struct oa_lump){lumps->file->bytes + offset, record_size, length / record_size};
}

void *oa_lumps_allocate(struct oa_lumps *lumps, struct oa_lump *lump, size_t decoded_size)
{
    void *room = calloc(lump->count + 1, decoded_size);
    if (!room) {
        lump->count = 0;
        lumps->status =
            bot_fail(lumps->error, BOT_ERROR_MEMORY, "out of memory for %s", lumps->file->name);
    }
    return room;
}

bool oa_lumps_require_run(struct oa_lumps *lumps, uint32_t first, uint32_t length, size_t count)
{
    return oa_lumps_require(lumps, length == 0 || (uint64_t)first + length <= count,
                            "it refers to a record that it does not have");
}

uint32_t oa_lumps_index(struct oa_lumps *lumps, const uint8_t *at, size_t count)
{
    return oa_lumps_require_run(lumps, oa_u32_at(at), 1, count) ? oa_u32_at(at) : 0;
}

bot_vec oa_lumps_point(struct oa_lumps *lumps, const uint8_t *at)
{
    oa_lumps_require(lumps, oa_vec_is_sane(oa_vec_at(at)), "a coordinate is out of range");
    return oa_vec_at(at);
}

struct oa_plane oa_lumps_plane(struct oa_lumps *lumps, const struct oa_lump *planes,
                               const uint8_t *at)
{
    uint32_t index = oa_lumps_index(lumps, at, planes->count);
    if (lumps->status) {
        return (struct oa_plane){0};
    }
    const uint8_t *record = oa_lump_record(planes, index);
    struct oa_plane plane = {oa_lumps_point(lumps, record), oa_float_at(record + 12)};
    oa_lumps_require(lumps, oa_float_is_sane(plane.distance), "a coordinate is out of range");
    return plane;
}
