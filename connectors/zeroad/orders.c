// Checking units' orders and writing them as the game's commands.
#include "base/array.h"
#include "connectors/zeroad/world.h"

#include <string.h>

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

/// What each task is called, and what it takes.
static const struct task {
    const char *verb; ///< As a bot says it.
    const char *command;
    const char *fixed;  ///< Further members that never vary.
    const char *folder; ///< In which its type lies, if it takes one.
    bool has_point, has_target;
    bool has_count; ///< This alone is for a building, and the others for what moves.
} tasks[] = {
    [BOT_TASK_STOP] = {"stop", "stop", ""},
    [BOT_TASK_WALK] = {"walk", "walk", "", .has_point = true},
    [BOT_TASK_ADVANCE] = {"advance", "attack-walk",
                          ",\"targetClasses\":{\"attack\":[\"Unit\"]},\"allowCapture\":false",
                          .has_point = true},
    [BOT_TASK_ATTACK] = {"attack", "attack", ",\"allowCapture\":false", .has_target = true},
    [BOT_TASK_GATHER] = {"gather", "gather", "", .has_target = true},
    [BOT_TASK_REPAIR] = {"repair", "repair", ",\"autocontinue\":false", .has_target = true},
    [BOT_TASK_GARRISON] = {"garrison", "garrison", "", .has_target = true},
    [BOT_TASK_CONSTRUCT] = {"construct", "construct",
                            ",\"angle\":0,\"autorepair\":true,\"autocontinue\":false",
                            "structures/", .has_point = true},
    [BOT_TASK_TRAIN] = {"train", "train", "", "units/", .has_count = true},
};

static bool is_type_in(const char *folder, const char type[static BOT_TYPE_SIZE])
{
    return memchr(type, '\0', BOT_TYPE_SIZE) && strncmp(type, folder, strlen(folder)) == 0 &&
           !strchr(type, '|');
}

/// Why no such unit could ever carry the order out, or NULL.
static const char *find_fault(const struct task *task, const bot_unit_command *order,
                              const bot_unit *unit)
{
    if (unit->kind != (task->has_count ? BOT_UNIT_BUILDING : BOT_UNIT_MOBILE)) {
        return task->has_count ? "the unit is no finished building" : "the unit cannot move";
    }
    if (task->has_point && !(isfinite(order->point.x) && isfinite(order->point.y))) {
        return "the point is not finite";
    }
    if (task->has_target && (!order->target.index || bot_id_equal(order->target, unit->id))) {
        return order->target.index ? "the target is the unit itself" : "there is no target";
    }
    if (task->has_count && (order->count < 1 || order->count > ZA_MAX_BATCH)) {
        return "the count is not from 1 to " TEXT_OF(ZA_MAX_BATCH);
    }
    if (task->folder && !is_type_in(task->folder, order->type)) {
        return task->has_count ? "the type is no plain name in units/"
                               : "the type is no plain name in structures/";
    }
    return NULL;
}

bot_status za_order_drop(struct za_world *world, const bot_unit_command *order,
                         const bot_unit *unit, const char *fault, bot_error *error)
{
    const struct task *task = (size_t)order->task < COUNT_OF(tasks) ? &tasks[order->task] : NULL;
    char text[BOT_TYPE_SIZE + BOT_TEXT_SIZE];
    if (task && task->folder) {
        snprintf(text, sizeof text, "cannot %s \"%.*s\": %s", task->verb, BOT_TYPE_SIZE,
                 order->type, fault);
    } else {
        snprintf(text, sizeof text, "cannot %s: %s", task ? task->verb : "obey", fault);
    }
    return za_world_note_drop(world, unit, text, error);
}

/// Tells the bot, unless it was the opponent's order.
static bot_status drop(const struct za_orders *orders, const bot_unit_command *order,
                       const bot_unit *unit, const char *fault, bot_error *error)
{
    return orders->is_opponents ? BOT_OK : za_order_drop(orders->world, order, unit, fault, error);
}

/// To the millimetre, within the map, and with a point whatever the locale.
static void write_coordinate(FILE *lines, const char *name, float metres, float map_size)
{
    long long mm = llround(1000.0 * za_on_map(metres, map_size));
    fprintf(lines, ",\"%s\":%lld.%03lld", name, mm / 1000, mm % 1000);
}

