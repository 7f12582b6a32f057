// One running bot, and its tick: sense, step, act.
#include "base/array.h"
#include "bot/client/agent.h"
#include "bot/client/bot_side.h"
#include "bot/client/machine_inputs.h"
#include "bot/client/make_machines.h"
#include "bot/client/settings.h"
#include "bot/errors.h"
#include "bot/units/executors.h"

#include <botwright/fsm/snapshot.h>

#include <stdlib.h>
#include <string.h>

struct bot_client {
    struct agent agent;
    const bot_def *bot;
    struct input_link *input_links;
    struct warnings warnings;
    bot_command command;
    const char **switched_off; ///< What the options point to, once a change has added to them.
    fsm_transition_id forced;  ///< For the next step.
    bool builds_machine;       ///< The one that it runs came from the bot's `build`.
    uint32_t round;
    bool has_round;
    bool has_thought; ///< In this tick, and has yet to decide.
    fsm_time decided_at;
    bool has_body; ///< In this round.
    bool was_alive;
    bool start_over; ///< The machine is to start anew as soon as the bot can play.
    bool over;
    bool stopped;
};

static bot_status start_executor(bot_client *client, fsm_machine *machine, bot_error *error)
{
    struct agent *agent = &client->agent;
    fsm_error failure;
    fsm_exec_create(machine,
                    &(fsm_exec_options){.context = &agent->public,
                                        .host = agent->options.host,
                                        .seed = agent_machine_seed(agent, 0)},
                    &agent->public.exec, &failure);
    client->input_links = input_links_create(client->bot, machine, &agent->options);
    if (!agent->public.exec) {
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
    }
    return orders_attach(agent) && client->input_links ? BOT_OK : out_of_memory(error);
}

static bot_status start_machines(bot_client *client, bot_error *error)
{
    struct agent *agent = &client->agent;
    const bot_def *bot = client->bot;
    const bot_client_options *options = &agent->options;
    fsm_machine *own, *units = NULL;
    bot_status status = machine_for_bot(agent, bot, &own, error);
    status = status || !bot->units ? status : machine_for_units(agent, bot, &units, error);
    status =
        status ? status
               : settings_check(bot, own, units, options->settings, options->setting_count, error);
    status = status ? status : ablation_check(options, bot->name, own, units, error);
    client->builds_machine = !options->machine && bot->build;
    agent->whole_machine = fsm_machine_retain(own);
    agent->whole_unit_machine = fsm_machine_retain(units);
    status = status ? status : machine_adapt(options, &own, error);
    status = status ? status : stand_in_apply(bot, &own, error);
    status = status ? status : machine_adapt(options, &units, error);
    status = status ? status : start_executor(client, own, error);
    if (status == BOT_OK && units) {
        status = unit_executors_open(agent, bot->units, fsm_machine_retain(units), error);
    }
    fsm_machine_release(own);
    fsm_machine_release(units);
    return status;
}

static bot_status start_recording(bot_client *client, bot_recorder *recorder, bot_error *error)
{
    bot_status status = hooks_of(recorder)->attach(recorder, &client->agent, client->bot, error);
    client->agent.recorder = status ? NULL : recorder;
    return status;
}

/// For the limits and the bot's parameters. The machines take theirs as they are adapted.
static bot_status add_settings(bot_client *client, const bot_setting *settings, size_t count,
                               bot_error *error)
{
    struct agent *agent = &client->agent;
    bot_status status = settings_keep(agent, settings, count) ? BOT_OK : out_of_memory(error);
    status = status ? status : limits_settle(&agent->options, error);
    referee_set_limits(&agent->referee, &agent->options);
    return status ? status
                  : params_apply(client->bot, agent->public.context, settings, count, error);
}

void bot_client_reseed(bot_client *client, uint64_t seed)
{
    struct agent *agent = &client->agent;
    agent->options.seed = agent->rng.state = seed;
    referee_reseed(&agent->referee, seed);
    if (agent->public.exec) {
        fsm_exec_reseed(agent->public.exec, agent_machine_seed(agent, 0));
    }
}

