// Loading an .aas file, finding the area of a point, and measuring how wide its links are.
#include "connectors/openarena/map/aas.h"

#include "base/array.h"
#include "connectors/openarena/map/lumps.h"

#include <stdlib.h>

#define HEADER_SIZE 124
#define CHECKSUM_OFFSET 8
#define DIRECTORY_OFFSET 12

enum lump {
    LUMP_PLANES = 2,
    LUMP_AREAS = 7,
    LUMP_SETTINGS = 8,
    LUMP_LINKS = 9,
    LUMP_SPLITS = 10,
};

enum area_contents {
    WATER = 1,
    LAVA = 2,
    SLIME = 4,
};

#define AREA_HAS_GROUND 1

#define TRAVEL_TYPE_MASK 0xffffffU
#define CLOSED_TO_RED (1U << 24)
#define CLOSED_TO_BLUE (1U << 25)

struct oa_split {
    struct oa_plane plane;
    int32_t children[2]; ///< Front and back: a later split, 0 for solid, or minus an area.
};

/// Returns false for rocket jumps, the grapple and the like.
static bool read_link_kind(uint32_t travel, bot_link_kind *kind)
{
    static const struct {
        uint32_t travel;
        bot_link_kind kind;
    } kinds[] = {
        {2, BOT_LINK_WALK},      {3, BOT_LINK_CROUCH}, {4, BOT_LINK_BARRIER},   {5, BOT_LINK_GAP},
        {6, BOT_LINK_LADDER},    {7, BOT_LINK_LEDGE},  {8, BOT_LINK_SWIM},      {9, BOT_LINK_SHORE},
        {10, BOT_LINK_TELEPORT}, {11, BOT_LINK_LIFT},  {18, BOT_LINK_JUMP_PAD}, {19, BOT_LINK_LIFT},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].travel == (travel & TRAVEL_TYPE_MASK)) {
            *kind = kinds[i].kind;
            return true;
        }
    }
    return false;
}

static void add_link(struct oa_aas *aas, struct oa_lumps *lumps, const uint8_t *record)
{
    uint32_t travel = oa_u32_at(record + 36);
    bot_link link = {
        .to = oa_lumps_index(lumps, record, aas->node_count),
        .start = oa_lumps_point(lumps, record + 12),
        .end = oa_lumps_point(lumps, record + 24),
        .seconds = (float)oa_u16_at(record + 40) / 100,
        .closed_to = travel & CLOSED_TO_RED    ? BOT_TEAM_RED
                     : travel & CLOSED_TO_BLUE ? BOT_TEAM_BLUE
                                               : BOT_TEAM_NONE,
    };
    if (link.to && read_link_kind(travel, &link.kind)) {
        aas->links[aas->link_count++] = link;
    }
}

static void add_links(struct oa_aas *aas, struct oa_lumps *lumps, const struct oa_lump *links,
                      const uint8_t *settings, bot_node *node)
{
    uint32_t count = oa_u32_at(settings + 20), first = oa_u32_at(settings + 24);
    node->first_link = (uint32_t)aas->link_count;
    if (oa_lumps_require_run(lumps, first, count, links->count) &&
        oa_lumps_require(lumps, aas->link_count + count <= links->count, "areas share links")) {
        for (uint32_t i = 0; i < count; i++) {
            add_link(aas, lumps, oa_lump_record(links, first + i));
        }
    }
    node->link_count = (uint32_t)aas->link_count - node->first_link;
}

