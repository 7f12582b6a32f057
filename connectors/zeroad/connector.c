// The connector for 0 A.D., for one bot or two.
//
// The game's time moves only when it is asked: act() writes a bot's orders down, and once every bot
// has had its turn, the next sense() sends them all and reads the world a turn later.
#include "bot/errors.h"
#include "connectors/net/address.h"
#include "connectors/schemes.h"
#include "connectors/zeroad/server.h"
#include "connectors/zeroad/setup.h"
#include "connectors/zeroad/world.h"

#include <botwright/game.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A match between players 1 and 2, of whom one or both are bots.

struct za_seat {
    struct za_match *match; ///< NULL unless a bot has been seated.
    int player;
    struct za_world world; ///< As this player sees it.
    char *orders;          ///< For the next step, or NULL.
    bool is_shown;         ///< The bot has sensed this turn.
    bool has_left;
};

/// All zeros is one that nobody has joined. It must not move once somebody has.
struct za_match {
    struct za_setup setup;    ///< Its player is a bot, and its rival may be.
    struct za_server *server; ///< If we started it.
    struct za_rl_client rl;
    struct za_seat seats[ZA_PLAYERS];
    bot_level level;
    fsm_time began_at; ///< By the game's clock.
};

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
                 http_client_url(match->rl.http) + strlen("http://"), error->message);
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
    return &match->seats[match->setup.player - 1].world;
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
    const struct za_scenario *scenario = match->setup.scenario;
    bool is_drawn = scenario && scenario->is_fight && time_played(match) >= FIGHT_LIMIT;
    return is_drawn ? BOT_RESULT_DRAW : BOT_RESULT_UNFINISHED;
}

static bool is_over(const struct za_match *match)
{
    fsm_time limit = match->rl.options.game.time_limit;
    return result(match, match->setup.player) || (limit > 0 && time_played(match) >= limit);
}

static void describe_level(struct za_match *match)
{
    const struct za_state *state = &common_world(match)->state;
    float far = state->map_size - MARGIN;
    match->began_at = state->time;
    match->level =
        (bot_level){.mode = BOT_MODE_STRATEGY, .min = {MARGIN, MARGIN}, .max = {far, far}};
    bot_text_copy(match->level.name, sizeof match->level.name,
                  *match->setup.name ? match->setup.name : "unknown");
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
    bot_status status = za_rl_step(&match->rl, orders, &reply, error);
    free(orders);
    for (struct za_seat *seat = match->seats; !status && seat < match->seats + ZA_PLAYERS; seat++) {
        if (seat->match) {
            status = za_world_advance(&seat->world, &match->rl, reply, seat->player, error);
            seat->is_shown = status != BOT_OK;
        }
    }
    json_decref(reply);
    if (!status && is_first) {
        describe_level(match);
    }
    return report(match, status, error);
}

