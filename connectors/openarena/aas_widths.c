// The file gives one point on each border between two areas. How much of the border can be walked
// across, and what lies beside it, is found by probing the tree.
#include "connectors/openarena/aas.h"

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
