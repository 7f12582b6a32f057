// Orders to units, and the commands that tell the game when they change.
#include "bot/client/agent.h"
#include "bot/units/executors.h"

#include <string.h>

#define CHANNEL_TASK 0 // a unit does one thing at a time

static void give(bot_unit_agent *me, bot_unit_command command)
{
    command.unit = me->unit->id;
    order_table_place(&executor_of(me)->order_table, CHANNEL_TASK)->unit = command;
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
    struct unit_executors *executors = &agent_of(me->commander)->unit_executors;
    bot_unit_command command = {.unit = me->unit->id, .task = BOT_TASK_TRAIN, .count = count};
    bot_text_copy(command.type, sizeof command.type, type);
    if (executors->training_count == MAX_TRAININGS) {
        bot_log(me->commander, BOT_LOG_WARNING,
                "more than %d orders to train in one tick; dropped that for %s", MAX_TRAININGS,
                command.type);
    } else if (count > 0) {
        executors->commands[executors->training_count++] = command;
    }
}

bot_unit_command bot_unit_order(const bot_unit_agent *me)
{
    const struct order *order = order_table_in_force(&executor_of(me)->order_table, CHANNEL_TASK);
    return order ? order->unit : (bot_unit_command){.unit = me->unit->id, .task = BOT_TASK_STOP};
}

void unit_orders_begin_tick(struct unit_executors *executors)
{
    executors->training_count = 0;
    for (size_t i = 0; i < executors->list.count; i++) {
        order_table_begin_tick(&executor_of(executors->list.units[i])->order_table);
    }
}

static bool is_same(const bot_unit_command *a, const bot_unit_command *b)
{
    return a->task == b->task && a->point.x == b->point.x && a->point.y == b->point.y &&
           bot_id_equal(a->target, b->target) && strcmp(a->type, b->type) == 0;
}

/// Whether the game has to be told of the order in force, which is then in `told`.
static bool has_news(struct unit_executor *executor)
{
    const bot_unit_agent *me = &executor->public;
    if (!executor->is_commanded && !order_table_in_force(&executor->order_table, CHANNEL_TASK)) {
        return false;
    }
    // A game drops an order whose target is in the fog, so it is given again as that comes out.
    bot_unit_command order = bot_unit_order(me);
    bool sees_target = order.target.index && bot_view_unit(me->commander->view, order.target);
    bool is_news = !executor->is_commanded || !is_same(&order, &executor->told) ||
                   (sees_target && !executor->saw_target);
    executor->is_commanded = true;
    executor->told = order;
    executor->saw_target = sees_target;
    return is_news;
}

void unit_orders_carry_out(struct unit_executors *executors, bot_command *command)
{
    command->units = executors->commands;
    command->unit_count = executors->training_count;
    for (size_t i = 0; i < executors->list.count; i++) {
        struct unit_executor *executor = executor_of(executors->list.units[i]);
        if (has_news(executor)) {
            executors->commands[command->unit_count++] = executor->told;
        }
    }
}

static void warn_once(struct warnings *warnings, const bot_agent *me, const bot_event *event)
{
    char text[BOT_TEXT_SIZE];
    bot_text_copy(text, sizeof text, event->text);
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->given[i], text) == 0) {
            return;
        }
    }
    if (warnings->count == MAX_WARNINGS) {
        warnings->overflowed = true;
        bot_log(me, BOT_LOG_WARNING,
                "orders were dropped for more than %d faults; no more are told", MAX_WARNINGS);
        return;
    }
    memcpy(warnings->given[warnings->count++], text, sizeof text);
    bot_log(me, BOT_LOG_WARNING, "dropped an order to unit %u: %s", event->other.index, text);
}

void warnings_give(struct warnings *warnings, const bot_agent *me)
{
    const bot_view *view = me->view;
    for (size_t i = 0; i < view->event_count && !warnings->overflowed; i++) {
        if (view->events[i].kind == BOT_EVENT_ORDER_DROPPED) {
            warn_once(warnings, me, &view->events[i]);
        }
    }
}