static bot_status set_up(bot_client *client, bot_client_options options, bot_error *error)
{
    struct agent *agent = &client->agent;
    agent->options = options;
    agent->options.setting_count = 0;
    bot_client_reseed(client, options.seed);
    agent->public.view = &agent->referee.memory.view;
    agent->public.context = calloc(1, client->bot->context_size ? client->bot->context_size : 1);
    if (!agent->public.context) {
        return out_of_memory(error);
    }
    bot_status status = params_initialise(client->bot, agent->public.context, error);
    status = status ? status : add_settings(client, options.settings, options.setting_count, error);
    status = status ? status : start_machines(client, error);
    return status || !options.recorder ? status : start_recording(client, options.recorder, error);
}

bot_status bot_client_create(const bot_def *bot, const bot_client_options *options,
                             bot_client **client, bot_error *error)
{
    *client = NULL;
    if (!bot->name || !*bot->name) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the bot's definition has no name");
    }
    bot_client *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    made->bot = bot;
    bot_status status = set_up(made, options ? *options : (bot_client_options){0}, error);
    if (status == BOT_OK) {
        *client = made;
    } else {
        bot_client_destroy(made);
    }
    return status;
}

void bot_client_destroy(bot_client *client)
{
    if (!client) {
        return;
    }
    struct agent *agent = &client->agent;
    if (agent->public.exec) {
        bot_client_stop(client);
    }
    unit_executors_close(&agent->unit_executors);
    fsm_exec_destroy(agent->public.exec);
    fsm_machine_release(agent->whole_machine);
    fsm_machine_release(agent->whole_unit_machine);
    navigator_close(&agent->navigator);
    referee_free(&agent->referee);
    order_table_free(&agent->order_table);
    settings_free(agent);
    free(client->switched_off);
    free(client->input_links);
    free(agent->public.context);
    free(client);
}

static bot_status move_to(bot_client *client, fsm_machine *machine, bot_error *error)
{
    struct agent *agent = &client->agent;
    struct input_link *input_links = input_links_create(client->bot, machine, &agent->options);
    fsm_error failure = {FSM_ERROR_MEMORY, "out of memory"};
    if (!input_links || !orders_expect(agent, machine) ||
        fsm_exec_reload(&agent->public.exec, machine, &failure) != FSM_OK) {
        free(input_links);
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
    }
    free(client->input_links);
    client->input_links = input_links;
    return BOT_OK;
}

static bot_status reload(bot_client *client, fsm_machine *whole, bot_error *error)
{
    struct agent *agent = &client->agent;
    fsm_machine *held = fsm_machine_retain(whole);
    bot_status status = machine_adapt(&agent->options, &held, error);
    status = status ? status : stand_in_apply(client->bot, &held, error);
    status = status ? status : move_to(client, held, error);
    if (!status) {
        fsm_machine_retain(whole);
        fsm_machine_release(agent->whole_machine);
        agent->whole_machine = whole;
        client->forced = (fsm_transition_id){0};
    }
    fsm_machine_release(held);
    return status;
}

bot_status bot_client_reload(bot_client *client, fsm_machine *machine, bot_error *error)
{
    bot_status status = reload(client, machine, error);
    if (status == BOT_OK) {
        client->builds_machine = false;
        TELL_RECORDER(client->agent.recorder, reloaded,
                      fsm_exec_machine(client->agent.public.exec));
    }
    return status;
}

static size_t count_patterns(const char *const *patterns)
{
    size_t count = 0;
    while (patterns && patterns[count]) {
        count++;
    }
    return count;
}

