// What a map's entities mean its movers to do.
#include "connectors/openarena/movers.h"

#include "connectors/openarena/blocks.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// Four times as many entities as the game can hold at once.
#define MAX_PARTS 4096

/// The search for what opens a door looks through so many relays.
#define MAX_RELAYS 16

/// A train's path is followed for so many corners.
#define MAX_CORNERS 64

#define STARTS_OPEN 1 ///< Among a door's `spawnflags`.
#define DEFAULT_LIP 8

/// An entity that has a shape or acts on another.
struct part {
    const char *block;
    uint32_t model; ///< Or 0.
    char class[OA_VALUE_SIZE], name[OA_VALUE_SIZE], target[OA_VALUE_SIZE], team[OA_VALUE_SIZE];
};

struct plan {
    struct oa_movers *movers;
    struct part *parts;
    size_t count;
};

/// A way to set a mover going.
struct control {
    enum {
        UNUSABLE,
        DISTANT_TRIGGER,
        SHOT_BUTTON,
        TOUCHED_BUTTON,
        OWN
    } merit;
    bot_opener opener;
    bot_vec point;
};

static bool is_same(const char *name, const char *other)
{
    return *name && strcasecmp(name, other) == 0;
}

static bool read_part(const struct oa_bsp *bsp, const char *block, struct part *part)
{
    char model[OA_VALUE_SIZE];
    oa_block_text(block, "model", model);
    unsigned long number = *model == '*' ? strtoul(model + 1, NULL, 10) : 0;
    part->block = block;
    part->model = number < OA_MODELS && number < oa_bsp_model_count(bsp) ? (uint32_t)number : 0;
    oa_block_text(block, "classname", part->class);
    oa_block_text(block, "targetname", part->name);
    oa_block_text(block, "target", part->target);
    oa_block_text(block, "team", part->team);
    return part->model || (*part->name && *part->target);
}

static bot_status read_parts(struct plan *plan, bot_error *error)
{
    plan->parts = malloc((MAX_PARTS + 1) * sizeof *plan->parts);
    if (!plan->parts) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    const char *cursor = oa_bsp_entities(plan->movers->bsp);
    for (const char *block; (block = oa_next_block(&cursor));) {
        plan->count += read_part(plan->movers->bsp, block, &plan->parts[plan->count]);
        if (plan->count > MAX_PARTS) {
            return bot_fail(error, BOT_ERROR_FORMAT,
                            "cannot use the map: it has more than %d movers, triggers and relays",
                            MAX_PARTS);
        }
    }
    return BOT_OK;
}

/// The server measures a model with a unit to spare on every side.
static bot_vec measured_size(const bot_mover *mover)
{
    return bot_vec_add(bot_vec_sub(mover->max, mover->min), (bot_vec){2, 2, 2});
}

static float extent_along(bot_vec size, bot_vec way)
{
    return bot_vec_dot(size, (bot_vec){fabsf(way.x), fabsf(way.y), fabsf(way.z)});
}

static float number_or(const char *block, const char *key, float otherwise)
{
    char value[OA_VALUE_SIZE];
    return oa_block_text(block, key, value) ? oa_block_number(block, key) : otherwise;
}

/// The way a door or a button slides. A yaw of -1 stands for up, and -2 for down.
static bot_vec sliding_way(const char *block)
{
    bot_vec angles = oa_block_point(block, "angles");
    float yaw = number_or(block, "angle", angles.y);
    if (yaw == -1 || yaw == -2) {
        return (bot_vec){.z = yaw == -1 ? 1 : -1};
    }
    bot_vec way = bot_angles_direction((bot_angles){yaw, -angles.x});
    const float grain = 65536; // Rounding leaves no sideways creep in a move along an axis.
    return bot_vec_scale(
        (bot_vec){roundf(way.x * grain), roundf(way.y * grain), roundf(way.z * grain)}, 1 / grain);
}

/// It slides by its own length, but for a lip that stays out.
static bot_vec sliding_travel(const bot_mover *mover, const char *block, float usual_lip)
{
    bot_vec way = sliding_way(block);
    float lip = number_or(block, "lip", usual_lip);
    return bot_vec_scale(way, extent_along(measured_size(mover), way) - lip);
}

/// Whether a door moves up and down with room to stand on it all the way.
static bool carries(const struct oa_bsp *bsp, const bot_mover *door)
{
    struct oa_box box = {door->min, door->max};
    bot_vec size = oa_box_size(box), low = oa_box_centre(box), high = low;
    low.z = box.max.z + fminf(door->travel.z, 0) + OA_PLAYER_BELOW;
    high.z = box.max.z + fmaxf(door->travel.z, 0) + OA_PLAYER_BELOW + OA_PLAYER_ABOVE;
    return bot_vec_length(bot_vec_flat(door->travel)) == 0 &&
           fminf(size.x, size.y) > 3 * OA_PLAYER_RADIUS && oa_bsp_trace(bsp, low, high) == 1;
}