static void load_graph(struct oa_aas *aas, struct oa_lumps *lumps)
{
    struct oa_lump areas = oa_lumps_get(lumps, LUMP_AREAS, 48);
    struct oa_lump settings = oa_lumps_get(lumps, LUMP_SETTINGS, 28);
    struct oa_lump links = oa_lumps_get(lumps, LUMP_LINKS, 44);
    oa_lumps_require(lumps, areas.count == settings.count,
                     "its areas and their settings differ in number");
    aas->nodes = oa_lumps_allocate(lumps, &areas, sizeof *aas->nodes);
    aas->links = oa_lumps_allocate(lumps, &links, sizeof *aas->links);
    aas->node_count = areas.count;
    for (size_t i = 1; i < areas.count && !lumps->status; i++) {
        const uint8_t *area = oa_lump_record(&areas, i), *setting = oa_lump_record(&settings, i);
        uint32_t contents = oa_u32_at(setting);
        aas->nodes[i] = (bot_node){
            .min = oa_lumps_point(lumps, area + 12),
            .max = oa_lumps_point(lumps, area + 24),
            .centre = oa_lumps_point(lumps, area + 36),
            .has_floor = oa_u32_at(setting + 4) & AREA_HAS_GROUND,
            .water = contents & WATER,
            .harmful = contents & (LAVA | SLIME),
        };
        add_links(aas, lumps, &links, setting, &aas->nodes[i]);
    }
}

static void load_splits(struct oa_aas *aas, struct oa_lumps *lumps)
{
    struct oa_lump planes = oa_lumps_get(lumps, LUMP_PLANES, 20);
    struct oa_lump lump = oa_lumps_get(lumps, LUMP_SPLITS, 12);
    oa_lumps_require(lumps, lump.count > 1 && aas->node_count > 1, "it has no areas");
    aas->splits = oa_lumps_allocate(lumps, &lump, sizeof *aas->splits);
    for (size_t i = 1; i < lump.count; i++) {
        const uint8_t *record = oa_lump_record(&lump, i);
        aas->splits[i].plane = oa_lumps_plane(lumps, &planes, record);
        for (size_t side = 0; side < 2; side++) {
            int64_t child = aas->splits[i].children[side] = oa_s32_at(record + 4 + 4 * side);
            bool fits = child > 0 ? (size_t)child > i && (size_t)child < lump.count
                                  : (size_t)-child < aas->node_count;
            oa_lumps_require(lumps, fits, "its nodes do not form a tree");
        }
    }
}

/// Copies the header, which version 5 obscures from its ninth byte on.
static bool read_header(const struct oa_file *file, uint8_t header[static HEADER_SIZE])
{
    if (file->size < HEADER_SIZE || memcmp(file->bytes, "EAAS", 4) != 0) {
        return false;
    }
    uint32_t version = oa_u32_at(file->bytes + 4);
    memcpy(header, file->bytes, HEADER_SIZE);
    for (size_t i = 8; version == 5 && i < HEADER_SIZE; i++) {
        header[i] ^= (uint8_t)(119 * (i - 8));
    }
    return version == 4 || version == 5;
}

bot_status oa_aas_load(const struct oa_file *file, struct oa_aas **aas, bot_error *error)
{
    uint8_t header[HEADER_SIZE] = {0};
    struct oa_lumps lumps = {.file = file, .directory = header + DIRECTORY_OFFSET, .error = error};
    *aas = calloc(1, sizeof **aas);
    if (!*aas) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory for %s", file->name);
    }
    oa_lumps_require(&lumps, read_header(file, header), "it is not an area file of version 4 or 5");
    (*aas)->bsp_checksum = oa_u32_at(header + CHECKSUM_OFFSET);
    load_graph(*aas, &lumps);
    load_splits(*aas, &lumps);
    if (lumps.status) {
        oa_aas_destroy(*aas);
        *aas = NULL;
    }
    return lumps.status;
}

void oa_aas_destroy(struct oa_aas *aas)
{
    if (aas) {
        free(aas->nodes);
        free(aas->links);
        free(aas->splits);
        free(aas);
    }
}

bool oa_aas_add_link(struct oa_aas *aas, uint32_t from, bot_link link)
{
    if (!ARRAY_RESERVE(aas->links, aas->link_capacity, aas->link_count + 1)) {
        return false;
    }
    bot_link *links = aas->links;
    uint32_t at = aas->nodes[from].first_link + aas->nodes[from].link_count++;
    memmove(links + at + 1, links + at, (aas->link_count++ - at) * sizeof *links);
    links[at] = link;
    for (size_t later = from + 1; later < aas->node_count; later++) {
        aas->nodes[later].first_link++;
    }
    return true;
}