static bot_status switch_more_off(bot_client *client, const char *const *more, bot_error *error)
{
    struct agent *agent = &client->agent;
    const char *const *before = agent->options.switched_off;
    size_t old = count_patterns(before), count = old + count_patterns(more);
    const char **all = calloc(count + 1, sizeof *all);
    if (!all) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        all[i] = i < old ? before[i] : more[i - old];
    }
    free(client->switched_off);
    agent->options.switched_off = client->switched_off = all;
    return ablation_check(&(bot_client_options){.switched_off = more}, client->bot->name,
                          agent->whole_machine, NULL, error);
}

/// A machine that the bot builds may hold any of its parameters.
static bool alters_machine(const bot_client *client, const bot_change *change)
{
    bool alters = count_patterns(change->switched_off);
    for (size_t i = 0; i < change->setting_count; i++) {
        const bot_setting *setting = &change->settings[i];
        bool is_constant = settings_check(client->bot, NULL, NULL, setting, 1, NULL);
        alters |= is_constant || (client->builds_machine && !bot_setting_is_limit(setting->name));
    }
    return alters;
}

static bot_status remake_machine(bot_client *client, bot_error *error)
{
    struct agent *agent = &client->agent;
    if (fsm_machine_language(agent->whole_machine)) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "a machine with scripts cannot be altered in mid-game, since it would lose "
                        "its variables");
    }
    fsm_machine *whole = client->builds_machine ? NULL : fsm_machine_retain(agent->whole_machine);
    bot_status status = whole ? BOT_OK : machine_for_bot(agent, client->bot, &whole, error);
    status = status ? status : reload(client, whole, error);
    if (status == BOT_OK) {
        TELL_RECORDER(agent->recorder, remade, fsm_exec_machine(agent->public.exec));
    }
    fsm_machine_release(whole);
    return status;
}

/// Takes all of the change's settings, or none: one that was refused and kept would fail every
/// later reload.
static bot_status change_settings(bot_client *client, const bot_change *change, bot_error *error)
{
    struct agent *agent = &client->agent;
    bot_client_options before = agent->options;
    size_t size = client->bot->context_size;
    void *context = malloc(size + 1);
    if (!context) {
        return out_of_memory(error);
    }
    memcpy(context, agent->public.context, size);
    bot_status status = add_settings(client, change->settings, change->setting_count, error);
    status = status || !alters_machine(client, change) ? status : remake_machine(client, error);
    if (status) {
        settings_truncate(agent, before.setting_count);
        before.settings = agent->settings;
        agent->options = before;
        referee_set_limits(&agent->referee, &agent->options);
        memcpy(agent->public.context, context, size);
    }
    free(context);
    return status;
}

bot_status bot_client_change(bot_client *client, const bot_change *change, bot_error *error)
{
    struct agent *agent = &client->agent;
    bot_status status = settings_check(client->bot, agent->whole_machine, NULL, change->settings,
                                       change->setting_count, error);
    status = status ? status : switch_more_off(client, change->switched_off, error);
    status = status ? status : change_settings(client, change, error);
    return status || !change->take
               ? status
               : find_transition_to_force(agent->public.exec, change->take, &client->forced, error);
}

void bot_client_stop(bot_client *client)
{
    TELL_RECORDER(client->agent.recorder, conclude, NULL);
    client->over = client->stopped = true;
    fsm_exec_stop(client->agent.public.exec);
    unit_executors_clear(&client->agent);
}

static bool has_finished(const bot_client *client)
{
    return fsm_exec_final_state(client->agent.public.exec).index;
}

bool bot_client_is_done(const bot_client *client)
{
    // The first line has gone out already; the others are last words, worth a few more ticks.
    return client->over || (has_finished(client) && client->agent.line_count <= 1);
}

bot_agent *bot_client_agent(bot_client *client)
{
    return &client->agent.public;
}

