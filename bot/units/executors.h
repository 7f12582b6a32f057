// A commander's units: an executor for each, made and ended as they come and go.
#ifndef BOT_UNITS_EXECUTORS_H
#define BOT_UNITS_EXECUTORS_H

#include "bot/orders/order_table.h"

#include <botwright/bot/agent.h>
#include <botwright/bot/units.h>

#define MAX_TRAININGS 256 // in a tick

/// All that lies behind a bot_unit_agent.
struct unit_executor {
    bot_unit_agent public;
    bot_unit last_seen;
    struct order_table order_table;
    bool is_new;                  ///< The host has not been told of it yet.
    bool is_commanded;            ///< The game has been told something,
    bot_unit_command told;        ///< which was this.
    bool saw_target;              ///< That of its order, in the previous tick.
    struct executor_notes *notes; ///< What the recorder keeps about this executor.
    max_align_t context[];
};

static inline struct unit_executor *executor_of(const bot_unit_agent *me)
{
    return (struct unit_executor *)me;
}

/// All zeros for a bot that has no units.
struct unit_executors {
    const bot_unit_def *def;
    fsm_machine *machine;
    size_t order_room; ///< That each unit's order table needs.
    fsm_time stepped_at;

    struct agent_list {
        bot_unit_agent **units; ///< By rising index.
        size_t count, room;
    } list, previous; ///< The second is the previous tick's, while the first is drawn up.

    bot_unit_command *commands; ///< This tick's: trainings, and then room for one a unit.
    size_t training_count, command_room;
};

struct agent;

// executors.c

/// Takes over the caller's hold on the machine. Fails if no executor can be made of it.
bot_status unit_executors_open(struct agent *agent, const bot_unit_def *def, fsm_machine *machine,
                               bot_error *error);

/// After unit_executors_clear().
void unit_executors_close(struct unit_executors *executors);

/// Gives an executor to each unit in the view that lacks one, and ends those of units that are
/// gone. False when out of memory.
bool unit_executors_update(struct agent *agent);

/// Ends every executor.
void unit_executors_clear(struct agent *agent);

/// Hands each unit its events, and lets it sense and step.
void unit_executors_step(struct agent *agent);

// orders.c

/// Drops what lasted for the previous tick only.
void unit_orders_begin_tick(struct unit_executors *executors);

/// Puts into a command the orders that have changed.
void unit_orders_carry_out(struct unit_executors *executors, bot_command *command);

// Tells a bot's author of orders that were dropped: once for each fault, however often it recurs.

#define MAX_WARNINGS 32

/// Starts as zeros.
struct warnings {
    char given[MAX_WARNINGS][BOT_TEXT_SIZE];
    size_t count;
    bool overflowed;
};

/// Logs what is new among the view's events.
void warnings_give(struct warnings *warnings, const bot_agent *me);

#endif