void oa_aas_drop_links(struct oa_aas *aas, bool (*is_lost)(const bot_link *link, const void *user),
                       const void *user)
{
    uint32_t kept = 0;
    for (bot_node *node = aas->nodes; node < aas->nodes + aas->node_count; node++) {
        const bot_link *links = aas->links + node->first_link;
        node->first_link = kept;
        for (uint32_t i = 0; i < node->link_count; i++) {
            if (!is_lost(&links[i], user)) {
                aas->links[kept++] = links[i];
            }
        }
        node->link_count = kept - node->first_link;
    }
    aas->link_count = kept;
}

uint32_t oa_aas_area_at(const struct oa_aas *aas, bot_vec point)
{
    int32_t index = 1;
    while (index > 0) {
        const struct oa_split *split = &aas->splits[index];
        index = split->children[oa_plane_height(&split->plane, point) <= 0];
    }
    return (uint32_t)-index;
}

/// An area with links that lies `radius` to one side of the point, or 0.
static uint32_t linked_area_around(const struct oa_aas *aas, bot_vec point, float radius)
{
    static const bot_vec compass[] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                      {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (size_t i = 0; i < (radius > 0 ? COUNT_OF(compass) : 1); i++) {
        uint32_t area = oa_aas_area_at(aas, bot_vec_add(point, bot_vec_scale(compass[i], radius)));
        if (aas->nodes[area].link_count > 0) {
            return area;
        }
    }
    return 0;
}

uint32_t oa_aas_locate(const struct oa_aas *aas, bot_vec point)
{
    // Areas stop short of walls and floors by a player's size, so a point that touches one can
    // fall just outside. Further down lies the floor under someone who jumps.
    static const float radii[] = {0, 4, 12, 24};
    static const float rises[] = {0.5F, 12, -16, -40};
    for (size_t r = 0; r < COUNT_OF(radii); r++) {
        for (size_t i = 0; i < COUNT_OF(rises); i++) {
            bot_vec probe = {point.x, point.y, point.z + rises[i]};
            uint32_t area = linked_area_around(aas, probe, radii[r]);
            if (area) {
                return area;
            }
        }
    }
    return oa_aas_area_at(aas, point);
}

// The file gives one point on each border between two areas. How much of the border can be walked
// across, and what lies beside it, is found by probing the tree.

#define WIDEST 1024.0F
#define HALVINGS 9
#define KNEE 12.0F       // probes go this high, to clear a floor that slopes
#define WALL_MARGIN 6.0F // lest a shoulder catch on the corner
#define BRINK_MARGIN 26.0F
#define NARROW_SECONDS 0.15F // what a narrow way beside a drop costs
#define OVERHANG 8.0F
#define SAFE_DROP 40.0F

struct border {
    const struct oa_aas *aas;
    uint32_t from, to;
    bot_vec before, after; ///< A point on each side.
    bot_vec ahead;
};

static bot_vec moved(bot_vec point, bot_vec way, float distance)
{
    return bot_vec_add(point, bot_vec_scale(way, distance));
}

/// Areas are convex, so the two meet along one stretch.
static float extent(const struct border *border, bot_vec side)
{
    float known = 0, step = WIDEST;
    for (int i = 0; i < HALVINGS; i++) {
        step /= 2;
        if (oa_aas_area_at(border->aas, moved(border->before, side, known + step)) ==
                border->from &&
            oa_aas_area_at(border->aas, moved(border->after, side, known + step)) == border->to) {
            known += step;
        }
    }
    return known;
}

/// Whether a player here would fall, burn, or be thrown or teleported.
static bool is_treacherous(const struct oa_aas *aas, bot_vec point)
{
    uint32_t area = oa_aas_area_at(aas, point);
    const bot_node *node = &aas->nodes[area];
    bot_link_kind exit = node->link_count ? aas->links[node->first_link].kind : BOT_LINK_WALK;
    point.z -= KNEE + SAFE_DROP;
    return area && (node->harmful || exit == BOT_LINK_JUMP_PAD || exit == BOT_LINK_TELEPORT ||
                    oa_aas_area_at(aas, point));
}

/// How far to one side the border may be crossed. It is negative if the file's own point is too
/// near the edge.
static float room(const struct border *border, bot_vec side, bool *brink)
{
    float reach = extent(border, side);
    for (int half = 1; half <= 2; half++) {
        float beyond = BRINK_MARGIN * (float)half / 2;
        bot_vec point = moved(border->after, side, reach + beyond);
        if (is_treacherous(border->aas, point) ||
            is_treacherous(border->aas, moved(point, border->ahead, -BRINK_MARGIN)) ||
            is_treacherous(border->aas, moved(point, border->ahead, BRINK_MARGIN / 2))) {
            *brink = true;
            return reach - (half == 1 ? BRINK_MARGIN : BRINK_MARGIN / 2);
        }
    }
    return reach - WALL_MARGIN;
}

static void measure(const struct oa_aas *aas, uint32_t from, bot_link *link)
{
    bot_vec ahead = bot_vec_unit(bot_vec_flat(bot_vec_sub(link->end, link->start)));
    bot_vec left = {-ahead.y, ahead.x, 0}, up = {.z = 1};
    struct border border = {
        aas,
        from,
        link->to,
        moved(moved(link->start, ahead, -1), up, KNEE),
        moved(moved(link->start, ahead, 1), up, KNEE + link->end.z - link->start.z),
        ahead};
    link->left = room(&border, left, &link->brink);
    link->right = room(&border, bot_vec_scale(left, -1), &link->brink);
    if (link->left + link->right < 0) {
        link->left = (link->left - link->right) / 2;
        link->right = -link->left;
        link->seconds += link->brink ? NARROW_SECONDS : 0;
    }
}

/// Some ledges start in the air, straight above their end, which leaves no way to head. This moves
/// the start back to the edge.
static void find_edge(const struct oa_aas *aas, uint32_t from, bot_link *link)
{
    if (hypotf(link->end.x - link->start.x, link->end.y - link->start.y) > 0.5F) {
        return;
    }
    bot_vec inward = {0};
    for (int turn = 0; turn < 16; turn++) {
        bot_vec way = bot_angles_direction((bot_angles){.yaw = 22.5F * (float)turn});
        bot_vec probe = moved(link->start, way, 2 * OVERHANG);
        probe.z += KNEE;
        inward = oa_aas_area_at(aas, probe) == from ? bot_vec_add(inward, way) : inward;
    }
    link->start = moved(link->start, bot_vec_unit(inward), OVERHANG);
}

/// A ledge can be left wherever the same area lies below.
static void measure_ledge(const struct oa_aas *aas, uint32_t from, bot_link *link)
{
    bot_vec way = bot_vec_flat(bot_vec_sub(link->end, link->start)), ahead = bot_vec_unit(way);
    bot_vec left = {-ahead.y, ahead.x, 0}, up = {.z = 1};
    struct border border = {aas,
                            from,
                            link->to,
                            moved(moved(link->start, ahead, -2), up, KNEE),
                            moved(link->end, up, KNEE),
                            ahead};
    if (bot_vec_length(way) < 2 * OVERHANG) {
        link->left = fmaxf(extent(&border, left) - BRINK_MARGIN, 0);
        link->right = fmaxf(extent(&border, bot_vec_scale(left, -1)) - BRINK_MARGIN, 0);
    }
}

void oa_aas_measure_links(struct oa_aas *aas)
{
    for (uint32_t from = 1; from < aas->node_count; from++) {
        const bot_node *node = &aas->nodes[from];
        for (uint32_t i = node->first_link; i < node->first_link + node->link_count; i++) {
            bot_link *link = &aas->links[i];

            if (link->kind == BOT_LINK_WALK) {
                measure(aas, from, link);
            } else if (link->kind == BOT_LINK_LEDGE) {
                find_edge(aas, from, link);
                measure_ledge(aas, from, link);
            }
        }
    }
}
