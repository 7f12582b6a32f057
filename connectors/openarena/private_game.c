// A game on a private OpenArena server, for one bot or for several.
//
// Bots connect and load the map as they are seated, but nobody enters the level until the game
// begins. So it needs no restart, and the server's log holds this game and nothing else.
#include "connectors/schemes.h"

#include "base/c_locale.h"
#include "base/random.h"
#include "bot/errors.h"
#include "connectors/openarena/connector.h"
#include "connectors/openarena/server/server.h"

#include <stdlib.h>

// Each arrival sends everyone several commands, and the server drops a player for whom more than
// 64 wait. The game's own players read theirs only when they think, in every other step. So a
// crowd arrives in waves.
#define MOST_AT_ONCE 8
#define WAVE_SIZE 4
#define STEPS_AFTER_WAVE 3

struct player {
    bot_team team;
    int32_t player_number;
    struct oa_seat *seat;        ///< For a bot, until the game begins.
    struct oa_opponent opponent; ///< For one of the game's own.
};

struct hosted_game {
    bot_mode mode;
    uint64_t seed;
    fsm_time time_limit;
    char map[BOT_NAME_SIZE];
    struct oa_archives *archives;
    struct oa_shared_game shared;
    struct player players[OA_MAX_PLAYERS];
    int player_count, bot_count;
    int unseated_count; ///< The first players: the options' opponents, who have no seat's number.
    FILE *log;
    struct oa_game_log game_log;
    bool is_copy; ///< Made by fork_game(). Its server keeps no log.
};

// Seating

static bot_team smaller_team(const struct hosted_game *hosted)
{
    int sizes[BOT_TEAM_BLUE + 1] = {0};
    for (int i = 0; i < hosted->player_count; i++) {
        sizes[hosted->players[i].team]++;
    }
    return sizes[BOT_TEAM_BLUE] < sizes[BOT_TEAM_RED] ? BOT_TEAM_BLUE : BOT_TEAM_RED;
}

/// Makes the next player's record, for the caller to fill in and count.
static bot_status prepare_player(struct hosted_game *hosted, bot_team team, bot_error *error)
{
    bool has_teams = hosted->mode != BOT_MODE_DEATHMATCH;
    if (hosted->player_count == OA_MAX_PLAYERS) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of OpenArena has at most %d players",
                        OA_MAX_PLAYERS);
    }
    if (team && !has_teams) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "cannot join the %s team: the match is a deathmatch", bot_team_name(team));
    }
    hosted->players[hosted->player_count] =
        (struct player){.team = team || !has_teams ? team : smaller_team(hosted)};
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    (void)seat;
    struct hosted_game *hosted = user;
    bot_status status = prepare_player(
        hosted, options->team <= BOT_TEAM_BLUE ? options->team : BOT_TEAM_NONE, error);
    if (status) {
        return status;
    }
    struct player *player = &hosted->players[hosted->player_count];
    bot_join_options in_team = *options;
    in_team.team = player->team;
    status = oa_connector_join(&hosted->shared, &in_team, connector, error);
    if (!status) {
        player->seat = connector->user;
        player->player_number = oa_connector_client(connector)->stream->player_number;
        hosted->player_count++;
        hosted->bot_count++;
    }
    return status;
}

/// Takes the entry of a list at the cursor.
static bot_status add_listed_opponent(struct hosted_game *hosted, const char **cursor,
                                      bot_team team, bot_error *error)
{
    if (hosted->player_count - hosted->bot_count == OA_MAX_OPPONENTS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a game can have at most %d opponents",
                        OA_MAX_OPPONENTS);
    }
    struct oa_game_setting setting = {hosted->archives, hosted->map, hosted->mode};
    struct oa_opponent opponent;
    bot_status status = oa_setup_opponent(&setting, cursor, team, &opponent, error);
    status = status ? status : prepare_player(hosted, opponent.team, error);
    if (!status) {
        hosted->players[hosted->player_count++].opponent = opponent;
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    (void)seat;
    return add_listed_opponent(user, &opponent, team, error);
}

