// Loading a .bsp file, and tracing lines through its brushes and curves.
#include "connectors/openarena/map/bsp.h"

#include "connectors/openarena/map/curves.h"
#include "connectors/openarena/map/lumps.h"

#include <nettle/md4.h>
#include <stdlib.h>

#define VERSION 46
#define HEADER_SIZE (8 + 17 * 8)

enum lump {
    LUMP_ENTITIES = 0,
    LUMP_SHADERS = 1,
    LUMP_PLANES = 2,
    LUMP_NODES = 3,
    LUMP_LEAVES = 4,
    LUMP_LEAF_BRUSHES = 6,
    LUMP_MODELS = 7,
    LUMP_BRUSHES = 8,
    LUMP_SIDES = 9,
    LUMP_VERTICES = 10,
    LUMP_SURFACES = 13,
};

enum contents {
    SOLID = 1,
    LIQUID = 8 | 16 | 32,
};

struct node {
    struct oa_plane plane;
    int32_t children[2]; ///< Front and back. A negative one is the leaf `~child`.
    uint32_t depth;
};

struct run {
    uint32_t first, count;
};

/// A convex solid: all that lies behind each of its sides.
struct brush {
    struct run sides;
    uint32_t contents;
};

struct leaf {
    struct run brushes; ///< Of `leaf_brushes`.
    bool is_blind_spot;
};

struct model {
    struct oa_box box;
    struct run brushes;
    struct oa_mesh curves;
};

struct oa_bsp {
    struct node *nodes;
    struct leaf *leaves;
    uint32_t *leaf_brushes;
    struct brush *brushes;
    struct oa_plane *sides;
    struct model *models;
    size_t model_count;
    char *entities;
};

static struct run read_run(struct oa_lumps *lumps, const uint8_t *at, size_t count)
{
    struct run run = {oa_u32_at(at), oa_u32_at(at + 4)};
    oa_lumps_require_run(lumps, run.first, run.count, count);
    return run;
}

// Each loader returns the count of its records, against which the next checks its indexes.

static size_t load_sides(struct oa_bsp *bsp, struct oa_lumps *lumps, const struct oa_lump *planes)
{
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_SIDES, 8);
    bsp->sides = oa_lumps_allocate(lumps, &lump, sizeof *bsp->sides);
    for (size_t i = 0; i < lump.count; i++) {
        bsp->sides[i] = oa_lumps_plane(lumps, planes, oa_lump_record(&lump, i));
    }
    return lump.count;
}

static size_t load_brushes(struct oa_bsp *bsp, struct oa_lumps *lumps, size_t side_count)
{
    struct oa_lump shaders = oa_lumps_get(lumps, LUMP_SHADERS, 72);
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_BRUSHES, 12);
    bsp->brushes = oa_lumps_allocate(lumps, &lump, sizeof *bsp->brushes);
    for (size_t i = 0; i < lump.count; i++) {
        const uint8_t *record = oa_lump_record(&lump, i);
        struct run sides = read_run(lumps, record, side_count);
        uint32_t shader = oa_lumps_index(lumps, record + 8, shaders.count);
        if (!lumps->status && sides.count > 0) {
            bsp->brushes[i] =
                (struct brush){sides, oa_u32_at(oa_lump_record(&shaders, shader) + 68)};
        }
    }
    return lump.count;
}

static size_t load_leaves(struct oa_bsp *bsp, struct oa_lumps *lumps, size_t brush_count)
{
    struct oa_lump members = oa_lumps_get(lumps, LUMP_LEAF_BRUSHES, 4);
    bsp->leaf_brushes = oa_lumps_allocate(lumps, &members, sizeof *bsp->leaf_brushes);
    for (size_t i = 0; i < members.count; i++) {
        bsp->leaf_brushes[i] = oa_lumps_index(lumps, oa_lump_record(&members, i), brush_count);
    }
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_LEAVES, 48);
    bsp->leaves = oa_lumps_allocate(lumps, &lump, sizeof *bsp->leaves);
    for (size_t i = 0; i < lump.count; i++) {
        const uint8_t *record = oa_lump_record(&lump, i);
        int32_t cluster = oa_s32_at(record), area = oa_s32_at(record + 4);
        bsp->leaves[i] =
            (struct leaf){read_run(lumps, record + 40, members.count), cluster >= 0 && area < 0};
    }
    return lump.count;
}

