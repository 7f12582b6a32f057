// All that lies behind a bot_agent.
#ifndef BOT_CLIENT_AGENT_H
#define BOT_CLIENT_AGENT_H

#include "bot/client/recorder_hooks.h"
#include "bot/client/referee.h"
#include "bot/navigation/navigator.h"
#include "bot/units/executors.h"

#include <botwright/bot/client.h>
#include <botwright/bot/team.h>

#define MAX_AVOIDED 256
#define MAX_LINES 8

struct agent {
    bot_agent public;
    bot_client_options options; ///< With the defaults filled in.
    bot_setting *settings;      ///< What the options point to: copies, with their names.
    size_t setting_room;
    struct referee referee; ///< For a bot whose referee is in another process, just its view.
    struct navigator navigator;
    struct rng rng;
    fsm_time tick_length;   ///< Since it last decided.
    bot_recorder *recorder; ///< That of the options, once it has taken this agent on.

    /// The machines as they were before constants were set and transitions switched off.
    fsm_machine *whole_machine, *whole_unit_machine;

    struct unit_executors unit_executors;
    struct unit_executor *acting; ///< The unit whose code is running, if any.

    bot_error failure; ///< The first of any executor's steps.
    bool has_warned_of_loop;

    struct order_table order_table;
    bool jumping, is_using_holdable; ///< In this tick, as is the next.
    bot_vec dodge;
    struct {
        bool is_left;
        fsm_time until;
    } strafe;
    char lines[MAX_LINES][BOT_TEXT_SIZE]; ///< Chat, of which the first goes out in this tick.
    size_t line_count;
    bot_event messages[BOT_MAX_MESSAGES]; ///< For the team, in this tick.
    size_t message_count;

    struct avoided {
        bot_id goal;
        fsm_time until;
    } avoided[MAX_AVOIDED];
    size_t avoided_count;

    bot_total measures[BOT_MAX_MEASURES];
    size_t measure_count;
};

/// The library's own way in. Even a question may move a search on, so const does not carry over.
static inline struct agent *agent_of(const bot_agent *me)
{
    return (struct agent *)me;
}

/// As bot_travel_seconds(), but searches no further than it must: a way of more than `most` seconds
/// may give INFINITY.
static inline float travel_seconds_within(const bot_agent *me, bot_vec point, float most)
{
    return navigator_seconds_to(&agent_of(me)->navigator, me->view, point, most);
}

/// Steps the bot's executor, or the acting unit's, up to the view's time, and notes how that went.
/// `forced` may be none.
void agent_step(struct agent *agent, fsm_exec *exec, fsm_transition_id forced);

// orders.c

/// Ties orders to the states of the agent's executor. False when out of memory.
bool orders_attach(struct agent *agent);

/// Makes ready to follow the executor to another machine. False when out of memory.
bool orders_expect(struct agent *agent, const fsm_machine *machine);

/// Drops what lasted for the previous tick only.
void orders_begin_tick(struct agent *agent);

/// As bot_fire(), but only for as long as the same state's bot_aim() is in force. Returns whether
/// the bot fires by this order, as things stand.
bool orders_fire_as_aimed(bot_agent *me, bool firing);

/// Turns the orders in force into a wish.
struct wish orders_carry_out(struct agent *agent);

/// For the chances in a machine: the bot's own with 0, or that of the unit with this index.
static inline uint64_t agent_machine_seed(const struct agent *agent, uint32_t unit)
{
    struct rng rng = {agent->options.seed ^ (UINT64_C(1) + unit) << 32};
    return rng_u64(&rng);
}

#endif
