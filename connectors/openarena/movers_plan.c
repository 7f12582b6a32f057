#include "connectors/openarena/movers_plan.h"

#include "base/c_locale.h"
#include "bot/errors.h"

#include <stdlib.h>

/// Four times as many entities as the game can hold at once.
#define MAX_PARTS 4096

bool oa_is_named(const char *name, const char *other)
{
    return *name && c_strcasecmp(name, other) == 0;
}

static bool read_part(const struct oa_bsp *bsp, const char *block, struct oa_part *part)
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

bot_status oa_plan_read(struct oa_plan *plan, bot_error *error)
{
    plan->parts = malloc((MAX_PARTS + 1) * sizeof *plan->parts);
    if (!plan->parts) {
        return out_of_memory(error);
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

bot_vec oa_sliding_way(const char *block)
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
