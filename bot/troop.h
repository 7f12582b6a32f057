// A commander's units: an executor for each, made and ended as they come and go.
#ifndef BOT_TROOP_H
#define BOT_TROOP_H

#include "bot/ledger.h"

#include <botwright/bot/units.h>

#define MAX_TRAININGS 256 // in a tick

/// All that lies behind a bot_unit_agent.
struct member {
    bot_unit_agent public;
    bot_unit last_seen;
    struct ledger ledger;
    bool is_new;           ///< The host has not been told of it yet.
    bool is_commanded;     ///< The game has been told something,
    bot_unit_command told; ///< which was this.
    bool saw_target;       ///< That of its order, in the previous tick.
    struct mind *mind;     ///< The recorder's.
    max_align_t context[];
};

static inline struct member *member_of(const bot_unit_agent *me)
{
    return (struct member *)me;
}

/// All zeros for a bot that has no units.
struct troop {
    const bot_unit_def *def;
    fsm_machine *machine;
    size_t order_room; ///< That each ledger needs.
    fsm_time stepped_at;

    struct roll {
        bot_unit_agent **units; ///< By rising index.
        size_t count, room;
    } roll, former; ///< The second is the previous tick's, while the first is drawn up.

    bot_unit_command *commands; ///< This tick's: trainings, and then room for one a unit.
    size_t training_count, command_room;
};

struct agent;

// troop.c

/// Takes over the caller's hold on the machine. Fails if no executor can be made of it.
bot_status troop_open(struct agent *agent, const bot_unit_def *def, fsm_machine *machine,
                      bot_error *error);

/// After the troop is dismissed.
void troop_close(struct troop *troop);

/// Gives an executor to each unit in the view that lacks one, and ends those of units that are
/// gone. False when out of memory.
bool troop_muster(struct agent *agent);

/// Ends every executor.
void troop_dismiss(struct agent *agent);

/// Hands each unit its events, and lets it sense and step.
void troop_step(struct agent *agent);

// unit_orders.c

/// Drops what lasted for the previous tick only.
void unit_orders_begin_tick(struct troop *troop);

/// Puts into a command the orders that have changed.
void unit_orders_carry_out(struct troop *troop, bot_command *command);

#endif
