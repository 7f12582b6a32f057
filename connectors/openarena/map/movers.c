// Doors, lifts and platforms: what opens each, how it travels, and where it is now.
#include "connectors/openarena/map/movers.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/openarena/common/text.h"

#include <stdlib.h>

// The map's entities from which the movers are worked out, kept while they load.

/// An entity that has a shape or acts on another.
struct part {
    const char *block;
    uint32_t model; ///< Or 0.
    char class[OA_VALUE_SIZE], name[OA_VALUE_SIZE], target[OA_VALUE_SIZE], team[OA_VALUE_SIZE];
};

struct loader {
    struct oa_movers *movers;
    struct part *parts;
    size_t count;
};

/// Four times as many entities as the game can hold at once.
#define MAX_PARTS 4096

/// Whether there is a `name`, and `other` is the same but for case.
static bool is_named(const char *name, const char *other)
{
    return *name && c_strcasecmp(name, other) == 0;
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

/// Reads the parts from the movers' map. The caller frees them, also after a failure.
static bot_status read_parts(struct loader *loader, bot_error *error)
{
    loader->parts = malloc((MAX_PARTS + 1) * sizeof *loader->parts);
    if (!loader->parts) {
        return out_of_memory(error);
    }
    const char *cursor = oa_bsp_entities(loader->movers->bsp);
    for (const char *block; (block = oa_next_block(&cursor));) {
        loader->count += read_part(loader->movers->bsp, block, &loader->parts[loader->count]);
        if (loader->count > MAX_PARTS) {
            return bot_fail(error, BOT_ERROR_FORMAT,
                            "cannot use the map: it has more than %d movers, triggers and relays",
                            MAX_PARTS);
        }
    }
    return BOT_OK;
}

/// The way a door or a button slides.
static bot_vec sliding_way(const char *block)
{
    bot_vec angles = oa_block_point(block, "angles");
    float yaw = oa_block_number_or(block, "angle", angles.y);
    // These two stand for up and down.
    if (yaw == -1 || yaw == -2) {
        return (bot_vec){.z = yaw == -1 ? 1 : -1};
    }
    bot_vec way = bot_angles_direction((bot_angles){yaw, -angles.x});
    const float grain = 65536; // Rounding leaves no sideways creep in a move along an axis.
    return bot_vec_scale(
        (bot_vec){roundf(way.x * grain), roundf(way.y * grain), roundf(way.z * grain)}, 1 / grain);
}

// What a player must do to set a door or a lift going.

/// The search for what opens a door ends after so many buttons, triggers and relays.
#define MAX_SOURCES 32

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

/// NULL if the part is no mover, or this kind of game does not have it.
static bot_mover *mover_of(const struct loader *loader, const struct part *part)
{
    uint32_t place = loader->movers->by_model[part->model];
    return place ? &loader->movers->shown[place - 1] : NULL;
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
    float depth = oa_extent_along(bot_vec_sub(button->max, button->min), way);
    return bot_vec_sub(centre_of(button), bot_vec_scale(way, depth / 2));
}

static bot_vec touching_place(const bot_mover *button, bot_vec way)
{
    bot_vec body = {OA_PLAYER_RADIUS, OA_PLAYER_RADIUS,
                    way.z < 0 ? OA_PLAYER_BELOW : OA_PLAYER_ABOVE};
    return bot_vec_sub(face_of(button, way), bot_vec_scale(way, oa_extent_along(body, way)));
}

/// A button is meant to be pressed the way that it slides, but any face will do if a wall hides
/// that one.
static bot_vec pressing_way(const struct oa_bsp *bsp, const bot_mover *button, bot_vec sliding)
{
    const bot_vec ways[] = {sliding, {.x = 1}, {.x = -1}, {.y = 1}, {.y = -1}, {.z = -1}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        bot_vec before = bot_vec_sub(face_of(button, ways[i]), ways[i]);
        if (oa_bsp_trace(bsp, touching_place(button, ways[i]), before) == 1) {
            return ways[i];
        }
    }
    return sliding;
}

static struct control button_control(const struct loader *loader, const struct part *part)
{
    const bot_mover *button = mover_of(loader, part);
    if (!button) {
        return (struct control){0};
    }
    bot_vec way = pressing_way(loader->movers->bsp, button, sliding_way(part->block));
    if (oa_block_number(part->block, "health") > 0) {
        return (struct control){SHOT_BUTTON, BOT_OPENER_SHOT, face_of(button, way)};
    }
    bot_vec point = touching_place(button, way);
    point = way.z == 0 ? stand_below(loader->movers, point, button->min.z) : point;
    return (struct control){TOUCHED_BUTTON, BOT_OPENER_TOUCH, point};
}

/// A trigger on a lift, or on both sides of a door, is met by whoever comes to use it.
static struct control trigger_control(const struct loader *loader, const struct part *part,
                                      const bot_mover *mover)
{
    struct oa_box box = oa_box_shift(oa_bsp_model_box(loader->movers->bsp, part->model),
                                     oa_block_point(part->block, "origin"));
    bot_vec user = centre_of(mover);
    user.z = mover->kind == BOT_MOVER_LIFT ? mover->max.z : mover->min.z;
    user.z += OA_PLAYER_BELOW;
    if (oa_box_distance(oa_box_grow(box, (bot_vec){.z = OA_PLAYER_ABOVE}), user) == 0) {
        return (struct control){.merit = OWN, .opener = BOT_OPENER_APPROACH};
    }
    return (struct control){DISTANT_TRIGGER, BOT_OPENER_TOUCH,
                            stand_below(loader->movers, oa_box_centre(box), box.min.z)};
}

static struct control better(struct control a, struct control b, bot_vec mover)
{
    if (a.merit != b.merit) {
        return a.merit > b.merit ? a : b;
    }
    return bot_distance(a.point, mover) <= bot_distance(b.point, mover) ? a : b;
}

/// The best of all that a player can do to fire `name`, directly or through relays.
static struct control find_control(const struct loader *loader, const char *name,
                                   const bot_mover *mover)
{
    struct control best = {0};
    const char *names[1 + MAX_SOURCES] = {name};
    size_t sources = 0;
    for (size_t next = 0, count = 1; next < count; next++) {
        for (const struct part *part = loader->parts; part < loader->parts + loader->count;
             part++) {
            if (!is_named(names[next], part->target)) {
                continue;
            }
            if (++sources > MAX_SOURCES) {
                return best;
            }
            if (is_named(part->class, "func_button")) {
                best = better(best, button_control(loader, part), centre_of(mover));
            } else if (is_named(part->class, "trigger_multiple") && part->model) {
                best = better(best, trigger_control(loader, part, mover), centre_of(mover));
            } else if (*part->name) {
                names[count++] = part->name;
            }
        }
    }
    return best;
}

/// The members of a team move as one, so a name or a health that one has counts for all.
static struct control find_opener(const struct loader *loader, const struct part *own,
                                  const bot_mover *mover)
{
    struct control control = {.opener = BOT_OPENER_APPROACH};
    for (const struct part *part = loader->parts; part < loader->parts + loader->count; part++) {
        const bot_mover *member = mover_of(loader, part);
        if (!member || (part != own && !is_named(own->team, part->team))) {
            continue;
        }
        if (is_named(part->class, "func_door") && oa_block_number(part->block, "health") > 0) {
            control = (struct control){OWN, BOT_OPENER_SHOT, centre_of(member)};
        }
        if (*part->name) {
            struct control found = find_control(loader, part->name, mover);
            return found.merit || !control.merit ? found : control;
        }
    }
    return control;
}

/// Works out what sets a mover going. All the movers must have been described.
static void add_opener(const struct loader *loader, size_t index)
{
    bot_mover *mover = &loader->movers->shown[index];
    if (mover->kind != BOT_MOVER_DOOR && mover->kind != BOT_MOVER_LIFT) {
        return;
    }
    const struct part *part = loader->parts; // Only a part can have given it that kind.
    while (mover_of(loader, part) != mover) {
        part++;
    }
    struct control control = find_opener(loader, part, mover);
    mover->opener = control.opener;
    mover->button = control.point;
}

// Which movers a level has, and how each travels.

/// A train's path is followed for so many corners.
#define MAX_CORNERS 64

#define STARTS_OPEN 1 ///< Among a door's `spawnflags`.
#define DEFAULT_LIP 8

/// The server measures a model with a unit to spare on every side.
static bot_vec measured_size(const bot_mover *mover)
{
    return bot_vec_add(bot_vec_sub(mover->max, mover->min), (bot_vec){2, 2, 2});
}

/// It slides by its own length, but for a lip that stays out.
static bot_vec sliding_travel(const bot_mover *mover, const char *block, float usual_lip)
{
    bot_vec way = sliding_way(block);
    float lip = oa_block_number_or(block, "lip", usual_lip);
    return bot_vec_scale(way, oa_extent_along(measured_size(mover), way) - lip);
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

static const struct part *find_named(const struct loader *loader, const char *name)
{
    for (size_t i = 0; i < loader->count; i++) {
        if (is_named(name, loader->parts[i].name)) {
            return &loader->parts[i];
        }
    }
    return NULL;
}

/// A train's other end is its farthest corner. With two corners it goes to and fro.
static void describe_train(const struct loader *loader, const struct part *train, bot_vec rest,
                           bot_mover *mover)
{
    const struct part *first = find_named(loader, train->target), *corner = first;
    for (int count = 1; corner && count <= MAX_CORNERS; count++) {
        bot_vec travel = bot_vec_sub(oa_block_point(corner->block, "origin"), rest);
        if (bot_vec_length(travel) > bot_vec_length(mover->travel)) {
            mover->travel = travel;
        }
        corner = find_named(loader, corner->target);
        if (corner == first) {
            mover->kind = count == 2 ? BOT_MOVER_PLATFORM : BOT_MOVER_OTHER;
            return;
        }
    }
}

static void describe(const struct loader *loader, const struct part *part,
                     const struct oa_motion *motion, bot_mover *mover)
{
    if (is_named(part->class, "func_door")) {
        bool starts_open = (int)oa_block_number(part->block, "spawnflags") & STARTS_OPEN;
        bot_vec travel = sliding_travel(mover, part->block, DEFAULT_LIP);
        mover->travel = bot_vec_scale(travel, starts_open ? -1 : 1);
        mover->kind = carries(loader->movers->bsp, mover) ? BOT_MOVER_LIFT : BOT_MOVER_DOOR;
    } else if (is_named(part->class, "func_plat")) {
        float lip = oa_block_number_or(part->block, "lip", DEFAULT_LIP);
        mover->travel.z = oa_block_number_or(part->block, "height", measured_size(mover).z - lip);
        mover->kind = BOT_MOVER_LIFT;
    } else if (is_named(part->class, "func_button")) {
        mover->travel = sliding_travel(mover, part->block, DEFAULT_LIP / 2.0F);
    } else if (is_named(part->class, "func_train")) {
        describe_train(loader, part, motion->base, mover);
    } else if (motion->type == OA_MOTION_SWINGING) {
        mover->travel = motion->delta;
        mover->kind = BOT_MOVER_PLATFORM;
    }
}

static void add_mover(const struct loader *loader, const struct oa_entity *entity)
{
    struct oa_movers *movers = loader->movers;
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
    for (size_t i = 0; i < loader->count; i++) {
        if (loader->parts[i].model == model) {
            describe(loader, &loader->parts[i], &entity->motion, mover);
            return;
        }
    }
}

bot_status oa_movers_load(struct oa_movers *movers, const struct oa_bsp *bsp,
                          const struct oa_entity baselines[static OA_ENTITY_NUMBERS],
                          bot_error *error)
{
    struct loader loader = {.movers = movers};
    movers->bsp = bsp;
    bot_status status = read_parts(&loader, error);
    for (size_t i = 0; !status && i < OA_ENTITY_NUMBERS; i++) {
        add_mover(&loader, &baselines[i]);
    }
    for (size_t i = 0; i < movers->count; i++) {
        add_opener(&loader, i);
    }
    free(loader.parts);
    return status;
}

/// A player walks up onto anything so high.
#define STEP_HEIGHT 18

/// A link that rides a mover begins and ends no farther than this from its path, taken together.
#define BOARDING_REACH 512

// Where the movers are, and what they stand in the way of.

void oa_movers_reset(struct oa_movers *movers)
{
    for (size_t i = 0; i < movers->count; i++) {
        movers->solids[i].last_seen = movers->solids[i].rest;
    }
}

static uint32_t place_of(const struct oa_movers *movers, const struct oa_entity *entity)
{
    return entity->type == OA_TYPE_MOVER ? movers->by_model[(uint8_t)entity->model] : 0;
}

void oa_movers_follow(struct oa_movers *movers, const struct oa_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        uint32_t place = place_of(movers, entity);
        if (place) {
            movers->solids[place - 1].last_seen = (struct oa_pose){
                oa_motion_position(&entity->motion, snapshot->time),
                oa_motion_position(&entity->turning, snapshot->time),
            };
        }
    }
}

bool oa_movers_observe(const struct oa_movers *movers, const struct oa_entity *entity, int32_t time,
                       bot_mover_state *state)
{
    uint32_t place = place_of(movers, entity);
    if (place) {
        bot_vec rest = movers->solids[place - 1].rest.origin;
        *state = (bot_mover_state){
            .mover = place,
            .offset = bot_vec_sub(oa_motion_position(&entity->motion, time), rest),
            .velocity = oa_motion_velocity(&entity->motion, time),
        };
    }
    return place != 0;
}

/// Undoes a turn that leads from the axis of `a` towards that of `b`.
static void turn_back(float *a, float *b, float degrees)
{
    if (degrees != 0) {
        float radians = degrees * BOT_RADIANS_PER_DEGREE;
        float cosine = cosf(radians), sine = sinf(radians), old_a = *a;
        *a = old_a * cosine + *b * sine;
        *b = *b * cosine - old_a * sine;
    }
}

static bot_vec into_model(const struct oa_pose *pose, bot_vec point)
{
    point = bot_vec_sub(point, pose->origin);
    turn_back(&point.x, &point.y, pose->angles.y);
    turn_back(&point.z, &point.x, pose->angles.x);
    turn_back(&point.y, &point.z, pose->angles.z);
    return point;
}

float oa_movers_trace(const struct oa_movers *movers, bot_vec from, bot_vec to)
{
    float reach = 1;
    for (size_t i = 0; i < movers->count; i++) {
        const struct oa_solid *solid = &movers->solids[i];
        reach = fminf(reach, oa_bsp_trace_model(movers->bsp, solid->model,
                                                into_model(&solid->last_seen, from),
                                                into_model(&solid->last_seen, to)));
    }
    return reach;
}

/// Where the position of a player can be who rides the mover.
static struct oa_box riding_space(const bot_mover *mover)
{
    struct oa_box top = {{mover->min.x, mover->min.y, mover->max.z}, mover->max};
    top = oa_box_shift(top, (bot_vec){.z = OA_PLAYER_BELOW});
    float back = mover->kind == BOT_MOVER_PLATFORM ? -1 : 0;
    return oa_box_join(oa_box_shift(top, mover->travel),
                       oa_box_shift(top, bot_vec_scale(mover->travel, back)));
}

static uint32_t find_ride(const struct oa_movers *movers, const bot_link *link)
{
    uint32_t nearest = 0;
    float least = BOARDING_REACH;
    for (uint32_t i = 0; i < movers->count; i++) {
        const bot_mover *mover = &movers->shown[i];
        if (mover->kind == BOT_MOVER_LIFT || mover->kind == BOT_MOVER_PLATFORM) {
            struct oa_box space = riding_space(mover);
            float gap = oa_box_distance(space, link->start) + oa_box_distance(space, link->end);
            nearest = gap < least ? i + 1 : nearest;
            least = fminf(least, gap);
        }
    }
    return nearest;
}

/// Where the position of a player cannot be while the door rests. To brush past it is allowed.
static struct oa_box barred_space(const bot_mover *door)
{
    const float beside = OA_PLAYER_RADIUS - 0.5F;
    return (struct oa_box){
        bot_vec_sub(door->min, (bot_vec){beside, beside, OA_PLAYER_ABOVE - 1}),
        bot_vec_add(door->max, (bot_vec){beside, beside, OA_PLAYER_BELOW - STEP_HEIGHT}),
    };
}

static uint32_t find_door(const struct oa_movers *movers, const bot_link *link)
{
    // Nothing between a teleporter's ends is passed, and a jump pad's arc is far from its chord.
    bool leaps = link->kind == BOT_LINK_TELEPORT || link->kind == BOT_LINK_JUMP_PAD;
    for (uint32_t i = 0; i < movers->count; i++) {
        if (movers->shown[i].kind == BOT_MOVER_DOOR) {
            struct oa_box space = barred_space(&movers->shown[i]);
            if (oa_box_is_met(&space, link->start, leaps ? link->start : link->end, 1)) {
                return i + 1;
            }
        }
    }
    return 0;
}

void oa_movers_mark_links(const struct oa_movers *movers, bot_link *links, size_t count)
{
    for (bot_link *link = links; link < links + count; link++) {
        link->mover =
            link->kind == BOT_LINK_LIFT ? find_ride(movers, link) : find_door(movers, link);
    }
}
