#include "connectors/openarena/mesh.h"

#include <stdlib.h>

#define TILES_PER_LEAF 4

/// Tiles overlap by this share of their size, so that rounding lets no line through a seam.
#define SEAM 1e-3F

/// A box round some tiles. The branches within it follow it in the array.
struct oa_branch {
    struct oa_box box;
    uint32_t next;         ///< The first branch that is not within it.
    uint32_t first, count; ///< A leaf's tiles; none for any other branch.
};

static struct oa_box bounds(const struct oa_tile *tiles, uint32_t count)
{
    struct oa_box box = {tiles->corners[0], tiles->corners[0]};
    for (const struct oa_tile *tile = tiles; tile < tiles + count; tile++) {
        for (size_t i = 0; i < 4; i++) {
            box = oa_box_join(box, (struct oa_box){tile->corners[i], tile->corners[i]});
        }
    }
    return box;
}

static bot_vec longest_axis(struct oa_box box)
{
    bot_vec size = oa_box_size(box);
    return size.x >= size.y && size.x >= size.z ? (bot_vec){.x = 1}
           : size.y >= size.z                   ? (bot_vec){.y = 1}
                                                : (bot_vec){.z = 1};
}

/// Moves the tiles of one half of the box to the front, and returns where to divide them.
static uint32_t divide(struct oa_tile *tiles, uint32_t count, struct oa_box box)
{
    bot_vec axis = longest_axis(box);
    float middle = bot_vec_dot(oa_box_centre(box), axis);
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct oa_tile tile = tiles[i];
        if (bot_vec_dot(bot_vec_add(tile.corners[0], tile.corners[2]), axis) / 2 < middle) {
            tiles[i] = tiles[front];
            tiles[front++] = tile;
        }
    }
    // Each side gets a share, which keeps the tree shallow however the tiles lie.
    uint32_t least = 2 + count / 16;
    return front < least ? least : front > count - least ? count - least : front;
}

/// Fills in the branches from `index` on, and returns the index after them.
static uint32_t grow(struct oa_mesh *mesh, uint32_t index, uint32_t first, uint32_t count)
{
    struct oa_branch *branch = &mesh->branches[index];
    struct oa_box box = bounds(&mesh->tiles[first], count);
    *branch = (struct oa_branch){oa_box_grow(box, (bot_vec){1, 1, 1}), index + 1, first, count};
    if (count > TILES_PER_LEAF) {
        uint32_t front = divide(&mesh->tiles[first], count, box);
        uint32_t second = grow(mesh, index + 1, first, front);
        branch->next = grow(mesh, second, first + front, count - front);
        branch->count = 0;
    }
    return branch->next;
}

bool oa_mesh_sort(struct oa_mesh *mesh)
{
    if (mesh->tile_count == 0) {
        return true;
    }
    // No leaf has fewer than two tiles, unless it is the root, so branches do not outnumber tiles.
    mesh->branches = calloc(mesh->tile_count, sizeof *mesh->branches);
    return mesh->branches && grow(mesh, 0, 0, mesh->tile_count);
}

void oa_mesh_clear(struct oa_mesh *mesh)
{
    free(mesh->tiles);
    free(mesh->branches);
    *mesh = (struct oa_mesh){0};
}

static bot_vec cross(bot_vec a, bot_vec b)
{
    return (bot_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Solves `start + t way = u side + v diagonal` by Cramer's rule. All are seen from one corner.
static float clip_to_triangle(bot_vec start, bot_vec way, bot_vec side, bot_vec diagonal,
                              float reach)
{
    bot_vec across = cross(way, diagonal), along = cross(start, side);
    float volume = bot_vec_dot(side, across);
    if (volume == 0) {
        return reach;
    }
    float u = bot_vec_dot(start, across) / volume, v = bot_vec_dot(way, along) / volume;
    float t = bot_vec_dot(diagonal, along) / volume;
    return u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM && t >= 0 && t < reach ? t : reach;
}

static float clip_to_tile(const struct oa_tile *tile, bot_vec from, bot_vec way, float reach)
{
    const bot_vec *corners = tile->corners;
    bot_vec start = bot_vec_sub(from, corners[0]), diagonal = bot_vec_sub(corners[2], corners[0]);
    reach = clip_to_triangle(start, way, bot_vec_sub(corners[1], corners[0]), diagonal, reach);
    return clip_to_triangle(start, way, bot_vec_sub(corners[3], corners[0]), diagonal, reach);
}

float oa_mesh_trace(const struct oa_mesh *mesh, bot_vec from, bot_vec to, float reach)
{
    uint32_t end = mesh->branches ? mesh->branches[0].next : 0;
    for (uint32_t index = 0; index < end;) {
        const struct oa_branch *branch = &mesh->branches[index];
        if (!oa_box_is_met(&branch->box, from, to, reach)) {
            index = branch->next;
            continue;
        }
        for (uint32_t i = 0; i < branch->count; i++) {
            reach =
                clip_to_tile(&mesh->tiles[branch->first + i], from, bot_vec_sub(to, from), reach);
        }
        index++;
    }
    return reach;
}
