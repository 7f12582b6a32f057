// Which state gave which order, for a body and for a unit alike. An order ends as its state is
// cleaned up, and of those on one channel the last in document order is in force.
#ifndef BOT_ORDERS_ORDER_TABLE_H
#define BOT_ORDERS_ORDER_TABLE_H

#include <botwright/bot/connector.h>
#include <botwright/fsm/trace.h>

struct order {
    fsm_state_id owner; ///< None if it was given outside any state.
    unsigned channel;   ///< What it is about. A state has one order on each.
    union {
        struct {
            int value; ///< Whether to go, face or fire; or the weapon.
            bot_vec point;
        };
        bot_unit_command unit;
    };
};

/// Starts as zeros, but for `ended` and `user`.
struct order_table {
    /// Optional. Told of an order that was in force until its state's end.
    void (*ended)(const struct order *order, void *user);
    void *user;

    fsm_exec **exec; ///< Where the executor is kept. A reload is followed there.
    fsm_observer observer;
    fsm_state_id running_state; ///< The state whose hook is running.
    /// For telling where a bot crashed: what was last called, or NULL, and of which state.
    const char *hook;
    fsm_state_id hook_state;
    uint32_t condition;   ///< The one that is being asked, as the executor numbers them; or 0.
    uint32_t draws;       ///< Of random numbers, by that condition so far.
    struct order *orders; ///< In no order.
    size_t count, room;
};

/// The most orders that can stand on one channel of a machine: one for each state that can be
/// active at once, and one from outside.
size_t order_table_room_for(const fsm_machine *machine);

/// Makes room for so many orders, as must be done before a reload too. False when out of memory.
bool order_table_reserve(struct order_table *table, size_t room);

/// Ties orders to the states of an executor. The table must then stay in place.
void order_table_attach(struct order_table *table, fsm_exec **exec);

/// After the executor is destroyed.
void order_table_free(struct order_table *table);

/// No state's code is running any more. `hook` names what is, and may be NULL.
static inline void order_table_stand_by(struct order_table *table, const char *hook)
{
    table->running_state = table->hook_state = (fsm_state_id){0};
    table->hook = hook;
}

/// Drops the orders that were given outside any state.
void order_table_begin_tick(struct order_table *table);

/// The running state's order on a channel, new if it has none, for the caller to fill in.
struct order *order_table_place(struct order_table *table, unsigned channel);

/// Ends the running state's order on a channel, if it has one.
void order_table_withdraw(struct order_table *table, unsigned channel);

/// NULL if there is none. It lasts until the next order is given or ends.
const struct order *order_table_in_force(const struct order_table *table, unsigned channel);

#endif
