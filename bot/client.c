// One running bot, and its tick: sense, step, act.
#include "bot/agent.h"
#include "bot/announce.h"
#include "bot/inputs.h"
#include "bot/params.h"

#include <botwright/fsm/snapshot.h>

#include <stdlib.h>

struct bot_client {
    struct agent agent;
    const bot_def *bot;
    struct feed *feeds;
    bot_command command;
    uint32_t round;
    fsm_time decided_at;
    bool was_alive;
    bool start_over; ///< The machine is to start anew as soon as the bot can play.
    bool over;
};

static bot_status out_of_memory(bot_error *error)
{
    return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
}

static bot_status build_machine(const bot_client *client, fsm_machine **machine, bot_error *error)
{
    const bot_client_options *options = &client->agent.options;
    const bot_def *bot = client->bot;
    if (!bot->build) {
        return bot_fail(error, BOT_ERROR_MACHINE,
                        bot->machine_file
                            ? "bot \"%s\" has its machine in %s; read that with "
                              "fsm_machine_read(), and give it to the client as an option"
                            : "bot \"%s\" has neither a build function nor a machine file",
                        bot->name, bot->machine_file);
    }
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bot->bindings);
    bot->build(builder, client->agent.public.context);
    fsm_error fault;
    fsm_status status = fsm_builder_finish(builder, machine, &fault);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; options->fault && i < count; i++) {
        options->fault(&faults[i], options->user);
    }
    fsm_builder_destroy(builder);
    return status == FSM_OK ? BOT_OK
                            : bot_fail(error, BOT_ERROR_MACHINE, "the machine of bot \"%s\": %s",
                                       bot->name, fault.message);
}

static bot_status start_executor(bot_client *client, bot_error *error)
{
    struct agent *agent = &client->agent;
    fsm_machine *machine = fsm_machine_retain(agent->options.machine);
    bot_status status = machine ? BOT_OK : build_machine(client, &machine, error);
    if (status != BOT_OK) {
        return status;
    }
    fsm_exec *exec;
    fsm_error failure;
    fsm_exec_create(machine,
                    &(fsm_exec_options){.context = &agent->public, .host = agent->options.host},
                    &exec, &failure);
    client->feeds = feeds_create(client->bot, machine, &agent->options);
    fsm_machine_release(machine);
    if (!exec) {
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
    }
    return orders_attach(agent, exec) && client->feeds ? BOT_OK : out_of_memory(error);
}

static bot_status set_up(bot_client *client, bot_client_options options, bot_error *error)
{
    if (!(options.field_of_view >= 0 && options.turn_rate >= 0 && options.memory >= 0 &&
          options.memory <= FSM_MAX_TIME)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the field of view, turn rate or memory is negative or out of range");
    }
    struct agent *agent = &client->agent;
    options.turn_rate = options.turn_rate > 0 ? options.turn_rate : 720;
    agent->options = options;
    agent->senses.view.field_of_view = options.field_of_view > 0 ? options.field_of_view : 120;
    agent->senses.memory = options.memory ? options.memory : FSM_SECONDS(10);
    agent->random = options.seed;
    agent->public.view = &agent->senses.view;
    agent->public.context = calloc(1, client->bot->context_size ? client->bot->context_size : 1);
    if (!agent->public.context) {
        return out_of_memory(error);
    }
    bot_status status = params_apply(client->bot, agent->public.context, options.settings,
                                     options.setting_count, error);
    return status ? status : start_executor(client, error);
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
    fsm_exec_destroy(agent->public.exec);
    navigator_close(&agent->navigator);
    senses_free(&agent->senses);
    free(agent->orders);
    free(agent->next_orders);
    free(client->feeds);
    free(agent->public.context);
    free(client);
}

bot_status bot_client_reload(bot_client *client, fsm_machine *machine, bot_error *error)
{
    struct agent *agent = &client->agent;
    struct feed *feeds = feeds_create(client->bot, machine, &agent->options);
    fsm_error failure = {FSM_ERROR_MEMORY, "out of memory"};
    if (!feeds || !orders_expect(agent, machine) ||
        fsm_exec_reload(&agent->public.exec, machine, &failure) != FSM_OK) {
        free(feeds);
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
    }
    free(client->feeds);
    client->feeds = feeds;
    return BOT_OK;
}

void bot_client_stop(bot_client *client)
{
    client->over = true;
    fsm_exec_stop(client->agent.public.exec);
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

fsm_exec *bot_client_exec(bot_client *client)
{
    return client->agent.public.exec;
}

static bot_status check_needs(const bot_def *bot, const bot_observation *observation,
                              bot_error *error)
{
    static const char *const features[] = {
        "routes to follow", "items", "weapons", "jumping", "chat", "teams", "flags to capture",
    };
    for (unsigned i = 0; i < sizeof features / sizeof *features; i++) {
        if (bot->needs & ~observation->features & 1U << i) {
            return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                            "bot \"%s\" needs %s, which this game on \"%s\" does not have",
                            bot->name, features[i], observation->level->name);
        }
    }
    return BOT_OK;
}

bot_status bot_client_observe(bot_client *client, const bot_observation *observation,
                              bot_error *error)
{
    struct agent *agent = &client->agent;
    bool is_new_round = !agent->senses.view.level || observation->round != client->round;
    bool has_room = true;
    if (is_new_round) {
        client->round = observation->round;
        client->start_over = true;
        agent->avoided_count = 0;
        senses_clear(&agent->senses);
        has_room = navigator_open(&agent->navigator, observation->level);
    }
    if (!senses_update(&agent->senses, observation) || !has_room) {
        navigator_close(&agent->navigator);
        return out_of_memory(error);
    }
    navigator_locate(&agent->navigator, agent->public.view);
    client->over |= observation->over;
    return is_new_round ? check_needs(client->bot, observation, error) : BOT_OK;
}

static void think(bot_client *client)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    const bot_def *bot = client->bot;
    // A connector that skips ticks may show a death and the next life at once.
    bool died = (client->was_alive && !view->self.alive) || bot_view_event(view, BOT_EVENT_DIED);
    client->was_alive = view->self.alive;
    client->start_over |= died && !bot->handles_death;
    if (client->start_over && (view->self.alive || bot->handles_death)) {
        client->start_over = false;
        fsm_exec_reset(agent->public.exec);
    } else if (client->start_over) {
        fsm_exec_stop(agent->public.exec);
    }
    // After the reset, which would forget the triggers and events that these bring.
    announce_events(&agent->public);
    feeds_run(client->feeds, &agent->public);
    if (bot->sense) {
        bot->sense(&agent->public);
    }
    fsm_exec_step(agent->public.exec, view->time - fsm_exec_now(agent->public.exec));
}

const bot_command *bot_client_decide(bot_client *client)
{
    struct agent *agent = &client->agent;
    const bot_view *view = agent->public.view;
    orders_begin_tick(agent);
    if (!client->over && !has_finished(client) && view->level) {
        think(client);
    }
    client->command = orders_carry_out(agent, view->time - client->decided_at);
    client->decided_at = view->time;
    return &client->command;
}

bot_status bot_client_tick(bot_client *client, const bot_connector *connector, bot_error *error)
{
    // The connector's arrays end with the next sense(), also one that fails.
    bot_view *view = &client->agent.senses.view;
    view->event_count = view->score_count = 0;

    bot_observation observation = {0};
    bot_status status = connector->sense(connector->user, &observation, error);
    status = status ? status : bot_client_observe(client, &observation, error);
    if (status == BOT_OK && !observation.over) {
        status = connector->act(connector->user, bot_client_decide(client), error);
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
