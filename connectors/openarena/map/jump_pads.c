// Links for the jump pads that a map's .aas file lacks, or is wrong about under another gravity.
#include "connectors/openarena/map/level.h"

#include "connectors/openarena/common/text.h"

#include <botwright/bot/connector.h>

#include <stdlib.h>
#include <string.h>

#define MAX_PADS 256
#define MAX_RIM 16 // areas round one pad
#define STEP_SECONDS 0.01F
#define MAX_STEPS 800
#define STEERING 120.0F  // a third of what a player in the air has, so as to leave some in hand
#define COMPASS 8        // directions in which to steer
#define WORTHWHILE 96.0F // a throw must end so far from the pad
#define FIXED_SECONDS 0.5F
#define TRESPASS_SECONDS 2.0F // what it costs to be thrown while walking by

struct pad {
    struct oa_box reach; ///< Where a player's position is who touches it.
    uint32_t model;
    bot_vec to_apex; ///< From its middle to the top of the arc that it is aimed for.
    bot_vec start, velocity;
    uint32_t node;
    float gravity;
};

static bool find_target(const struct oa_bsp *bsp, const char *name, bot_vec *point)
{
    const char *cursor = oa_bsp_entities(bsp);
    char value[OA_VALUE_SIZE];
    for (const char *block; (block = oa_next_block(&cursor));) {
        if (oa_block_text(block, "targetname", value) && strcmp(value, name) == 0) {
            *point = oa_block_point(block, "origin");
            return true;
        }
    }
    return false;
}

static bool read_pad(const struct oa_bsp *bsp, const char *block, struct pad *pad)
{
    char value[OA_VALUE_SIZE];
    bot_vec apex;
    if (!oa_block_text(block, "classname", value) || strcmp(value, "trigger_push") != 0 ||
        !oa_block_text(block, "target", value) || !find_target(bsp, value, &apex) ||
        !oa_block_text(block, "model", value) || *value != '*') {
        return false;
    }
    unsigned long model = strtoul(value + 1, NULL, 10);
    if (model >= oa_bsp_model_count(bsp)) {
        return false;
    }
    struct oa_box box =
        oa_box_shift(oa_bsp_model_box(bsp, (uint32_t)model), oa_block_point(block, "origin"));
    pad->model = (uint32_t)model;
    pad->to_apex = bot_vec_sub(apex, oa_box_centre(box));
    pad->reach = oa_box_grow(box, (bot_vec){OA_PLAYER_RADIUS, OA_PLAYER_RADIUS, OA_PLAYER_ABOVE});
    pad->reach.max.z = box.max.z + OA_PLAYER_BELOW;
    return pad->to_apex.z > 1;
}

/// Lists the map's pads, and returns how many they are.
static size_t read_pads(const struct oa_bsp *bsp, struct pad pads[static MAX_PADS])
{
    size_t count = 0;
    const char *cursor = oa_bsp_entities(bsp);
    for (const char *block; count < MAX_PADS && (block = oa_next_block(&cursor));) {
        count += read_pad(bsp, block, &pads[count]);
    }
    return count;
}

float oa_pads_gravity(const struct oa_bsp *bsp, const struct oa_entity *baselines)
{
    struct pad pads[MAX_PADS];
    size_t count = read_pads(bsp, pads);
    for (const struct oa_entity *seen = baselines; seen < baselines + OA_ENTITY_NUMBERS; seen++) {
        for (size_t i = 0; seen->type == OA_TYPE_JUMP_PAD && i < count; i++) {
            if ((uint32_t)seen->model == pads[i].model) {
                return roundf(seen->lift * seen->lift / (2 * pads[i].to_apex.z));
            }
        }
    }
    return OA_USUAL_GRAVITY;
}

static void aim(struct pad *pad, struct oa_gravity gravity)
{
    bot_vec way = pad->to_apex;
    float seconds = sqrtf(2 * way.z / gravity.at_start);
    pad->velocity = (bot_vec){way.x / seconds, way.y / seconds, gravity.at_start * seconds};
    pad->gravity = gravity.now;
}

static bool is_throw_of(const bot_link *link, const void *user)
{
    const struct pad *pad = user;
    return link->kind == BOT_LINK_JUMP_PAD &&
           oa_box_distance(pad->reach, link->start) < OA_PLAYER_ABOVE;
}

static bool is_known(const struct oa_aas *aas, const struct pad *pad)
{
    for (const bot_link *link = aas->links; link < aas->links + aas->link_count; link++) {
        if (is_throw_of(link, pad)) {
            return true;
        }
    }
    return false;
}

/// Finds the lowest place in the pad's middle where a player can stand.
static bool find_footing(const struct oa_aas *aas, struct pad *pad)
{
    pad->start = oa_box_centre(pad->reach);
    for (int step = 0; step < MAX_STEPS; step++) {
        pad->start.z = pad->reach.min.z + (float)(2 * step);
        pad->node = oa_aas_area_at(aas, pad->start);
        if (aas->nodes[pad->node].has_floor) {
            return pad->start.z <= pad->reach.max.z;
        }
    }
    return false;
}