static const struct part *find_named(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (is_same(name, plan->parts[i].name)) {
            return &plan->parts[i];
        }
    }
    return NULL;
}

/// A train's other end is its farthest corner. With two corners it goes to and fro.
static void describe_train(const struct plan *plan, const struct part *train, bot_vec rest,
                           bot_mover *mover)
{
    const struct part *first = find_named(plan, train->target), *corner = first;
    for (int count = 1; corner && count <= MAX_CORNERS; count++) {
        bot_vec travel = bot_vec_sub(oa_block_point(corner->block, "origin"), rest);
        if (bot_vec_length(travel) > bot_vec_length(mover->travel)) {
            mover->travel = travel;
        }
        corner = find_named(plan, corner->target);
        if (corner == first) {
            mover->kind = count == 2 ? BOT_MOVER_PLATFORM : BOT_MOVER_OTHER;
            return;
        }
    }
}

static void describe(const struct plan *plan, const struct part *part,
                     const struct oa_motion *motion, bot_mover *mover)
{
    if (is_same(part->class, "func_door")) {
        bool starts_open = (int)oa_block_number(part->block, "spawnflags") & STARTS_OPEN;
        bot_vec travel = sliding_travel(mover, part->block, DEFAULT_LIP);
        mover->travel = bot_vec_scale(travel, starts_open ? -1 : 1);
        mover->kind = carries(plan->movers->bsp, mover) ? BOT_MOVER_LIFT : BOT_MOVER_DOOR;
    } else if (is_same(part->class, "func_plat")) {
        float lip = number_or(part->block, "lip", DEFAULT_LIP);
        mover->travel.z = number_or(part->block, "height", measured_size(mover).z - lip);
        mover->kind = BOT_MOVER_LIFT;
    } else if (is_same(part->class, "func_button")) {
        mover->travel = sliding_travel(mover, part->block, DEFAULT_LIP / 2.0F);
    } else if (is_same(part->class, "func_train")) {
        describe_train(plan, part, motion->base, mover);
    } else if (motion->type == OA_MOTION_SWINGING) {
        mover->travel = motion->delta;
        mover->kind = BOT_MOVER_PLATFORM;
    }
}

static void add_mover(const struct plan *plan, const struct oa_entity *entity)
{
    struct oa_movers *movers = plan->movers;
    uint32_t model = (uint8_t)entity->model;
    if (entity->type != OA_TYPE_MOVER || model == 0 || model >= oa_bsp_model_count(movers->bsp) ||
        movers->by_model[model]) {
        return;
    }
    struct oa_pose rest = {entity->motion.base, entity->turning.base};
    struct oa_box box = oa_box_shift(oa_bsp_model_box(movers->bsp, model), rest.origin);
    bot_mover *mover = &movers->shown[movers->count];
    *mover = (bot_mover){.min = box.min, .max = box.max};
    movers->solids[movers->count] = (struct oa_solid){model, rest, rest};
    movers->by_model[model] = (uint32_t)++movers->count;
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->parts[i].model == model) {
            describe(plan, &plan->parts[i], &entity->motion, mover);
            return;
        }
    }
}

/// NULL if the part is no mover, or this kind of game does not have it.
static bot_mover *mover_of(const struct plan *plan, const struct part *part)
{
    uint32_t place = plan->movers->by_model[part->model];
    return place ? &plan->movers->shown[place - 1] : NULL;
}

static bot_vec centre_of(const bot_mover *mover)
{
    return oa_box_centre((struct oa_box){mover->min, mover->max});
}

/// Lowers a point to where a player would stand, if such a player still reaches up to `bottom`.
static bot_vec stand_below(const struct oa_movers *movers, bot_vec point, float bottom)
{
    bot_vec lowest = {point.x, point.y, bottom - OA_PLAYER_ABOVE - OA_PLAYER_BELOW};
    float reach =
        fminf(oa_bsp_trace(movers->bsp, point, lowest), oa_movers_trace(movers, point, lowest));
    if (reach > 0 && reach < 1) {
        point.z += (lowest.z - point.z) * reach + OA_PLAYER_BELOW;
    }
    return point;
}

/// The middle of the face that is met when coming along `way`.
static bot_vec face_of(const bot_mover *button, bot_vec way)
{
    float depth = extent_along(bot_vec_sub(button->max, button->min), way);
    return bot_vec_sub(centre_of(button), bot_vec_scale(way, depth / 2));
}

static bot_vec touching_place(const bot_mover *button, bot_vec way)
{
    bot_vec body = {OA_PLAYER_RADIUS, OA_PLAYER_RADIUS,
                    way.z < 0 ? OA_PLAYER_BELOW : OA_PLAYER_ABOVE};
    return bot_vec_sub(face_of(button, way), bot_vec_scale(way, extent_along(body, way)));
}