// Beginning

/// A step before the game, which the bots' connections answer by themselves.
static bot_status pass_step(struct hosted_game *hosted, bot_error *error)
{
    bot_status status = oa_server_run_commands(hosted->shared.server, error);
    for (int i = 0; i < hosted->player_count && !status; i++) {
        status =
            hosted->players[i].seat ? oa_seat_stand_by(hosted->players[i].seat, error) : BOT_OK;
    }
    return status;
}

/// The server gives a newcomer the lowest player number that is free.
static void call_opponent(struct hosted_game *hosted, struct player *player,
                          uint64_t *taken_player_numbers)
{
    player->player_number = 0;
    while (*taken_player_numbers >> player->player_number & 1) {
        player->player_number++;
    }
    *taken_player_numbers |= (uint64_t)1 << player->player_number;
    hosted->shared.opponents[player->player_number] = player->opponent.character;
    oa_setup_add_opponent(oa_server_lockstep(hosted->shared.server), &player->opponent,
                          player->team);
}

/// Who comes first has more places to appear in, so the order is drawn by lot.
static bot_status call_players(struct hosted_game *hosted, bot_error *error)
{
    unsigned order[OA_MAX_PLAYERS];
    uint64_t taken_player_numbers = 0;
    for (int i = 0; i < hosted->player_count; i++) {
        order[i] = (unsigned)i;
        taken_player_numbers |=
            hosted->players[i].seat ? (uint64_t)1 << hosted->players[i].player_number : 0;
    }
    rng_shuffle(&(struct rng){~hosted->seed}, order, hosted->player_count);
    bot_status status = BOT_OK;
    for (int i = 0; i < hosted->player_count && !status; i++) {
        struct player *player = &hosted->players[order[i]];
        if (player->seat) {
            status = oa_seat_enter(player->seat, error);
        } else {
            call_opponent(hosted, player, &taken_player_numbers);
        }
        bool ends_wave = hosted->player_count > MOST_AT_ONCE &&
                         ((i + 1) % WAVE_SIZE == 0 || i + 1 == hosted->player_count);
        for (int step = 0; ends_wave && step < STEPS_AFTER_WAVE && !status; step++) {
            status = pass_step(hosted, error);
        }
    }
    return status;
}

static bot_status begin(void *user, bot_error *error)
{
    struct hosted_game *hosted = user;
    if (!hosted->bot_count) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a game moves on when its bots have acted, so it needs at least one");
    }
    bot_status status = pass_step(hosted, error);
    status = status ? status : call_players(hosted, error);
    status = status ? status : oa_server_run_commands(hosted->shared.server, error);
    hosted->shared.has_begun = true;
    for (int i = 0; i < hosted->player_count && !status; i++) {
        status = hosted->players[i].seat ? oa_seat_confirm(hosted->players[i].seat, error) : BOT_OK;
    }
    status = status ? status : oa_server_commit_log(hosted->shared.server, error);
    struct oa_lockstep *lockstep = oa_server_lockstep(hosted->shared.server);
    hosted->shared.ends_at =
        hosted->time_limit > 0 ? oa_lockstep_clock(lockstep) + hosted->time_limit : 0;
    oa_lockstep_begin(lockstep);
    return status;
}

// The rest of a game's life

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    struct hosted_game *hosted = user;
    if (hosted->is_copy) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "a copy of an OpenArena game has no standings");
    }
    bot_status status =
        hosted->log ? BOT_OK : oa_server_open_log(hosted->shared.server, &hosted->log, error);
    if (status) {
        return status;
    }
    oa_game_log_read(&hosted->game_log, hosted->log);
    if (ferror(hosted->log)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot read the OpenArena server's log");
    }
    const struct player *player = &hosted->players[(size_t)hosted->unseated_count + seat];
    *standing = oa_game_log_standing(&hosted->game_log, player->player_number);
    if (!hosted->game_log.is_closed && !hosted->shared.has_ended) {
        standing->result = BOT_RESULT_UNFINISHED;
    }
    return BOT_OK;
}

