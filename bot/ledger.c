#include "bot/ledger.h"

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

size_t ledger_room_for(const fsm_machine *machine)
{
    return 1 + most_active(machine, (fsm_state_id){0}, fsm_machine_state_count(machine));
}

bool ledger_reserve(struct ledger *ledger, size_t room)
{
    if (room > ledger->room) {
        struct order *orders = realloc(ledger->orders, room * sizeof *orders);
        if (!orders) {
            return false;
        }
        ledger->orders = orders;
        ledger->room = room;
    }
    return true;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->orders);
}

const struct order *ledger_in_force(const struct ledger *ledger, unsigned channel)
{
    const struct order *best = NULL;
    for (size_t i = 0; i < ledger->count; i++) {
        const struct order *order = &ledger->orders[i];
        if (order->channel == channel && (!best || order->owner.index > best->owner.index)) {
            best = order;
        }
    }
    return best;
}

void ledger_give(struct ledger *ledger, struct order order)
{
    order.owner = ledger->speaker;
    size_t i = 0;
    while (i < ledger->count && (ledger->orders[i].owner.index != order.owner.index ||
                                 ledger->orders[i].channel != order.channel)) {
        i++;
    }
    assert(i < ledger->room && "only active states hold orders");
    ledger->orders[i] = order;
    ledger->count += i == ledger->count;
}

static void drop_orders(struct ledger *ledger, fsm_state_id state)
{
    for (size_t i = ledger->count; i-- > 0;) {
        struct order *order = &ledger->orders[i];
        if (order->owner.index != state.index) {
            continue;
        }
        if (state.index && ledger->ended && ledger_in_force(ledger, order->channel) == order) {
            ledger->ended(order, ledger->user);
        }
        *order = ledger->orders[--ledger->count];
    }
}

void ledger_begin_tick(struct ledger *ledger)
{
    ledger->speaker = (fsm_state_id){0};
    drop_orders(ledger, ledger->speaker);
}

/// Orders follow their states by name.
static void follow_reload(struct ledger *ledger, const fsm_trace *trace)
{
    const fsm_machine *machine = fsm_exec_machine(trace->exec);
    for (size_t i = ledger->count; i-- > 0;) {
        struct order *order = &ledger->orders[i];
        order->owner =
            fsm_machine_find_state(machine, fsm_machine_state_name(trace->previous, order->owner));
        if (!order->owner.index || !fsm_exec_is_active(trace->exec, order->owner)) {
            *order = ledger->orders[--ledger->count];
        }
    }
    *ledger->exec = (fsm_exec *)trace->exec; // for the hooks that the reload is about to call
}

static void follow_executor(const fsm_trace *trace, void *user)
{
    struct ledger *ledger = user;
    if (trace->kind == FSM_TRACE_CONDITION) {
        ledger->condition = trace->condition;
        ledger->draws = 0;
        return;
    }
    if (trace->kind == FSM_TRACE_PHASE) {
        // Once as cleaning up begins, and again at its end for any orders that it took.
        if (trace->phase >= FSM_PHASE_CLEANING) {
            drop_orders(ledger, trace->state);
        }
        return;
    }
    if (trace->kind == FSM_TRACE_RELOAD) {
        follow_reload(ledger, trace);
    } else if (trace->kind == FSM_TRACE_EXIT) {
        drop_orders(ledger, trace->state);
    }
    // What an exit or a transition orders has no state to end with, so it lasts for the tick.
    bool is_own = trace->kind == FSM_TRACE_ENTER ||
                  (trace->kind == FSM_TRACE_HOOK && trace->hook != FSM_HOOK_EXIT);
    ledger->speaker = is_own ? trace->state : (fsm_state_id){0};
}

void ledger_attach(struct ledger *ledger, fsm_exec **exec)
{
    ledger->exec = exec;
    ledger->observer = (fsm_observer){
        .notice = follow_executor,
        .user = ledger,
        .kinds = FSM_TRACE_HOOK | FSM_TRACE_PHASE | FSM_TRACE_RELOAD | FSM_TRACE_ENTER |
                 FSM_TRACE_EXIT | FSM_TRACE_TRANSITION | FSM_TRACE_CONDITION,
    };
    fsm_exec_add_observer(*exec, &ledger->observer);
}
