// Which movers a level has, and how each travels.
#include "connectors/openarena/movers_plan.h"

#include <stdlib.h>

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
    bot_vec way = oa_sliding_way(block);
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

static const struct oa_part *find_named(const struct oa_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (oa_is_named(name, plan->parts[i].name)) {
            return &plan->parts[i];
        }
    }
    return NULL;
}

/// A train's other end is its farthest corner. With two corners it goes to and fro.
static void describe_train(const struct oa_plan *plan, const struct oa_part *train, bot_vec rest,
                           bot_mover *mover)
{
    const struct oa_part *first = find_named(plan, train->target), *corner = first;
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

static void describe(const struct oa_plan *plan, const struct oa_part *part,
                     const struct oa_motion *motion, bot_mover *mover)
{
    if (oa_is_named(part->class, "func_door")) {
        bool starts_open = (int)oa_block_number(part->block, "spawnflags") & STARTS_OPEN;
        bot_vec travel = sliding_travel(mover, part->block, DEFAULT_LIP);
        mover->travel = bot_vec_scale(travel, starts_open ? -1 : 1);
        mover->kind = carries(plan->movers->bsp, mover) ? BOT_MOVER_LIFT : BOT_MOVER_DOOR;
    } else if (oa_is_named(part->class, "func_plat")) {
        float lip = oa_block_number_or(part->block, "lip", DEFAULT_LIP);
        mover->travel.z = oa_block_number_or(part->block, "height", measured_size(mover).z - lip);
        mover->kind = BOT_MOVER_LIFT;
    } else if (oa_is_named(part->class, "func_button")) {
        mover->travel = sliding_travel(mover, part->block, DEFAULT_LIP / 2.0F);
    } else if (oa_is_named(part->class, "func_train")) {
        describe_train(plan, part, motion->base, mover);
    } else if (motion->type == OA_MOTION_SWINGING) {
        mover->travel = motion->delta;
        mover->kind = BOT_MOVER_PLATFORM;
    }
}

static void add_mover(const struct oa_plan *plan, const struct oa_entity *entity)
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

bot_status oa_movers_load(struct oa_movers *movers, const struct oa_bsp *bsp,
                          const struct oa_entity baselines[static OA_ENTITY_NUMBERS],
                          bot_error *error)
{
    struct oa_plan plan = {.movers = movers};
    movers->bsp = bsp;
    bot_status status = oa_plan_read(&plan, error);
    for (size_t i = 0; !status && i < OA_ENTITY_NUMBERS; i++) {
        add_mover(&plan, &baselines[i]);
    }
    for (size_t i = 0; i < movers->count; i++) {
        oa_plan_add_opener(&plan, i);
    }
    free(plan.parts);
    return status;
}
