// The game's time moves only when it is asked: act() writes a bot's orders down, and once every bot
// has had its turn, the next sense() sends them all and reads the world a turn later.
#include "connectors/zeroad/match.h"

#include "bot/errors.h"
#include "connectors/zeroad/opponent.h"
#include "connectors/zeroad/stage.h"

#include <stdlib.h>
#include <string.h>

/// A fight is a draw after 900 turns.
#define FIGHT_LIMIT (900 * FSM_MS(200))

/// So many metres along each edge of a map cannot be walked on.
#define MARGIN 12.0F

/// Says which game a failure is about, and what has become of it.
static bot_status report(const struct za_match *match, bot_status status, bot_error *error)
{
    if (!status) {
        za_server_mark_well(match->server);
        return BOT_OK;
    }
    if (error) {
        bot_fail(error, status, "0 A.D. at %s: %s",
                 channel_url(match->remote.channel) + strlen("http://"), error->message);
    }
    return za_server_explain(match->server, status, error);
}

static int rival_of(int player)
{
    return ZA_PLAYERS + 1 - player;
}

/// A bot's world serves for what is the same to all.
static const struct za_world *common_world(const struct za_match *match)
{
    return &match->seats[match->plan.player - 1].world;
}

static fsm_time time_played(const struct za_match *match)
{
    return common_world(match)->state.time - match->began_at;
}

/// A player who is not told its own result has the opposite of the other's.
static bot_result result(const struct za_match *match, int player)
{
    bot_result own = match->seats[player - 1].world.state.result;
    bot_result other = match->seats[rival_of(player) - 1].world.state.result;
    if (own || other) {
        return own                        ? own
               : other == BOT_RESULT_WON  ? BOT_RESULT_LOST
               : other == BOT_RESULT_LOST ? BOT_RESULT_WON
                                          : other;
    }
    const struct za_scenario *scenario = match->plan.scenario;
    bool is_drawn = scenario && scenario->is_fight && time_played(match) >= FIGHT_LIMIT;
    return is_drawn ? BOT_RESULT_DRAW : BOT_RESULT_UNFINISHED;
}

static bool is_over(const struct za_match *match)
{
    fsm_time limit = match->remote.options.game.time_limit;
    return result(match, match->plan.player) || (limit > 0 && time_played(match) >= limit);
}

static void begin(struct za_match *match)
{
    const struct za_state *state = &common_world(match)->state;
    float far = state->map_size - MARGIN;
    match->began_at = state->time;
    match->level =
        (bot_level){.mode = BOT_MODE_STRATEGY, .min = {MARGIN, MARGIN}, .max = {far, far}};
    bot_text_copy(match->level.name, sizeof match->level.name,
                  *match->plan.name ? match->plan.name : "unknown");
}

/// Takes both seats' orders as one text, which the caller frees. NULL if memory is short.
static char *collect_orders(struct za_match *match)
{
    const char *first = match->seats[0].orders ? match->seats[0].orders : "";
    const char *second = match->seats[1].orders ? match->seats[1].orders : "";
    size_t size = strlen(first) + strlen(second) + 1;
    char *all = malloc(size);
    if (all) {
        snprintf(all, size, "%s%s", first, second);
    }
    for (size_t i = 0; i < ZA_PLAYERS; i++) {
        free(match->seats[i].orders);
        match->seats[i].orders = NULL;
    }
    return all;
}

static bot_status step(struct za_match *match, bot_error *error)
{
    bool is_first = !common_world(match)->units;
    char *orders = collect_orders(match);
    if (!orders) {
        return out_of_memory(error);
    }
    json_t *reply;
    bot_status status = za_remote_step(&match->remote, orders, &reply, error);
    free(orders);
    for (struct za_seat *seat = match->seats; !status && seat < match->seats + ZA_PLAYERS; seat++) {
        if (seat->match) {
            status = za_world_advance(&seat->world, &match->remote, reply, seat->player, error);
            seat->is_shown = status != BOT_OK;
        }
    }
    json_decref(reply);
    if (!status && is_first) {
        begin(match);
    }
    return report(match, status, error);
}