/// A button is meant to be pressed the way that it slides, but any face will do if a wall hides
/// that one.
static bot_vec pressing_way(const struct oa_bsp *bsp, const bot_mover *button, bot_vec sliding)
{
    const bot_vec ways[] = {sliding, {.x = 1}, {.x = -1}, {.y = 1}, {.y = -1}, {.z = -1}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        bot_vec before = bot_vec_sub(face_of(button, ways[i]), ways[i]);
        if (oa_bsp_trace(bsp, touching_place(button, ways[i]), before) == 1) {
            return ways[i];
        }
    }
    return sliding;
}

static struct control button_control(const struct plan *plan, const struct part *part)
{
    const bot_mover *button = mover_of(plan, part);
    if (!button) {
        return (struct control){0};
    }
    bot_vec way = pressing_way(plan->movers->bsp, button, sliding_way(part->block));
    if (oa_block_number(part->block, "health") > 0) {
        return (struct control){SHOT_BUTTON, BOT_OPENER_SHOT, face_of(button, way)};
    }
    bot_vec point = touching_place(button, way);
    point = way.z == 0 ? stand_below(plan->movers, point, button->min.z) : point;
    return (struct control){TOUCHED_BUTTON, BOT_OPENER_TOUCH, point};
}

/// A trigger on a lift, or on both sides of a door, is met by whoever comes to use it.
static struct control trigger_control(const struct plan *plan, const struct part *part,
                                      const bot_mover *mover)
{
    struct oa_box box = oa_box_shift(oa_bsp_model_box(plan->movers->bsp, part->model),
                                     oa_block_point(part->block, "origin"));
    bot_vec user = centre_of(mover);
    user.z = mover->kind == BOT_MOVER_LIFT ? mover->max.z : mover->min.z;
    user.z += OA_PLAYER_BELOW;
    if (oa_box_distance(oa_box_grow(box, (bot_vec){.z = OA_PLAYER_ABOVE}), user) == 0) {
        return (struct control){.merit = OWN, .opener = BOT_OPENER_APPROACH};
    }
    return (struct control){DISTANT_TRIGGER, BOT_OPENER_TOUCH,
                            stand_below(plan->movers, oa_box_centre(box), box.min.z)};
}

static struct control better(struct control a, struct control b, bot_vec mover)
{
    if (a.merit != b.merit) {
        return a.merit > b.merit ? a : b;
    }
    return bot_distance(a.point, mover) <= bot_distance(b.point, mover) ? a : b;
}

/// The best of all that a player can do to fire `name`, directly or through relays.
static struct control find_control(const struct plan *plan, const char *name,
                                   const bot_mover *mover)
{
    struct control best = {0};
    const char *names[1 + MAX_RELAYS] = {name};
    for (size_t next = 0, count = 1; next < count; next++) {
        for (const struct part *part = plan->parts; part < plan->parts + plan->count; part++) {
            if (!is_same(names[next], part->target)) {
                continue;
            }
            if (is_same(part->class, "func_button")) {
                best = better(best, button_control(plan, part), centre_of(mover));
            } else if (is_same(part->class, "trigger_multiple") && part->model) {
                best = better(best, trigger_control(plan, part, mover), centre_of(mover));
            } else if (*part->name && count <= MAX_RELAYS) {
                names[count++] = part->name;
            }
        }
    }
    return best;
}

/// The members of a team move as one, so a name or a health that one has counts for all.
static struct control find_opener(const struct plan *plan, const struct part *own,
                                  const bot_mover *mover)
{
    struct control control = {.opener = BOT_OPENER_APPROACH};
    for (const struct part *part = plan->parts; part < plan->parts + plan->count; part++) {
        const bot_mover *member = mover_of(plan, part);
        if (!member || (part != own && !is_same(own->team, part->team))) {
            continue;
        }
        if (is_same(part->class, "func_door") && oa_block_number(part->block, "health") > 0) {
            control = (struct control){OWN, BOT_OPENER_SHOT, centre_of(member)};
        }
        if (*part->name) {
            struct control found = find_control(plan, part->name, mover);
            return found.merit || !control.merit ? found : control;
        }
    }
    return control;
}

static void add_opener(const struct plan *plan, size_t index)
{
    bot_mover *mover = &plan->movers->shown[index];
    if (mover->kind != BOT_MOVER_DOOR && mover->kind != BOT_MOVER_LIFT) {
        return;
    }
    const struct part *part = plan->parts; // Only a part can have given it that kind.
    while (mover_of(plan, part) != mover) {
        part++;
    }
    struct control control = find_opener(plan, part, mover);
    mover->opener = control.opener;
    mover->button = control.point;
}

bot_status oa_movers_load(struct oa_movers *movers, const struct oa_bsp *bsp,
                          const struct oa_entity baselines[static OA_ENTITY_NUMBERS],
                          bot_error *error)
{
    struct plan plan = {.movers = movers};
    movers->bsp = bsp;
    bot_status status = read_parts(&plan, error);
    for (size_t i = 0; !status && i < OA_ENTITY_NUMBERS; i++) {
        add_mover(&plan, &baselines[i]);
    }
    for (size_t i = 0; i < movers->count; i++) {
        add_opener(&plan, i);
    }
    free(plan.parts);
    return status;
}
