// Finding the orders to train or construct that the game has ignored, and asking it why.
#include "base/array.h"
#include "bot/errors.h"
#include "connectors/zeroad/world.h"

#include <string.h>

/// How far a site may lie from the point that was ordered, in metres.
#define SITE_TOLERANCE 1.0F

static const char explain[] =
    "([id,player,type,trains])=>{"
    "const types=Engine.QueryInterface(id,trains?IID_Trainer:IID_Builder)?.GetEntitiesList()??[];"
    "return !types.length?'the unit makes nothing'"
    ":!types.includes(type)?'the unit makes only other types, such as '+types[0]"
    ":!QueryPlayerIDInterface(player,IID_TechnologyManager).CanProduce(type)"
    "?'it needs a later phase or a technology'"
    ":trains?'it costs too much, or the queue is full or a limit reached'"
    ":'it costs too much, or cannot stand there, or a limit is reached'}";

bot_status za_purchase_note(struct za_world *world, const bot_unit_command *order, bot_error *error)
{
    if (!ARRAY_RESERVE(world->purchases, world->purchase_capacity, world->purchase_count + 1)) {
        return out_of_memory(error);
    }
    world->purchases[world->purchase_count++] = *order;
    return BOT_OK;
}

/// Whether the next batch that the building has not been seen to have is the one ordered. A
/// technology may raise the rank of what is trained.
static bool claim_batch(const bot_unit_command *order, struct za_entity *building,
                        const json_t *reply)
{
    struct za_batch batch = za_next_batch(reply, building->number, building->claimed_batch);
    bool is_ordered = batch.count == order->count && (strcmp(batch.type, order->type) == 0 ||
                                                      za_is_promotion(order->type, batch.type));
    building->claimed_batch = is_ordered ? batch.id : building->claimed_batch;
    return is_ordered;
}

static bool claim_site(const bot_unit_command *order, int player, struct za_state *now)
{
    bot_vec point = {za_on_map(order->point.x, now->map_size),
                     za_on_map(order->point.y, now->map_size)};
    for (struct za_entity *site = now->entities; site < now->entities + now->count; site++) {
        if (site->unit.kind == BOT_UNIT_SITE && !site->former && !site->is_claimed &&
            site->owner == player && strcmp(site->unit.type + strlen(ZA_SITE), order->type) == 0 &&
            bot_distance(site->unit.position, point) <= SITE_TOLERANCE) {
            site->is_claimed = true;
            return true;
        }
    }
    return false;
}

/// Leaves in the world's list only those that came to nothing, and whose unit is still the bot's.
static void keep_ignored(struct za_world *world, struct za_state *now, const json_t *reply,
                         int player)
{
    size_t kept = 0;
    for (size_t i = 0; i < world->purchase_count; i++) {
        const bot_unit_command *order = &world->purchases[i];
        const struct za_entity *unit = za_state_find_id(now, order->unit);
        if (unit && unit->owner == player &&
            !(order->task == BOT_TASK_TRAIN
                  ? claim_batch(order, za_state_find(now, unit->number), reply)
                  : claim_site(order, player, now))) {
            world->purchases[kept++] = *order;
        }
    }
    world->purchase_count = kept;
}

bot_status za_purchases_check(struct za_world *world, struct za_state *now, const json_t *reply,
                              const struct za_rl_client *rl, int player, bot_error *error)
{
    keep_ignored(world, now, reply, player);
    json_t *questions = json_array(), *reasons = NULL;
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < world->purchase_count; i++) {
        const bot_unit_command *order = &world->purchases[i];
        json_int_t number = za_state_find_id(now, order->unit)->number;
        if (json_array_append_new(questions, json_pack("[Iisb]", number, player, order->type,
                                                       order->task == BOT_TASK_TRAIN))) {
            status = out_of_memory(error);
        }
    }
    if (!status && world->purchase_count) {
        status = za_rl_map(rl, explain, questions, &reasons, error);
    }
    for (size_t i = 0; !status && i < world->purchase_count; i++) {
        const bot_unit_command *order = &world->purchases[i];
        const char *reason = json_string_value(json_array_get(reasons, i));
        status = za_order_drop(world, order, &za_state_find_id(now, order->unit)->unit,
                               reason ? reason : "the game ignored it", error);
    }
    world->purchase_count = 0;
    json_decref(reasons);
    json_decref(questions);
    return status;
}
