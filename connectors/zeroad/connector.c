// A bot's seat in 0 A.D. The game's time moves only when it is asked: act() writes the orders down,
// and the next sense() sends them and reads the world a turn later.
#include "connectors/schemes.h"
#include "connectors/zeroad/opponent.h"
#include "connectors/zeroad/server.h"
#include "connectors/zeroad/stage.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 6000
#define DEFAULT_SCENARIO "archers"

/// A fight is a draw after 900 turns.
#define FIGHT_LIMIT (900 * FSM_MS(200))

/// So many metres along each edge of a map cannot be walked on.
#define MARGIN 12.0F

struct seat {
    struct za_plan plan;
    struct za_server *server; ///< If we started it.
    struct za_remote remote;
    struct za_world world;
    bot_level level;
    fsm_time joined_at; ///< By the game's clock.
    fsm_time time_limit;
    char *orders; ///< For the next step, or NULL.
};

/// Says which game a failure is about, and what has become of it.
static bot_status report(const struct seat *seat, bot_status status, bot_error *error)
{
    if (!status) {
        za_server_mark_well(seat->server);
        return BOT_OK;
    }
    if (error) {
        bot_fail(error, status, "0 A.D. at %s: %s",
                 channel_url(seat->remote.channel) + strlen("http://"), error->message);
    }
    return za_server_explain(seat->server, status, error);
}

static fsm_time time_played(const struct seat *seat)
{
    return seat->world.state.time - seat->joined_at;
}

static bot_result result(const struct seat *seat)
{
    const struct za_scenario *scenario = seat->plan.scenario;
    bool is_drawn = scenario && scenario->is_fight && time_played(seat) >= FIGHT_LIMIT;
    return !seat->world.state.result && is_drawn ? BOT_RESULT_DRAW : seat->world.state.result;
}

static bool is_over(const struct seat *seat)
{
    return result(seat) || (seat->time_limit > 0 && time_played(seat) >= seat->time_limit);
}

static void begin(struct seat *seat)
{
    float far = seat->world.state.map_size - MARGIN;
    seat->joined_at = seat->world.state.time;
    seat->level =
        (bot_level){.mode = BOT_MODE_STRATEGY, .min = {MARGIN, MARGIN}, .max = {far, far}};
    bot_text_copy(seat->level.name, sizeof seat->level.name,
                  *seat->plan.name ? seat->plan.name : "unknown");
}

static bot_status step(struct seat *seat, bot_error *error)
{
    bool is_first = !seat->world.units;
    json_t *reply;
    bot_status status =
        za_remote_step(&seat->remote, seat->orders ? seat->orders : "", &reply, error);
    status = status
                 ? status
                 : za_world_advance(&seat->world, &seat->remote, reply, seat->plan.player, error);
    json_decref(reply);
    free(seat->orders);
    seat->orders = NULL;
    if (!status && is_first) {
        begin(seat);
    }
    return report(seat, status, error);
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct seat *seat = user;
    struct za_world *world = &seat->world;
    world->event_count = 0;
    bot_status status = is_over(seat) ? BOT_OK : step(seat, error);
    if (status) {
        return status;
    }
    *observation = (bot_observation){
        .time = time_played(seat),
        .level = &seat->level,
        .features = BOT_FEATURE_UNITS,
        .result = result(seat),
        .over = is_over(seat),
        .self = {.team = seat->plan.player == 1 ? BOT_TEAM_RED : BOT_TEAM_BLUE, .alive = true},
        .events = world->events,
        .event_count = world->event_count,
        .units = world->units,
        .unit_count = world->state.count,
        .stocks = world->state.stocks,
        .stock_count = ZA_STOCKS,
    };
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct seat *seat = user;
    size_t size;
    free(seat->orders);
    seat->orders = NULL;
    struct za_orders orders = {open_memstream(&seat->orders, &size), &seat->world, &seat->remote};
    if (!orders.lines) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < command->unit_count; i++) {
        status = za_orders_give(&orders, seat->plan.player, &command->units[i], error);
    }
    if (!status && seat->plan.opponent == ZA_OPPONENT_ATTACK_MOVE) {
        orders.is_opponents = true;
        status = za_attack_move(&orders, seat->plan.rival, error);
    }
    bool is_whole = !ferror(orders.lines);
    if (fclose(orders.lines) != 0 || !is_whole) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    return report(seat, status, error);
}

