// All that lies behind a bot_agent.
#ifndef BOT_AGENT_H
#define BOT_AGENT_H

#include "bot/navigator.h"
#include "bot/senses.h"

#include <botwright/bot/client.h>
#include <botwright/fsm/trace.h>

#define MAX_AVOIDED 256
#define MAX_LINES 8

/// What a state can give orders about.
enum channel {
    CHANNEL_MOVE,
    CHANNEL_FACE,
    CHANNEL_FIRE,
    CHANNEL_WEAPON,
    CHANNEL_COUNT,
};

struct order {
    bool given;
    int value; ///< Whether to go, face or fire; or the weapon.
    bot_vec point;
};

/// The orders of one state, or at index 0 those given outside any.
struct state_orders {
    struct order channels[CHANNEL_COUNT];
};

struct agent {
    bot_agent public;
    bot_client_options options; ///< With the defaults filled in.
    struct senses senses;
    struct navigator navigator;
    uint64_t random;

    fsm_observer observer;
    fsm_state_id speaker;             ///< The state whose hook is running.
    struct state_orders *orders;      ///< By state.
    struct state_orders *next_orders; ///< During a reload: room for the new machine's.
    bool jumping;
    char lines[MAX_LINES][BOT_TEXT_SIZE]; ///< Chat, of which the first goes out in this tick.
    size_t line_count;

    struct avoided {
        bot_id goal;
        fsm_time until;
    } avoided[MAX_AVOIDED];
    size_t avoided_count;
};

/// The library's own way in. Even a question may move a search on, so const does not carry over.
static inline struct agent *agent_of(const bot_agent *me)
{
    return (struct agent *)me;
}

// orders.c

/// Ties orders to the states of an executor. False when out of memory.
bool orders_attach(struct agent *agent, fsm_exec *exec);

/// Makes ready to follow the executor to another machine. False when out of memory.
bool orders_expect(struct agent *agent, const fsm_machine *machine);

/// Drops what lasted for the previous tick only.
void orders_begin_tick(struct agent *agent);

/// Turns the orders in force into a command, `elapsed` after the previous one.
bot_command orders_carry_out(struct agent *agent, fsm_time elapsed);

#endif