static void reseed(void *user, uint64_t seed)
{
    oa_lockstep_reseed(oa_server_lockstep(((struct hosted_game *)user)->shared.server), seed);
}

static long fork_game(void *user)
{
    struct hosted_game *hosted = user;
    pid_t child = oa_lockstep_fork(oa_server_lockstep(hosted->shared.server));
    hosted->is_copy |= child == 0;
    return child;
}

static bot_status admit_people(void *user, uint16_t *port, bot_error *error)
{
    struct hosted_game *hosted = user;
    return oa_lockstep_admit_people(oa_server_lockstep(hosted->shared.server), port, error);
}

static void close_game(void *user)
{
    struct hosted_game *hosted = user;
    if (hosted->log) {
        fclose(hosted->log);
    }
    oa_server_stop(hosted->shared.server);
    oa_archives_close(hosted->archives);
    free(hosted);
}

static bot_status set_up(struct hosted_game *hosted, const char *place,
                         const bot_join_options *options, bot_error *error)
{
    const char *list = options->game.opponents;
    list = list && c_strcasecmp(list, "none") != 0 ? list : "";
    bot_status status = oa_archives_open(&hosted->archives, error);
    status = status ? status
                    : oa_setup_check(hosted->archives, place, &options->game, hosted->map, error);
    for (; !status && *list; list += *list == ',') {
        status = add_listed_opponent(hosted, &list, BOT_TEAM_NONE, error);
    }
    hosted->unseated_count = hosted->player_count;
    status =
        status ? status : oa_server_start(hosted->archives, options, &hosted->shared.server, error);
    if (!status) {
        oa_setup_rules(oa_server_lockstep(hosted->shared.server), &options->game);
        oa_setup_map(oa_server_lockstep(hosted->shared.server), hosted->map);
        status = oa_server_run_commands(hosted->shared.server, error);
    }
    return status;
}

bot_status openarena_game_open(const char *place, const bot_join_options *options,
                               bot_game_host *host, bot_error *error)
{
    struct hosted_game *hosted = calloc(1, sizeof *hosted);
    if (!hosted) {
        return out_of_memory(error);
    }
    hosted->mode = options->game.mode;
    hosted->seed = options->game.seed;
    hosted->time_limit = options->game.time_limit;
    bot_status status = set_up(hosted, place, options, error);
    if (status) {
        close_game(hosted);
        return status;
    }
    *host = (bot_game_host){join,   add_opponent, begin,     standing_of, close_game,
                            hosted, reseed,       fork_game, admit_people};
    return BOT_OK;
}

bot_status openarena_list_files(const char *place, file_visitor *visit, void *user,
                                bot_error *error)
{
    struct oa_archives *archives;
    bot_status status = oa_archives_open(&archives, error);
    const char *path;
    for (size_t i = 0; !status && (path = oa_archives_extra(archives, i)); i++) {
        if (oa_archives_extra_matters(archives, i, *place ? place : OA_DEFAULT_MAP)) {
            status = visit(path, user, error);
        }
    }
    oa_archives_close(archives);
    return status;
}

bot_status openarena_scheme_start(const char *place, const bot_join_options *options,
                                  bot_connector *connector, bot_error *error)
{
    bot_game_host host = {0};
    bot_status status = openarena_game_open(place, options, &host, error);
    struct hosted_game *hosted = host.user;
    if (!hosted) {
        return status;
    }
    if ((status = join(hosted, 0, options, connector, error))) {
        close_game(hosted);
        return status;
    }
    oa_seat_on_leaving(connector->user, close_game, hosted);
    if ((status = begin(hosted, error))) {
        connector->close(connector->user);
        *connector = (bot_connector){0};
    }
    return status;
}