static bot_status check_needs(const bot_def *bot, const bot_view *view, bot_error *error)
{
    static const char *const features[] = {
        "routes to follow", "items",          "weapons",
        "jumping",          "chat",           "teams",
        "flags to capture", "a body to move", "units to command",
        "hearing",          "holdable items", "secondary fire",
        "dodging",
    };
    unsigned needs = bot->needs | (bot->units ? BOT_FEATURE_UNITS : BOT_FEATURE_BODY);
    unsigned missing = needs & ~view->features;
    // A bot in the wrong kind of game lacks much else, which would only mislead.
    unsigned kind = missing & (BOT_FEATURE_BODY | BOT_FEATURE_UNITS);
    for (unsigned i = 0; i < COUNT_OF(features); i++) {
        if ((kind ? kind : missing) & 1U << i) {
            return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                            "bot \"%s\" needs %s, which this game on \"%s\" does not have",
                            bot->name, features[i], view->level->name);
        }
    }
    return BOT_OK;
}

/// Tells the recorder, if there is one.
static const bot_observation *begin_tick(struct agent *agent, const bot_observation *observation)
{
    return agent->recorder ? hooks_of(agent->recorder)->observe(agent->recorder, observation)
                           : observation;
}

/// False when out of memory.
static bool find_bearings(bot_client *client, bool is_new_round)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    bool has_room = true;
    if (is_new_round) {
        client->start_over = true;
        client->has_body = view->features & BOT_FEATURE_BODY;
        agent->avoided_count = 0;
        has_room = navigator_open(&agent->navigator, view->level);
    }
    if (!navigator_keep_up(&agent->navigator, view->level) || !has_room) {
        navigator_close(&agent->navigator);
        return false;
    }
    navigator_locate(&agent->navigator, view);
    return true;
}

/// The bot's side of observing. `status` says how making the view went.
static bot_status take_in(bot_client *client, const bot_observation *observation, bot_status status,
                          bot_error *error)
{
    struct agent *agent = &client->agent;
    bool is_new_round = !client->has_round || observation->round != client->round;
    client->round = observation->round;
    client->has_round = true;
    client->has_thought = false;
    if (!find_bearings(client, is_new_round)) {
        status = out_of_memory(error);
    } else if (status == BOT_OK && is_new_round) {
        status = check_needs(client->bot, agent->public.view, error);
    }
    if (status != BOT_OK || is_new_round) {
        unit_executors_clear(agent);
    }
    if (status == BOT_OK && !client->stopped && !unit_executors_update(agent)) {
        status = out_of_memory(error);
    }
    if (status == BOT_OK) {
        warnings_give(&client->warnings, &agent->public);
    }
    client->over |= observation->over;
    return status ? status : bot_client_check(client, error);
}

bot_status bot_client_observe(bot_client *client, const bot_observation *observation,
                              bot_error *error)
{
    observation = begin_tick(&client->agent, observation);
    return take_in(client, observation, referee_observe(&client->agent.referee, observation, error),
                   error);
}

bot_status client_take_view(bot_client *client, const bot_observation *observation,
                            const bot_view *view, bot_error *error)
{
    bot_view *own = &client->agent.referee.memory.view;
    observation = begin_tick(&client->agent, observation);
    *own = *view;
    own->level = observation->level;
    return take_in(client, observation, BOT_OK, error);
}

static void think(bot_client *client)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    const bot_def *bot = client->bot;
    bool alive = view->self.alive || !client->has_body;
    // A connector that skips ticks may show a death and the next life at once.
    bool died = (client->was_alive && !alive) || bot_view_event(view, BOT_EVENT_DIED);
    client->was_alive = alive;
    client->start_over |= died && !bot->handles_death;
    if (client->start_over && (alive || bot->handles_death)) {
        client->start_over = false;
        fsm_exec_reset(agent->public.exec);
    } else if (client->start_over) {
        fsm_exec_stop(agent->public.exec);
    }
    // After the reset, which would forget the triggers and events that these bring.
    for (size_t i = 0; i < view->event_count; i++) {
        post_game_event(&agent->public, agent->public.exec, &view->events[i]);
    }
    order_table_stand_by(&agent->order_table, "sense");
    input_links_run(client->input_links, &agent->public);
    if (bot->sense) {
        bot->sense(&agent->public);
    }
    agent_step(agent, agent->public.exec, client->forced);
    client->forced = (fsm_transition_id){0};
    unit_executors_step(agent);
}