static void leave(void *user)
{
    struct seat *seat = user;
    za_server_stop(seat->server);
    channel_destroy(seat->remote.channel);
    za_world_clear(&seat->world);
    free(seat->orders);
    free(seat);
}

/// Makes sure that it is the game that listens, without passing a turn.
static bot_status greet(const struct za_remote *remote, bot_error *error)
{
    json_t *nothing = json_array(), *echo;
    bot_status status = za_remote_map(remote, "x=>x", nothing, &echo, error);
    json_decref(echo);
    json_decref(nothing);
    return status;
}

/// Takes over `server`, which may be NULL.
static bot_status join(const struct address *address, struct za_server *server,
                       const struct za_plan *plan, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct channel *channel = channel_create(address, "the game, with --rl-interface,");
    struct seat *seat = channel ? malloc(sizeof *seat) : NULL;
    if (!seat) {
        channel_destroy(channel);
        za_server_stop(server);
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    *seat =
        (struct seat){*plan, server, {channel, *options}, .time_limit = options->game.time_limit};
    bot_status status = greet(&seat->remote, error);
    if (!status && plan->scenario) {
        status = server ? za_stage_at_home(&seat->remote, plan, error)
                        : za_stage_as_guest(&seat->remote, plan, error);
    }
    status = report(seat, status, error);
    if (status) {
        leave(seat);
        return status;
    }
    *connector = (bot_connector){"0 A.D.", sense, act, leave, seat};
    return BOT_OK;
}

bot_status zeroad_scheme_start(const char *place, const bot_join_options *options,
                               bot_connector *connector, bot_error *error)
{
    struct za_plan plan;
    struct za_server *server = NULL;
    bot_status status = za_plan_make(*place ? place : DEFAULT_SCENARIO, options, &plan, error);
    status = status ? status : za_server_start(&plan, options, &server, error);
    if (status) {
        return status;
    }
    struct address address = {"127.0.0.1", za_server_port(server)};
    return join(&address, server, &plan, options, connector, error);
}

/// Whoever resets a running game chooses its opponent, but nothing else about it.
static bot_status check_guest(const char *host, const struct za_plan *plan, bot_game_options game,
                              bot_error *error)
{
    if (*plan->name && !plan->scenario) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "a running 0 A.D. dies of a map that it lacks, so it is reset only "
                        "to " ZA_SCENARIO_NAMES ", not to \"%s\"",
                        plan->name);
    }
    if (plan->scenario && plan->opponent == ZA_OPPONENT_PETRA) {
        return bot_fail(
            error, BOT_ERROR_UNSUPPORTED,
            "Petra cannot play a scenario that is laid out in a running game; use zeroad:%s",
            plan->name);
    }
    game.mode = BOT_MODE_DEATHMATCH;
    game.opponents = plan->scenario ? NULL : game.opponents;
    return join_options_check_guest(&game, host, error);
}

bot_status zeroad_scheme_join(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    struct address address;
    struct za_plan plan;
    char host[2 * sizeof address.host]; // Cut short, it is still too long to pass for an address.
    size_t length = strcspn(place, "/");
    bot_text_copy(host, length < sizeof host ? length + 1 : sizeof host, place);
    const char *scenario = place + length + (place[length] == '/');
    bot_status status = address_parse(host, DEFAULT_PORT, &address, error);
    status = status ? status : za_plan_make(scenario, options, &plan, error);
    status = status ? status : check_guest(host, &plan, options->game, error);
    return status ? status : join(&address, NULL, &plan, options, connector, error);
}
