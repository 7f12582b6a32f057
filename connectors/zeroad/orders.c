#include "connectors/zeroad/orders.h"

#include <string.h>

/// What each task is called, and what it takes.
static const struct task {
    const char *command;
    const char *fixed;  ///< Further members that never vary.
    const char *folder; ///< In which its type lies, if it takes one.
    bool has_point, has_target;
    bool has_count; ///< This alone is for a building, and the others for what moves.
} tasks[] = {
    [BOT_TASK_STOP] = {"stop", ""},
    [BOT_TASK_WALK] = {"walk", "", .has_point = true},
    [BOT_TASK_ADVANCE] = {"attack-walk",
                          ",\"targetClasses\":{\"attack\":[\"Unit\"]},\"allowCapture\":false",
                          .has_point = true},
    [BOT_TASK_ATTACK] = {"attack", ",\"allowCapture\":false", .has_target = true},
    [BOT_TASK_GATHER] = {"gather", "", .has_target = true},
    [BOT_TASK_REPAIR] = {"repair", ",\"autocontinue\":false", .has_target = true},
    [BOT_TASK_GARRISON] = {"garrison", "", .has_target = true},
    [BOT_TASK_CONSTRUCT] = {"construct", ",\"angle\":0,\"autorepair\":true,\"autocontinue\":false",
                            "structures/", .has_point = true},
    [BOT_TASK_TRAIN] = {"train", "", "units/", .has_count = true},
};

static bool is_type_in(const char *folder, const char type[static BOT_TYPE_SIZE])
{
    return memchr(type, '\0', BOT_TYPE_SIZE) && strncmp(type, folder, strlen(folder)) == 0 &&
           !strchr(type, '|');
}

static bool makes_sense(const struct task *task, const bot_unit_command *order,
                        const bot_unit *unit)
{
    return unit->kind == (task->has_count ? BOT_UNIT_BUILDING : BOT_UNIT_MOBILE) &&
           (!task->has_point || (isfinite(order->point.x) && isfinite(order->point.y))) &&
           (!task->has_count || (order->count >= 1 && order->count <= ZA_MAX_BATCH)) &&
           (!task->folder || is_type_in(task->folder, order->type));
}

/// To the millimetre, within the map, and with a point whatever the locale.
static void write_coordinate(FILE *lines, const char *name, float metres, float map_size)
{
    long long mm = llround(1000.0 * fminf(fmaxf(metres, 0), map_size));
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
    if (!unit || unit->owner != player || (size_t)order->task >= sizeof tasks / sizeof *tasks) {
        return BOT_OK;
    }
    const struct task *task = &tasks[order->task];
    const struct za_entity *target =
        task->has_target ? za_state_find_id(&world->state, order->target) : NULL;
    if (!makes_sense(task, order, &unit->unit) ||
        (task->has_target && (!target || target == unit))) {
        return BOT_OK;
    }
    if (task->folder) {
        struct za_type type;
        bot_status status =
            za_catalog_look_up(&world->catalog, orders->remote, order->type, &type, error);
        if (status || !type.exists) {
            return status;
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
    return BOT_OK;
}