static void write_line(const struct za_orders *orders, const bot_unit_command *order,
                       const struct za_entity *unit, const struct za_entity *target)
{
    const struct task *task = &tasks[order->task];
    FILE *lines = orders->lines;
    fprintf(lines, "%d;{\"type\":\"%s\",\"entities\":[%u]", unit->owner, task->command,
            unit->number);
    if (task->has_point) {
        write_coordinate(lines, "x", order->point.x, orders->world->state.map_size);
        write_coordinate(lines, "z", order->point.y, orders->world->state.map_size);
    }
    if (target) {
        fprintf(lines, ",\"target\":%u", target->number);
    }
    if (task->folder) { // The catalog knows no name that would need escaping.
        fprintf(lines, ",\"template\":\"%s\"", order->type);
    }
    if (task->has_count) {
        fprintf(lines, ",\"count\":%d", order->count);
    }
    fprintf(lines, "%s}\n", task->fixed);
}

/// The game has a garrisoned unit ignore its orders, so one that is sent somewhere is let out.
static void let_out(FILE *lines, const struct za_entity *unit)
{
    fprintf(lines, "%d;{\"type\":\"unload\",\"entities\":[%u],\"garrisonHolder\":%u}\n",
            unit->owner, unit->number, unit->holder);
}

bot_status za_orders_give(const struct za_orders *orders, int player, const bot_unit_command *order,
                          bot_error *error)
{
    struct za_world *world = orders->world;
    const struct za_entity *unit = za_state_find_id(&world->state, order->unit);
    if (!unit) {
        return BOT_OK;
    }
    if ((size_t)order->task >= COUNT_OF(tasks)) {
        return drop(orders, order, &unit->unit, "there is no such task", error);
    }
    const struct task *task = &tasks[order->task];
    const char *fault =
        unit->owner == player ? find_fault(task, order, &unit->unit) : "the unit is not the bot's";
    if (fault) {
        return drop(orders, order, &unit->unit, fault, error);
    }
    const struct za_entity *target =
        task->has_target ? za_state_find_id(&world->state, order->target) : NULL;
    if (task->has_target && !target) {
        return BOT_OK; // It may have died in the fog, of which the bot must not learn.
    }
    if (task->folder) {
        struct za_type type;
        bot_status status =
            za_catalog_look_up(&world->catalog, orders->rl, order->type, &type, error);
        if (status || !type.exists) {
            return status ? status
                          : drop(orders, order, &unit->unit, "the game has no such type", error);
        }
    }
    if (unit->holder) {
        if (order->task == BOT_TASK_STOP ||
            (order->task == BOT_TASK_GARRISON && target && target->number == unit->holder)) {
            return BOT_OK;
        }
        let_out(orders->lines, unit);
    }
    write_line(orders, order, unit, target);
    return task->folder ? za_purchase_note(world, order, error) : BOT_OK;
}

// The baseline opponent, which the connector plays from the full state.

/// Returns false if the bot has no army.
static bool find_army(const struct za_state *state, bot_vec *centre)
{
    bot_vec sum = {0};
    int count = 0;
    for (size_t i = 0; i < state->count; i++) {
        const bot_unit *unit = &state->entities[i].unit;
        if (unit->side == BOT_SIDE_OWN && unit->kind == BOT_UNIT_MOBILE) {
            sum = bot_vec_add(sum, unit->position);
            count++;
        }
    }
    *centre = count ? bot_vec_scale(sum, 1 / (float)count) : sum;
    return count > 0;
}

bot_status za_attack_move(const struct za_orders *orders, int player, bot_error *error)
{
    const struct za_state *state = &orders->world->state;
    bot_unit_command order = {.task = BOT_TASK_ADVANCE};
    if (!find_army(state, &order.point)) {
        return BOT_OK;
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < state->count; i++) {
        if (state->entities[i].owner == player && state->entities[i].idle) {
            order.unit = state->entities[i].unit.id;
            status = za_orders_give(orders, player, &order, error);
        }
    }
    return status;
}
