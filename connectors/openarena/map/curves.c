// Cutting a map's solid curved surfaces into tiles, and tracing lines against those.
#include "connectors/openarena/map/curves.h"

#include <stdlib.h>

// Meshes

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

// Cutting patches into tiles

#define SURFACE_IS_PATCH 2
#define CONTENTS_SOLID 1

/// A curve is halved until it strays less than this from its tiles. The server's bullets strike
/// such tiles, and not the smooth curve that is drawn.
#define TOLERANCE 16
#define MAX_STEPS 8

/// A grid of control points. Each three by three are a piece, which is quadratic both ways and
/// shares its edges with its neighbours.
struct patch {
    const struct oa_lump *vertices;
    uint32_t first, width, height;
    uint32_t steps[2]; ///< Across and down a piece. All pieces are cut alike, so no cracks open.
};

static bot_vec control(const struct patch *patch, uint32_t column, uint32_t row)
{
    return oa_vec_at(oa_lump_record(patch->vertices, patch->first + row * patch->width + column));
}

/// The length of `a - b - c + d`, which is four times how far a curve or a twist strays.
static float bend(bot_vec a, bot_vec b, bot_vec c, bot_vec d)
{
    return bot_distance(bot_vec_add(a, d), bot_vec_add(b, c));
}

/// Cutting a curve into n steps brings it n squared times closer.
static uint32_t steps_for(float worst_bend)
{
    uint32_t steps = 1;
    while (steps < MAX_STEPS && worst_bend / 4 >= (float)(TOLERANCE * steps * steps)) {
        steps *= 2;
    }
    return steps;
}

static void choose_steps(struct patch *patch)
{
    float across = 0, down = 0, twist = 0;
    for (uint32_t y = 0; y + 2 < patch->height; y += 2) {
        for (uint32_t x = 0; x + 2 < patch->width; x += 2) {
            for (uint32_t i = 0; i < 3; i++) {
                bot_vec mid = control(patch, x + 1, y + i);
                across = fmaxf(
                    across, bend(control(patch, x, y + i), mid, mid, control(patch, x + 2, y + i)));
                mid = control(patch, x + i, y + 1);
                down = fmaxf(
                    down, bend(control(patch, x + i, y), mid, mid, control(patch, x + i, y + 2)));
            }
            twist = fmaxf(twist, bend(control(patch, x, y), control(patch, x + 2, y),
                                      control(patch, x, y + 2), control(patch, x + 2, y + 2)));
        }
    }
    patch->steps[0] = steps_for(fmaxf(across, twist));
    patch->steps[1] = steps_for(fmaxf(down, twist));
}

static bool is_side(uint32_t length)
{
    return length >= 3 && length <= OA_MAX_PATCH_SIDE && length % 2 == 1;
}

/// Returns false if the surface is no solid patch, or is at fault.
static bool read_patch(struct oa_patches *patches, size_t index, struct patch *patch)
{
    struct oa_lumps *lumps = patches->lumps;
    const uint8_t *record = oa_lump_record(&patches->surfaces, index);
    if (oa_u32_at(record + 8) != SURFACE_IS_PATCH) {
        return false;
    }
    uint32_t shader = oa_lumps_index(lumps, record, patches->shaders.count);
    if (lumps->status ||
        !(oa_u32_at(oa_lump_record(&patches->shaders, shader) + 68) & CONTENTS_SOLID)) {
        return false;
    }
    *patch = (struct patch){&patches->vertices, .first = oa_u32_at(record + 12),
                            .width = oa_u32_at(record + 96), .height = oa_u32_at(record + 100)};
    uint32_t points = patch->width * patch->height;
    oa_lumps_require(lumps, is_side(patch->width) && is_side(patch->height),
                     "a side of a curved surface is not an odd number of points from 3 to 129");
    oa_lumps_require_run(lumps, patch->first, points, patches->vertices.count);
    for (uint32_t i = 0; i < points && !lumps->status; i++) {
        oa_lumps_point(lumps, oa_lump_record(&patches->vertices, patch->first + i));
    }
    if (lumps->status) {
        return false;
    }
    choose_steps(patch);
    return true;
}

