// A map's curved surfaces. They have no brushes, so those that are solid are cut into tiles.
#ifndef CONNECTORS_OPENARENA_PATCHES_H
#define CONNECTORS_OPENARENA_PATCHES_H

#include "connectors/openarena/lumps.h"
#include "connectors/openarena/mesh.h"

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
