// Orders to units, and the commands that tell the game when they change.
#include "bot/client/agent.h"

#include <string.h>

#define CHANNEL_TASK 0 // a unit does one thing at a time

static void give(bot_unit_agent *me, bot_unit_command command)
{
    command.unit = me->unit->id;
    order_table_give(&member_of(me)->order_table,
                     (struct order){.channel = CHANNEL_TASK, .unit = command});
}

void bot_unit_stop(bot_unit_agent *me)
{
    give(me, (bot_unit_command){.task = BOT_TASK_STOP});
}

void bot_unit_walk(bot_unit_agent *me, bot_vec point)
{
    give(me, (bot_unit_command){.task = BOT_TASK_WALK, .point = point});
}

void bot_unit_advance(bot_unit_agent *me, bot_vec point)
{
    give(me, (bot_unit_command){.task = BOT_TASK_ADVANCE, .point = point});
}

void bot_unit_attack(bot_unit_agent *me, bot_id target)
{
    give(me, (bot_unit_command){.task = BOT_TASK_ATTACK, .target = target});
}

void bot_unit_gather(bot_unit_agent *me, bot_id resource)
{
    give(me, (bot_unit_command){.task = BOT_TASK_GATHER, .target = resource});
}

void bot_unit_repair(bot_unit_agent *me, bot_id building)
{
    give(me, (bot_unit_command){.task = BOT_TASK_REPAIR, .target = building});
}

void bot_unit_garrison(bot_unit_agent *me, bot_id holder)
{
    give(me, (bot_unit_command){.task = BOT_TASK_GARRISON, .target = holder});
}

void bot_unit_construct(bot_unit_agent *me, const char *type, bot_vec point)
{
    bot_unit_command command = {.task = BOT_TASK_CONSTRUCT, .point = point};
    bot_text_copy(command.type, sizeof command.type, type);
    give(me, command);
}

void bot_unit_train(bot_unit_agent *me, const char *type, int count)
{
    struct unit_executors *unit_executors = &agent_of(me->commander)->unit_executors;
    bot_unit_command command = {.unit = me->unit->id, .task = BOT_TASK_TRAIN, .count = count};
    bot_text_copy(command.type, sizeof command.type, type);
    if (unit_executors->training_count == MAX_TRAININGS) {
        bot_log(me->commander, BOT_LOG_WARNING,
                "more than %d orders to train in one tick; dropped that for %s", MAX_TRAININGS,
                command.type);
    } else if (count > 0) {
        unit_executors->commands[unit_executors->training_count++] = command;
    }
}

bot_unit_command bot_unit_order(const bot_unit_agent *me)
{
    const struct order *order = order_table_in_force(&member_of(me)->order_table, CHANNEL_TASK);
    return order ? order->unit : (bot_unit_command){.unit = me->unit->id, .task = BOT_TASK_STOP};
}

void unit_orders_begin_tick(struct unit_executors *unit_executors)
{
    unit_executors->training_count = 0;
    for (size_t i = 0; i < unit_executors->roll.count; i++) {
        order_table_begin_tick(&member_of(unit_executors->roll.units[i])->order_table);
    }
}

static bool is_same(const bot_unit_command *a, const bot_unit_command *b)
{
    return a->task == b->task && a->point.x == b->point.x && a->point.y == b->point.y &&
           bot_id_equal(a->target, b->target) && strcmp(a->type, b->type) == 0;
}

/// Whether the game has to be told of the order in force, which is then in `told`.
static bool has_news(struct unit_executor *member)
{
    const bot_unit_agent *me = &member->public;
    if (!member->is_commanded && !order_table_in_force(&member->order_table, CHANNEL_TASK)) {
        return false;
    }
    // A game drops an order whose target is in the fog, so it is given again as that comes out.
    bot_unit_command order = bot_unit_order(me);
    bool sees_target = order.target.index && bot_view_unit(me->commander->view, order.target);
    bool is_news = !member->is_commanded || !is_same(&order, &member->told) ||
                   (sees_target && !member->saw_target);
    member->is_commanded = true;
    member->told = order;
    member->saw_target = sees_target;
    return is_news;
}

void unit_orders_carry_out(struct unit_executors *unit_executors, bot_command *command)
{
    command->units = unit_executors->commands;
    command->unit_count = unit_executors->training_count;
    for (size_t i = 0; i < unit_executors->roll.count; i++) {
        struct unit_executor *member = member_of(unit_executors->roll.units[i]);
        if (has_news(member)) {
            unit_executors->commands[command->unit_count++] = member->told;
        }
    }
}