static uint32_t column_count(const struct patch *patch)
{
    return patch->width / 2 * patch->steps[0];
}

static uint32_t row_count(const struct patch *patch)
{
    return patch->height / 2 * patch->steps[1];
}

static bot_vec blend(const bot_vec points[static 3], float t)
{
    bot_vec ends =
        bot_vec_add(bot_vec_scale(points[0], (1 - t) * (1 - t)), bot_vec_scale(points[2], t * t));
    return bot_vec_add(ends, bot_vec_scale(points[1], 2 * t * (1 - t)));
}

/// Returns the first control point of the piece in which a step ends, and how far into it that is.
static uint32_t find_piece(uint32_t step, uint32_t steps_per_piece, float *t)
{
    uint32_t piece = step ? (step - 1) / steps_per_piece : 0;
    *t = (float)(step - piece * steps_per_piece) / (float)steps_per_piece;
    return 2 * piece;
}

static bot_vec corner(const struct patch *patch, uint32_t column, uint32_t row)
{
    float across, down;
    uint32_t x = find_piece(column, patch->steps[0], &across);
    uint32_t y = find_piece(row, patch->steps[1], &down);
    bot_vec curve[3];
    for (uint32_t i = 0; i < 3; i++) {
        bot_vec line[] = {control(patch, x, y + i), control(patch, x + 1, y + i),
                          control(patch, x + 2, y + i)};
        curve[i] = blend(line, across);
    }
    return blend(curve, down);
}

static void cut(const struct patch *patch, struct oa_mesh *mesh)
{
    for (uint32_t y = 0; y < row_count(patch); y++) {
        for (uint32_t x = 0; x < column_count(patch); x++) {
            mesh->tiles[mesh->tile_count++] =
                (struct oa_tile){{corner(patch, x, y), corner(patch, x + 1, y),
                                  corner(patch, x + 1, y + 1), corner(patch, x, y + 1)}};
        }
    }
}

static size_t count_tiles(struct oa_patches *patches, uint32_t first, uint32_t count)
{
    struct oa_lumps *lumps = patches->lumps;
    size_t before = patches->tiles_cut;
    patches->surfaces_read += count;
    oa_lumps_require_run(lumps, first, count, patches->surfaces.count);
    oa_lumps_require(lumps, patches->surfaces_read <= patches->surfaces.count,
                     "models share surfaces");
    struct patch patch;
    for (uint32_t i = 0; i < count && !lumps->status; i++) {
        if (read_patch(patches, first + i, &patch)) {
            patches->tiles_cut += (size_t)row_count(&patch) * column_count(&patch);
            oa_lumps_require(lumps, patches->tiles_cut <= OA_MAX_TILES,
                             "its curved surfaces make more than 500000 tiles");
        }
    }
    return lumps->status ? 0 : patches->tiles_cut - before;
}

struct oa_mesh oa_patches_cut(struct oa_patches *patches, uint32_t first, uint32_t count)
{
    struct oa_mesh mesh = {0};
    size_t tile_count = count_tiles(patches, first, count);
    if (tile_count == 0) {
        return mesh;
    }
    mesh.tiles = calloc(tile_count, sizeof *mesh.tiles);
    struct patch patch;
    for (uint32_t i = 0; mesh.tiles && i < count; i++) {
        if (read_patch(patches, first + i, &patch)) {
            cut(&patch, &mesh);
        }
    }
    if (!mesh.tiles || !oa_mesh_sort(&mesh)) {
        struct oa_lumps *lumps = patches->lumps;
        lumps->status =
            bot_fail(lumps->error, BOT_ERROR_MEMORY, "out of memory for %s", lumps->file->name);
    }
    return mesh;
}