/// A child comes after its one parent, so that a walk down the tree ends, and ends soon.
static void adopt(struct oa_bsp *bsp, struct oa_lumps *lumps, size_t parent, size_t child,
                  size_t node_count)
{
    bool in_order = child > parent && child < node_count && bsp->nodes[child].depth == 0;
    if (oa_lumps_require(lumps, in_order, "its nodes do not form a tree")) {
        bsp->nodes[child].depth = bsp->nodes[parent].depth + 1;
        oa_lumps_require(lumps, bsp->nodes[child].depth < OA_MAX_TREE_DEPTH,
                         "its tree has more than 1000 levels");
    }
}

static void load_nodes(struct oa_bsp *bsp, struct oa_lumps *lumps, const struct oa_lump *planes,
                       size_t leaf_count)
{
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_NODES, 36);
    oa_lumps_require(lumps, lump.count > 0, "it has no nodes");
    bsp->nodes = oa_lumps_allocate(lumps, &lump, sizeof *bsp->nodes);
    for (size_t i = 0; i < lump.count; i++) {
        const uint8_t *record = oa_lump_record(&lump, i);
        bsp->nodes[i].plane = oa_lumps_plane(lumps, planes, record);
        for (size_t side = 0; side < 2; side++) {
            int32_t child = bsp->nodes[i].children[side] = oa_s32_at(record + 4 + 4 * side);
            if (child < 0) {
                oa_lumps_require_run(lumps, (uint32_t)~child, 1, leaf_count);
            } else {
                adopt(bsp, lumps, i, (size_t)child, lump.count);
            }
        }
    }
}

static void load_models(struct oa_bsp *bsp, struct oa_lumps *lumps, size_t brush_count)
{
    struct oa_patches patches = {.lumps = lumps};
    patches.shaders = oa_lumps_get(lumps, LUMP_SHADERS, 72);
    patches.vertices = oa_lumps_get(lumps, LUMP_VERTICES, 44);
    patches.surfaces = oa_lumps_get(lumps, LUMP_SURFACES, 104);
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_MODELS, 40);
    bsp->models = oa_lumps_allocate(lumps, &lump, sizeof *bsp->models);
    bsp->model_count = lump.count;
    for (size_t i = 0; i < lump.count; i++) {
        const uint8_t *record = oa_lump_record(&lump, i);
        bsp->models[i] = (struct model){
            .box = {oa_lumps_point(lumps, record), oa_lumps_point(lumps, record + 12)},
            .brushes = read_run(lumps, record + 32, brush_count),
            .curves = oa_patches_cut(&patches, oa_u32_at(record + 24), oa_u32_at(record + 28)),
        };
    }
}

static void load_entities(struct oa_bsp *bsp, struct oa_lumps *lumps)
{
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_ENTITIES, 1);
    bsp->entities = oa_lumps_allocate(lumps, &lump, 1);
    if (bsp->entities) {
        memcpy(bsp->entities, lump.bytes, lump.count);
    }
}

bot_status oa_bsp_load(const struct oa_file *file, struct oa_bsp **bsp, bot_error *error)
{
    struct oa_lumps lumps = {.file = file, .error = error};
    *bsp = NULL;
    bool is_bsp = file->size >= HEADER_SIZE && memcmp(file->bytes, "IBSP", 4) == 0 &&
                  oa_u32_at(file->bytes + 4) == VERSION;
    if (!oa_lumps_require(&lumps, is_bsp, "it is not a map of version 46")) {
        return lumps.status;
    }
    struct oa_bsp *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory for %s", file->name);
    }
    lumps.directory = file->bytes + 8;
    struct oa_lump planes = oa_lumps_get(&lumps, LUMP_PLANES, 16);
    size_t side_count = load_sides(loaded, &lumps, &planes);
    size_t brush_count = load_brushes(loaded, &lumps, side_count);
    size_t leaf_count = load_leaves(loaded, &lumps, brush_count);
    load_nodes(loaded, &lumps, &planes, leaf_count);
    load_models(loaded, &lumps, brush_count);
    load_entities(loaded, &lumps);
    if (lumps.status) {
        oa_bsp_destroy(loaded);
        return lumps.status;
    }
    *bsp = loaded;
    return BOT_OK;
}

uint32_t oa_bsp_checksum(const struct oa_file *file)
{
    struct md4_ctx hash;
    uint8_t digest[MD4_DIGEST_SIZE];
    md4_init(&hash);
    md4_update(&hash, file->size, file->bytes);
    md4_digest(&hash, sizeof digest, digest);
    return oa_u32_at(digest) ^ oa_u32_at(digest + 4) ^ oa_u32_at(digest + 8) ^
           oa_u32_at(digest + 12);
}