/// Passes a turn if the seat has seen this one.
static bot_status await_turn(struct za_seat *seat, bot_error *error)
{
    struct za_match *match = seat->match;
    const struct za_seat *other = &match->seats[rival_of(seat->player) - 1];
    if (!match->remote.channel) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the game of 0 A.D. has not begun");
    }
    if (!seat->is_shown) {
        return BOT_OK;
    }
    seat->world.event_count = 0;
    if (is_over(match)) {
        return BOT_OK;
    }
    if (seat->world.units && other->match && !other->has_left && !other->orders) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "player %d of 0 A.D. has not acted yet; tick the bots in turn",
                        other->player);
    }
    return step(match, error);
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct za_seat *seat = user;
    const struct za_match *match = seat->match;
    const struct za_world *world = &seat->world;
    bot_status status = await_turn(seat, error);
    if (status) {
        return status;
    }
    seat->is_shown = true;
    *observation = (bot_observation){
        .time = time_played(match),
        .level = &match->level,
        .features = BOT_FEATURE_UNITS,
        .result = result(match, seat->player),
        .over = is_over(match),
        .self = {.team = seat->player == 1 ? BOT_TEAM_RED : BOT_TEAM_BLUE, .alive = true},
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
    struct za_seat *seat = user;
    const struct za_match *match = seat->match;
    size_t size;
    free(seat->orders);
    seat->orders = NULL;
    struct za_orders orders = {open_memstream(&seat->orders, &size), &seat->world, &match->remote};
    if (!orders.lines) {
        return out_of_memory(error);
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < command->unit_count; i++) {
        status = za_orders_give(&orders, seat->player, &command->units[i], error);
    }
    if (!status && match->plan.opponent == ZA_OPPONENT_ATTACK_MOVE) {
        orders.is_opponents = true;
        status = za_attack_move(&orders, match->plan.rival, error);
    }
    bool is_whole = !ferror(orders.lines);
    if (fclose(orders.lines) != 0 || !is_whole) {
        return out_of_memory(error);
    }
    return report(match, status, error);
}

/// Its units stay, without orders.
static void leave(void *user)
{
    struct za_seat *seat = user;
    seat->has_left = true;
}

bot_connector za_match_seat(struct za_match *match, int player)
{
    struct za_seat *seat = &match->seats[player - 1];
    *seat = (struct za_seat){match, player, .is_shown = true};
    return (bot_connector){"0 A.D.", sense, act, leave, seat};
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

bot_status za_match_enter(struct za_match *match, const struct address *address,
                          const bot_join_options *options, bot_error *error)
{
    struct za_remote *remote = &match->remote;
    *remote =
        (struct za_remote){channel_create(address, "the game, with --rl-interface,"), *options};
    if (!remote->channel) {
        return out_of_memory(error);
    }
    bot_status status = greet(remote, error);
    if (!status && match->plan.scenario) {
        status = match->server ? za_stage_at_home(remote, &match->plan, error)
                               : za_stage_as_guest(remote, &match->plan, error);
    }
    return report(match, status, error);
}

bot_status za_match_start(struct za_match *match, const bot_join_options *options, bot_error *error)
{
    bot_status status = za_server_start(&match->plan, options, &match->server, error);
    if (status) {
        return status;
    }
    struct address address = {"127.0.0.1", za_server_port(match->server)};
    return za_match_enter(match, &address, options, error);
}

bot_standing za_match_standing(const struct za_match *match, int player)
{
    const struct za_world *world = common_world(match);
    bot_standing standing = {result(match, player), .kills = world->losses[rival_of(player) - 1],
                             .deaths = world->losses[player - 1]};
    if (!standing.result && is_over(match)) {
        standing.result = BOT_RESULT_DRAW;
    }
    for (size_t i = 0; i < world->state.count; i++) {
        const struct za_entity *entity = &world->state.entities[i];
        standing.score += entity->owner == player && entity->unit.kind == BOT_UNIT_MOBILE;
    }
    return standing;
}

void za_match_clear(struct za_match *match)
{
    za_server_stop(match->server);
    channel_destroy(match->remote.channel);
    for (size_t i = 0; i < ZA_PLAYERS; i++) {
        za_world_clear(&match->seats[i].world);
        free(match->seats[i].orders);
    }
}