/// Passes a turn if the seat has seen this one.
static bot_status await_turn(struct za_seat *seat, bot_error *error)
{
    struct za_match *match = seat->match;
    const struct za_seat *other = &match->seats[rival_of(seat->player) - 1];
    if (!match->rl.http) {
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
    seat->world.purchase_count = 0;
    struct za_orders orders = {open_memstream(&seat->orders, &size), &seat->world, &match->rl};
    if (!orders.lines) {
        return out_of_memory(error);
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < command->unit_count; i++) {
        status = za_orders_give(&orders, seat->player, &command->units[i], error);
    }
    if (!status && match->setup.opponent == ZA_OPPONENT_ATTACK_MOVE) {
        orders.is_opponents = true;
        status = za_attack_move(&orders, match->setup.rival, error);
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

/// Gives a bot the player's units. It is first ticked when the match has been started or entered.
static bot_connector za_match_seat(struct za_match *match, int player)
{
    struct za_seat *seat = &match->seats[player - 1];
    *seat = (struct za_seat){match, player, .is_shown = true};
    return (bot_connector){"0 A.D.", sense, act, leave, seat};
}

/// Makes sure that it is the game that listens, without passing a turn.
static bot_status check_is_game(const struct za_rl_client *rl, bot_error *error)
{
    json_t *nothing = json_array(), *echo;
    bot_status status = za_rl_map(rl, "x=>x", nothing, &echo, error);
    json_decref(echo);
    json_decref(nothing);
    return status;
}

/// Takes a running game instead.
static bot_status za_match_enter(struct za_match *match, const struct address *address,
                                 const bot_join_options *options, bot_error *error)
{
    struct za_rl_client *rl = &match->rl;
    *rl = (struct za_rl_client){http_client_create(address, "the game, with --rl-interface,"),
                                *options};
    if (!rl->http) {
        return out_of_memory(error);
    }
    bot_status status = check_is_game(rl, error);
    if (!status && match->setup.scenario) {
        status = match->server ? za_reset_private_game(rl, &match->setup, error)
                               : za_reset_running_game(rl, &match->setup, error);
    }
    return report(match, status, error);
}

/// Starts a private game for the match's setup.
static bot_status za_match_start(struct za_match *match, const bot_join_options *options,
                                 bot_error *error)
{
    bot_status status = za_server_start(&match->setup, options, &match->server, error);
    if (status) {
        return status;
    }
    struct address address = {"127.0.0.1", za_server_port(match->server)};
    return za_match_enter(match, &address, options, error);
}

static bot_standing za_match_standing(const struct za_match *match, int player)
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

/// Stops a private game and frees what the match holds, also after a failure.
static void za_match_clear(struct za_match *match)
{
    za_server_stop(match->server);
    http_client_destroy(match->rl.http);
    for (size_t i = 0; i < ZA_PLAYERS; i++) {
        za_world_clear(&match->seats[i].world);
        free(match->seats[i].orders);
    }
}

// One bot, with a match of its own.

#define DEFAULT_PORT 6000

static void end_match(void *user)
{
    struct za_match *match = ((struct za_seat *)user)->match;
    za_match_clear(match);
    free(match);
}

/// Without an address it starts a private game.
static bot_status join_alone(const struct address *address, const struct za_setup *setup,
                             const bot_join_options *options, bot_connector *connector,
                             bot_error *error)
{
    struct za_match *match = calloc(1, sizeof *match);
    if (!match) {
        return out_of_memory(error);
    }
    match->setup = *setup;
    bot_connector seat = za_match_seat(match, setup->player);
    seat.close = end_match;
    bot_status status = address ? za_match_enter(match, address, options, error)
                                : za_match_start(match, options, error);
    if (status) {
        end_match(seat.user);
        return status;
    }
    *connector = seat;
    return BOT_OK;
}

bot_status zeroad_scheme_start(const char *place, const bot_join_options *options,
                               bot_connector *connector, bot_error *error)
{
    struct za_setup setup;
    bot_status status = za_setup_make(*place ? place : ZA_DEFAULT_SCENARIO, options, &setup, error);
    return status ? status : join_alone(NULL, &setup, options, connector, error);
}

/// Whoever resets a running game chooses its opponent, but nothing else about it.
static bot_status check_running_game(const char *host, const struct za_setup *setup,
                                     bot_game_options game, bot_error *error)
{
    if (*setup->name && !setup->scenario) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "a running 0 A.D. dies of a map that it lacks, so it is reset only "
                        "to " ZA_SCENARIO_NAMES ", not to \"%s\"",
                        setup->name);
    }
    if (setup->scenario && setup->opponent == ZA_OPPONENT_PETRA) {
        return bot_fail(
            error, BOT_ERROR_UNSUPPORTED,
            "Petra cannot play a scenario that is laid out in a running game; use zeroad:%s",
            setup->name);
    }
    game.mode = BOT_MODE_DEATHMATCH;
    game.opponents = setup->scenario ? NULL : game.opponents;
    return join_options_check_running(&game, host, error);
}

bot_status zeroad_scheme_join(const char *place, const bot_join_options *options,
                              bot_connector *connector, bot_error *error)
{
    struct address address;
    struct za_setup setup;
    char host[2 * sizeof address.host]; // Cut short, it is still too long to pass for an address.
    size_t length = strcspn(place, "/");
    bot_text_copy(host, length < sizeof host ? length + 1 : sizeof host, place);
    const char *scenario = place + length + (place[length] == '/');
    bot_status status = address_parse(host, DEFAULT_PORT, &address, error);
    status = status ? status : za_setup_make(scenario, options, &setup, error);
    status = status ? status : check_running_game(host, &setup, options->game, error);
    return status ? status : join_alone(&address, &setup, options, connector, error);
}

// A private game for two seats. Who plays is fixed when a map loads, so the game is not started
// until both are known.

struct hosted_game {
    bot_join_options options; ///< Of its strings only the log's path, which is ours, is used.
    char log_path[PATH_MAX];
    struct za_match match;
    int players[ZA_PLAYERS];    ///< By seat.
    bool has_unseated_opponent; ///< The options named one, which takes a side.
};

/// Red is player 1 and blue player 2. A seat without a team gets the first that is free.
static bot_status assign_player(struct hosted_game *hosted, size_t seat, bot_team team,
                                bot_error *error)
{
    if (seat + hosted->has_unseated_opponent >= ZA_PLAYERS) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of 0 A.D. has only two sides");
    }
    int taken = seat ? hosted->players[0] : 0;
    int player = team == BOT_TEAM_BLUE || (team != BOT_TEAM_RED && taken == 1) ? 2 : 1;
    if (player == taken) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "0 A.D. has one player to a side, and %s is taken", bot_team_name(team));
    }
    hosted->players[seat] = player;
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct hosted_game *hosted = user;
    bot_status status = assign_player(hosted, seat, options->team, error);
    if (status == BOT_OK) {
        *connector = za_match_seat(&hosted->match, hosted->players[seat]);
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    struct hosted_game *hosted = user;
    bot_status status = assign_player(hosted, seat, team, error);
    return status ? status : za_setup_set_opponent(&hosted->match.setup, opponent, error);
}