bool bot_client_think(bot_client *client, fsm_state_id state)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    if (!client->has_thought) {
        client->has_thought = true;
        agent->tick_length = view->time - client->decided_at;
        orders_begin_tick(agent);
        unit_orders_begin_tick(&agent->unit_executors);
        if (!client->over && !has_finished(client) && view->level) {
            think(client);
        }
    }
    bool is_running = state.index && fsm_exec_phase(agent->public.exec, state) == FSM_PHASE_RUNNING;
    agent->order_table.running_state = is_running ? state : (fsm_state_id){0};
    return is_running;
}

static struct wish make_wish(bot_client *client)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    bot_client_think(client, (fsm_state_id){0});
    client->has_thought = false;
    struct wish wish = orders_carry_out(agent);
    unit_orders_carry_out(&agent->unit_executors, &wish.command);
    client->decided_at = view->time;
    return wish;
}

struct wish client_wish(bot_client *client)
{
    struct wish wish = make_wish(client);
    TELL_RECORDER(client->agent.recorder, conclude, &wish.command);
    return wish;
}

const bot_command *bot_client_decide(bot_client *client)
{
    struct wish wish = make_wish(client);
    client->command = referee_allow(&client->agent.referee, &wish);
    TELL_RECORDER(client->agent.recorder, conclude, &client->command);
    return &client->command;
}

struct whereabouts client_whereabouts(const bot_client *client)
{
    const struct agent *agent = &client->agent;
    const struct order_table *table =
        agent->acting ? &agent->acting->order_table : &agent->order_table;
    const fsm_exec *exec = *table->exec;
    fsm_state_id state = table->hook_state;
    // A condition is asked on behalf of the innermost state.
    for (fsm_state_id id = {0}; table->condition && (id = fsm_exec_next_active(exec, id)).index;) {
        state = id;
    }
    return (struct whereabouts){
        state.index ? fsm_machine_state_name(fsm_exec_machine(exec), state) : "",
        table->condition ? "condition"
        : table->hook    ? table->hook
                         : "",
    };
}

bot_status bot_client_check(const bot_client *client, bot_error *error)
{
    const bot_error *failure = &client->agent.failure;
    return failure->status ? bot_fail(error, failure->status, "%s", failure->message) : BOT_OK;
}

bot_status bot_client_tick(bot_client *client, const bot_connector *connector, bot_error *error)
{
    // The connector's arrays end with the next sense(), also one that fails.
    bot_view *view = &client->agent.referee.memory.view;
    view->event_count = view->score_count = view->stock_count = view->mover_count = 0;

    error = error ? error : &(bot_error){0};
    bot_observation observation = {0};
    bot_status status = connector->sense(connector->user, &observation, error);
    status = status ? status : bot_client_observe(client, &observation, error);
    if (status == BOT_OK && !observation.over) {
        const bot_command *command = bot_client_decide(client);
        status = bot_client_check(client, error);
        status = status ? status : connector->act(connector->user, command, error);
    }
    if (status != BOT_OK && status != BOT_ERROR_CANCELLED) {
        TELL_RECORDER(client->agent.recorder, failed, error);
    }
    if (status != BOT_OK || observation.over) {
        bot_client_stop(client);
    }
    return status;
}

bot_status bot_client_play(bot_client *client, const bot_connector *connector, fsm_time until,
                           bot_error *error)
{
    const bot_view *view = client->agent.public.view;
    bot_status status = BOT_OK;
    while (status == BOT_OK && !bot_client_is_done(client) && (!until || view->time < until)) {
        status = bot_client_tick(client, connector, error);
    }
    return status;
}