/// Moves along one axis, or stops against what is in the way.
static bool slide(const struct oa_aas *aas, bot_vec *position, float *coordinate, float *speed)
{
    float before = *coordinate;
    *coordinate += *speed * STEP_SECONDS;
    if (oa_aas_area_at(aas, *position)) {
        return true;
    }
    *coordinate = before;
    *speed = 0;
    return false;
}

/// Follows a throw, steered by `push`, to its end. The link leads to node 0 if there is none.
static bot_link fly(const struct oa_aas *aas, const struct pad *pad, bot_vec push)
{
    bot_link link = {.kind = BOT_LINK_JUMP_PAD, .start = pad->start, .end = pad->start};
    bot_vec velocity = pad->velocity, *at = &link.end;
    push.z = -pad->gravity;
    for (int step = 0; step < MAX_STEPS; step++) {
        velocity = oa_box_distance(pad->reach, *at) > 0
                       ? bot_vec_add(velocity, bot_vec_scale(push, STEP_SECONDS))
                       : pad->velocity;
        bool falls = velocity.z < 0;
        slide(aas, at, &at->x, &velocity.x);
        slide(aas, at, &at->y, &velocity.y);
        if (!slide(aas, at, &at->z, &velocity.z) && falls) {
            link.to = oa_aas_area_at(aas, *at);
            link.seconds = FIXED_SECONDS + (float)step * STEP_SECONDS;
            break;
        }
    }
    return link;
}

static bool is_worth_adding(const struct oa_aas *aas, const struct pad *pad, const bot_link *link)
{
    const bot_node *from = &aas->nodes[pad->node], *to = &aas->nodes[link->to];
    for (uint32_t i = from->first_link; i < from->first_link + from->link_count; i++) {
        if (aas->links[i].to == link->to) {
            return false;
        }
    }
    return to->has_floor && !to->harmful && bot_distance(link->start, link->end) > WORTHWHILE;
}

/// The throw as it comes, and those that steering can lift onto something higher.
static bool add_links(struct oa_aas *aas, const struct pad *pad)
{
    bot_link plain = fly(aas, pad, (bot_vec){0});
    float height = plain.to ? plain.end.z : pad->start.z; // Left alone, it may bounce for ever.
    bool has_room = !is_worth_adding(aas, pad, &plain) || oa_aas_add_link(aas, pad->node, plain);
    for (int turn = 0; turn < COMPASS && has_room; turn++) {
        bot_vec way = bot_angles_direction((bot_angles){.yaw = 360.0F * (float)turn / COMPASS});
        bot_link link = fly(aas, pad, bot_vec_scale(way, STEERING));
        if (link.end.z > height + WORTHWHILE && is_worth_adding(aas, pad, &link)) {
            has_room = oa_aas_add_link(aas, pad->node, link);
        }
    }
    return has_room;
}

static void discourage_walks_across(struct oa_aas *aas, const struct pad *pad)
{
    for (bot_link *link = aas->links; link < aas->links + aas->link_count; link++) {
        if (link->kind == BOT_LINK_WALK && oa_box_distance(pad->reach, link->start) == 0) {
            link->seconds += TRESPASS_SECONDS;
        }
    }
}

/// A pad may be a floor, or a well whose rim is all that can be stood on.
static bool add_pad(struct oa_aas *aas, struct pad pad)
{
    discourage_walks_across(aas, &pad);
    bool has_room = !find_footing(aas, &pad) || add_links(aas, &pad);
    int count = 0;
    for (pad.node = 1; pad.node < aas->node_count && count < MAX_RIM && has_room; pad.node++) {
        const bot_node *node = &aas->nodes[pad.node];
        pad.start = (bot_vec){node->centre.x, node->centre.y, node->min.z + 1};
        if (node->has_floor && !node->link_count && oa_box_distance(pad.reach, pad.start) == 0) {
            has_room = add_links(aas, &pad);
            count++;
        }
    }
    return has_room;
}

bot_status oa_pads_link(struct oa_aas *aas, const struct oa_bsp *bsp, struct oa_gravity gravity,
                        bot_error *error)
{
    struct pad pads[MAX_PADS];
    size_t count = read_pads(bsp, pads);
    // The file's arcs hold under any gravity, so long as the pads are aimed for it.
    for (size_t i = 0; i < count && gravity.now != gravity.at_start; i++) {
        oa_aas_drop_links(aas, is_throw_of, &pads[i]);
    }
    for (size_t i = 0; i < count && gravity.at_start > 0; i++) {
        aim(&pads[i], gravity);
        if (!is_known(aas, &pads[i]) && !add_pad(aas, pads[i])) {
            return bot_fail(error, BOT_ERROR_MEMORY, "out of memory for jump pads");
        }
    }
    return BOT_OK;
}
