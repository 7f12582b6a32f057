#include "bot/orders/order_table.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

/// The most states that can be active at once among the `count` descendants of `parent`.
static size_t most_active(const fsm_machine *machine, fsm_state_id parent, uint32_t count)
{
    bool is_parallel = fsm_machine_state(machine, parent).kind == FSM_STATE_PARALLEL;
    size_t most = 0;
    for (fsm_state_id child = {parent.index + 1}; child.index <= parent.index + count;) {
        uint32_t below = fsm_machine_state(machine, child).descendant_count;
        size_t active = 1 + most_active(machine, child, below);
        most = is_parallel ? most + active : active > most ? active : most;
        child.index += 1 + below;
    }
    return most;
}

size_t order_table_room_for(const fsm_machine *machine)
{
    return 1 + most_active(machine, (fsm_state_id){0}, fsm_machine_state_count(machine));
}

bool order_table_reserve(struct order_table *table, size_t room)
{
    return ARRAY_RESERVE(table->orders, table->room, room);
}

void order_table_free(struct order_table *table)
{
    free(table->orders);
}

const struct order *order_table_in_force(const struct order_table *table, unsigned channel)
{
    const struct order *best = NULL;
    for (size_t i = 0; i < table->count; i++) {
        const struct order *order = &table->orders[i];
        if (order->channel == channel && (!best || order->owner.index > best->owner.index)) {
            best = order;
        }
    }
    return best;
}

struct order *order_table_place(struct order_table *table, unsigned channel)
{
    fsm_state_id owner = table->running_state;
    size_t i = 0;
    while (i < table->count &&
           (table->orders[i].owner.index != owner.index || table->orders[i].channel != channel)) {
        i++;
    }
    assert(i < table->room && "only active states hold orders");
    table->orders[i].owner = owner;
    table->orders[i].channel = channel;
    table->count += i == table->count;
    return &table->orders[i];
}

static void drop(struct order_table *table, struct order *order)
{
    if (order->owner.index && table->ended &&
        order_table_in_force(table, order->channel) == order) {
        table->ended(order, table->user);
    }
    *order = table->orders[--table->count];
}

static void drop_orders(struct order_table *table, fsm_state_id state)
{
    for (size_t i = table->count; i-- > 0;) {
        if (table->orders[i].owner.index == state.index) {
            drop(table, &table->orders[i]);
        }
    }
}

void order_table_withdraw(struct order_table *table, unsigned channel)
{
    for (size_t i = table->count; i-- > 0;) {
        struct order *order = &table->orders[i];
        if (order->owner.index == table->running_state.index && order->channel == channel) {
            drop(table, order);
        }
    }
}

void order_table_begin_tick(struct order_table *table)
{
    order_table_stand_by(table, NULL);
    drop_orders(table, table->running_state);
}

/// Orders follow their states by name.
static void follow_reload(struct order_table *table, const fsm_trace *trace)
{
    const fsm_machine *machine = fsm_exec_machine(trace->exec);
    for (size_t i = table->count; i-- > 0;) {
        struct order *order = &table->orders[i];
        order->owner =
            fsm_machine_find_state(machine, fsm_machine_state_name(trace->previous, order->owner));
        if (!order->owner.index || !fsm_exec_is_active(trace->exec, order->owner)) {
            *order = table->orders[--table->count];
        }
    }
    *table->exec = (fsm_exec *)trace->exec; // for the hooks that the reload is about to call
}

static void follow_executor(const fsm_trace *trace, void *user)
{
    struct order_table *table = user;
    if (trace->kind == FSM_TRACE_CONDITION) {
        table->condition = trace->condition;
        table->draws = 0;
        return;
    }
    if (trace->kind == FSM_TRACE_PHASE) {
        // Once as cleaning up begins, and again at its end for any orders that it took.
        if (trace->phase >= FSM_PHASE_CLEANING) {
            drop_orders(table, trace->state);
        }
        return;
    }
    if (trace->kind == FSM_TRACE_RELOAD) {
        follow_reload(table, trace);
    } else if (trace->kind == FSM_TRACE_EXIT) {
        drop_orders(table, trace->state);
    }
    // What an exit or a transition orders has no state to end with, so it lasts for the tick.
    bool is_own = trace->kind == FSM_TRACE_ENTER ||
                  (trace->kind == FSM_TRACE_HOOK && trace->hook != FSM_HOOK_EXIT);
    table->running_state = is_own ? trace->state : (fsm_state_id){0};
    table->hook = trace->kind == FSM_TRACE_HOOK ? fsm_hook_name(trace->hook) : "action";
    table->hook_state = trace->state;
}

void order_table_attach(struct order_table *table, fsm_exec **exec)
{
    table->exec = exec;
    table->observer = (fsm_observer){
        .notice = follow_executor,
        .user = table,
        .kinds = FSM_TRACE_HOOK | FSM_TRACE_PHASE | FSM_TRACE_RELOAD | FSM_TRACE_ENTER |
                 FSM_TRACE_EXIT | FSM_TRACE_TRANSITION | FSM_TRACE_CONDITION,
    };
    fsm_exec_add_observer(*exec, &table->observer);
}
