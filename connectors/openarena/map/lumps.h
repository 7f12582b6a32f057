// What .bsp and .aas files share: a directory of lumps, each an array of records.
#ifndef CONNECTORS_OPENARENA_MAP_LUMPS_H
#define CONNECTORS_OPENARENA_MAP_LUMPS_H

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/map/archives.h"

/// A file being loaded. After the first fault every lump is empty, so a loader can run to its end.
struct oa_lumps {
    const struct oa_file *file;
    const uint8_t *directory; ///< An offset and a length for each lump.
    bot_status status;
    bot_error *error;
};

struct oa_lump {
    const uint8_t *bytes;
    size_t record_size;
    size_t count;
};

struct oa_plane {
    bot_vec normal;
    float distance;
};

/// Fails the load with `fault` unless `holds`, which it returns.
bool oa_lumps_require(struct oa_lumps *lumps, bool holds, const char *fault);

struct oa_lump oa_lumps_get(struct oa_lumps *lumps, size_t index, size_t record_size);

/// Zeroed room for a decoded copy of `lump`. If there is none the load fails and the lump empties.
void *oa_lumps_allocate(struct oa_lumps *lumps, struct oa_lump *lump, size_t decoded_size);

/// Reads an index that must be below `count`. A bad one fails the load.
uint32_t oa_lumps_index(struct oa_lumps *lumps, const uint8_t *at, size_t count);

/// Reads a point. One that is not a number fails the load.
bot_vec oa_lumps_point(struct oa_lumps *lumps, const uint8_t *at);

/// Follows the plane index at `at`.
struct oa_plane oa_lumps_plane(struct oa_lumps *lumps, const struct oa_lump *planes,
                               const uint8_t *at);

/// Fails the load unless the `length` records from `first` on lie within `count`.
bool oa_lumps_require_run(struct oa_lumps *lumps, uint32_t first, uint32_t length, size_t count);

static inline const uint8_t *oa_lump_record(const struct oa_lump *lump, size_t index)
{
    return lump->bytes + index * lump->record_size;
}

/// How far in front of the plane a point lies.
static inline float oa_plane_height(const struct oa_plane *plane, bot_vec point)
{
    return bot_vec_dot(plane->normal, point) - plane->distance;
}

#endif
