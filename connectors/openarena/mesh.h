// A surface made of four-cornered tiles, sorted into nested boxes so that a line meets few of them.
#ifndef CONNECTORS_OPENARENA_MESH_H
#define CONNECTORS_OPENARENA_MESH_H

#include "connectors/openarena/box.h"

/// Two triangles, which share the corners 0 and 2.
struct oa_tile {
    bot_vec corners[4];
};

/// All zeros is a mesh that nothing meets.
struct oa_mesh {
    struct oa_tile *tiles; ///< From malloc().
    uint32_t tile_count;
    struct oa_branch *branches;
};

/// Readies the tiles for tracing, and reorders them. Returns false if memory has run out.
bool oa_mesh_sort(struct oa_mesh *mesh);

void oa_mesh_clear(struct oa_mesh *mesh);

/// How far along the line, from 0 to `reach`, the first tile lies, whichever side it shows.
float oa_mesh_trace(const struct oa_mesh *mesh, bot_vec from, bot_vec to, float reach);

#endif