static bot_status begin(void *user, bot_error *error)
{
    struct hosted_game *hosted = user;
    struct za_match *match = &hosted->match;
    bool is_first_bot = match->seats[0].match, is_second_bot = match->seats[1].match;
    if (!is_first_bot && !is_second_bot) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of 0 A.D. needs a bot on one side");
    }
    match->setup.player = is_first_bot ? 1 : 2;
    match->setup.rival = is_first_bot ? 2 : 1;
    if (is_first_bot && is_second_bot) {
        match->setup.opponent = ZA_OPPONENT_IDLE;
    }
    return za_match_start(match, &hosted->options, error);
}

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    (void)error;
    const struct hosted_game *hosted = user;
    *standing = za_match_standing(&hosted->match, hosted->players[seat]);
    return BOT_OK;
}

static void close_game(void *user)
{
    struct hosted_game *hosted = user;
    za_match_clear(&hosted->match);
    free(hosted);
}

bot_status zeroad_game_open(const char *place, const bot_join_options *options, bot_game_host *host,
                            bot_error *error)
{
    const bot_game_options *game = &options->game;
    struct za_setup setup;
    bot_status status = za_setup_make(*place ? place : ZA_DEFAULT_SCENARIO, options, &setup, error);
    if (status) {
        return status;
    }
    if (game->log_path && strlen(game->log_path) >= PATH_MAX) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the log's path is too long");
    }
    struct hosted_game *hosted = calloc(1, sizeof *hosted);
    if (!hosted) {
        return out_of_memory(error);
    }
    hosted->options = *options;
    if (game->log_path) {
        hosted->options.game.log_path =
            memcpy(hosted->log_path, game->log_path, strlen(game->log_path) + 1);
    }
    hosted->match.setup = setup;
    hosted->has_unseated_opponent = game->opponents && strcmp(game->opponents, "none") != 0;
    *host = (bot_game_host){join, add_opponent, begin, standing_of, close_game, hosted};
    return BOT_OK;
}