void oa_bsp_destroy(struct oa_bsp *bsp)
{
    if (bsp) {
        for (size_t i = 0; i < bsp->model_count; i++) {
            oa_mesh_clear(&bsp->models[i].curves);
        }
        free(bsp->nodes);
        free(bsp->leaves);
        free(bsp->leaf_brushes);
        free(bsp->brushes);
        free(bsp->sides);
        free(bsp->models);
        free(bsp->entities);
        free(bsp);
    }
}

const char *oa_bsp_entities(const struct oa_bsp *bsp)
{
    return bsp->entities;
}

size_t oa_bsp_model_count(const struct oa_bsp *bsp)
{
    return bsp->model_count;
}

struct oa_box oa_bsp_model_box(const struct oa_bsp *bsp, uint32_t model)
{
    return bsp->models[model].box;
}

struct ray {
    const struct oa_bsp *bsp;
    bot_vec from, to;
    uint32_t contents; ///< What stops it.
    float reach;       ///< The nearest hit so far.
};

static void clip_to_brush(struct ray *ray, const struct brush *brush)
{
    if (!(brush->contents & ray->contents)) {
        return;
    }
    float enter = 0, leave = ray->reach;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        const struct oa_plane *side = &ray->bsp->sides[brush->sides.first + i];
        float a = oa_plane_height(side, ray->from), b = oa_plane_height(side, ray->to);
        if (a > 0 && b > 0) {
            return;
        }
        if (a > 0) {
            enter = fmaxf(enter, a / (a - b));
        } else if (b > 0) {
            leave = fminf(leave, a / (a - b));
        }
    }
    if (enter <= leave) {
        ray->reach = enter;
    }
}

static void clip_to_leaf(struct ray *ray, struct run leaf)
{
    for (uint32_t i = 0; i < leaf.count; i++) {
        clip_to_brush(ray, &ray->bsp->brushes[ray->bsp->leaf_brushes[leaf.first + i]]);
    }
}

/// Follows the part of the ray from `start` to `end` down from a node, nearer side first.
static void descend(struct ray *ray, int32_t index, float start, float end)
{
    // Brushes end on the planes of nodes, so each side is taken to reach a little past its plane.
    const float overlap = 1;
    if (start > end || start >= ray->reach) {
        return;
    }
    if (index < 0) {
        clip_to_leaf(ray, ray->bsp->leaves[~index].brushes);
        return;
    }
    const struct node *node = &ray->bsp->nodes[index];
    float height = oa_plane_height(&node->plane, ray->from);
    float climb = oa_plane_height(&node->plane, ray->to) - height;
    bool near = climb > 0; // A ray that climbs meets the back first.
    float depth = near ? -height : height, rate = fmaxf(fabsf(climb), 1e-6F);
    descend(ray, node->children[near], start, fminf(end, (depth + overlap) / rate));
    descend(ray, node->children[!near], fmaxf(start, (depth - overlap) / rate), end);
}

static float cast(const struct oa_bsp *bsp, bot_vec from, bot_vec to, uint32_t contents)
{
    struct ray ray = {bsp, from, to, contents, .reach = 1};
    descend(&ray, 0, 0, 1);
    return ray.reach;
}

float oa_bsp_trace(const struct oa_bsp *bsp, bot_vec from, bot_vec to)
{
    float reach = cast(bsp, from, to, SOLID);
    return bsp->model_count ? oa_mesh_trace(&bsp->models[0].curves, from, to, reach) : reach;
}

float oa_bsp_trace_model(const struct oa_bsp *bsp, uint32_t model, bot_vec from, bot_vec to)
{
    struct ray ray = {bsp, from, to, SOLID, .reach = 1};
    if (oa_box_is_met(&bsp->models[model].box, from, to, 1)) {
        struct run run = bsp->models[model].brushes;
        for (uint32_t i = 0; i < run.count; i++) {
            clip_to_brush(&ray, &bsp->brushes[run.first + i]);
        }
    }
    return oa_mesh_trace(&bsp->models[model].curves, from, to, ray.reach);
}

bool oa_bsp_is_blind_spot(const struct oa_bsp *bsp, bot_vec eye)
{
    int32_t index = 0;
    while (index >= 0) {
        index = bsp->nodes[index].children[oa_plane_height(&bsp->nodes[index].plane, eye) < 0];
    }
    return bsp->leaves[~index].is_blind_spot;
}

bool oa_bsp_is_liquid(const struct oa_bsp *bsp, bot_vec point)
{
    return cast(bsp, point, point, LIQUID) < 1;
}
