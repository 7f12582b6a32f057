// A map's curved surfaces, or patches. They have no brushes, so each model's solid ones become a
// mesh: four-cornered tiles, sorted into nested boxes so that a line meets few of them.
#ifndef CONNECTORS_OPENARENA_MAP_CURVES_H
#define CONNECTORS_OPENARENA_MAP_CURVES_H

#include "connectors/openarena/map/box.h"
#include "connectors/openarena/map/lumps.h"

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

/// Control points along one side of a patch.
#define OA_MAX_PATCH_SIDE 129

/// In one map.
#define OA_MAX_TILES 500000

/// Where the patches of a file are found.
struct oa_patches {
    struct oa_lumps *lumps;
    struct oa_lump shaders, vertices, surfaces;
    size_t surfaces_read, tiles_cut; ///< So far.
};

/// Makes a mesh of the solid patches among `count` surfaces from `first` on. A fault fails the
/// load. The caller clears the mesh either way.
struct oa_mesh oa_patches_cut(struct oa_patches *patches, uint32_t first, uint32_t count);

#endif
