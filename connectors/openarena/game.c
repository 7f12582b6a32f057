// A game on a private OpenArena server, for one bot or for several.
//
// Bots connect and load the map as they are seated, but nobody enters the level until the game
// begins. So it needs no restart, and the server's log holds this game and nothing else.
#include "connectors/schemes.h"

#include "base/c_locale.h"
#include "base/random.h"
#include "bot/errors.h"
#include "connectors/openarena/connector.h"
#include "connectors/openarena/ledger.h"
#include "connectors/openarena/setup.h"

#include <stdlib.h>

// Each arrival sends everyone several commands, and the server drops a player for whom more than
// 64 wait. The game's own players read theirs only when they think, in every other step. So a
// crowd arrives in waves.
#define MOST_AT_ONCE 8
#define WAVE_SIZE 4
#define STEPS_AFTER_WAVE 3

struct player {
    bot_team team;
    int32_t slot;
    struct oa_seat *seat;        ///< For a bot, until the game begins.
    struct oa_opponent opponent; ///< For one of the game's own.
};

struct hall {
    bot_mode mode;
    uint64_t seed;
    fsm_time time_limit;
    char map[BOT_NAME_SIZE];
    struct oa_archives *archives;
    struct oa_fixture fixture;
    struct player players[OA_MAX_PLAYERS];
    int player_count, bot_count;
    int unseated_count; ///< The first players: the options' opponents, who have no seat's number.
    FILE *log;
    struct oa_ledger ledger;
};

// Seating

static bot_team smaller_team(const struct hall *hall)
{
    int sizes[BOT_TEAM_BLUE + 1] = {0};
    for (int i = 0; i < hall->player_count; i++) {
        sizes[hall->players[i].team]++;
    }
    return sizes[BOT_TEAM_BLUE] < sizes[BOT_TEAM_RED] ? BOT_TEAM_BLUE : BOT_TEAM_RED;
}

/// Makes the next player's record, for the caller to fill in and count.
static bot_status prepare_player(struct hall *hall, bot_team team, bot_error *error)
{
    bool has_teams = hall->mode != BOT_MODE_DEATHMATCH;
    if (hall->player_count == OA_MAX_PLAYERS) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "a game of OpenArena has at most %d players",
                        OA_MAX_PLAYERS);
    }
    if (team && !has_teams) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "cannot join the %s team: the match is a deathmatch", bot_team_name(team));
    }
    hall->players[hall->player_count] =
        (struct player){.team = team || !has_teams ? team : smaller_team(hall)};
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    (void)seat;
    struct hall *hall = user;
    bot_status status =
        prepare_player(hall, options->team <= BOT_TEAM_BLUE ? options->team : BOT_TEAM_NONE, error);
    if (status) {
        return status;
    }
    struct player *player = &hall->players[hall->player_count];
    bot_join_options in_team = *options;
    in_team.team = player->team;
    status = oa_connector_join(&hall->fixture, &in_team, connector, error);
    if (!status) {
        player->seat = connector->user;
        player->slot = oa_connector_client(connector)->stream->slot;
        hall->player_count++;
        hall->bot_count++;
    }
    return status;
}

/// Takes the entry of a list at the cursor.
static bot_status add_listed_opponent(struct hall *hall, const char **cursor, bot_team team,
                                      bot_error *error)
{
    if (hall->player_count - hall->bot_count == OA_MAX_OPPONENTS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a game can have at most %d opponents",
                        OA_MAX_OPPONENTS);
    }
    struct oa_setting setting = {hall->archives, hall->map, hall->mode};
    struct oa_opponent opponent;
    bot_status status = oa_setup_opponent(&setting, cursor, team, &opponent, error);
    status = status ? status : prepare_player(hall, opponent.team, error);
    if (!status) {
        hall->players[hall->player_count++].opponent = opponent;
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
static bot_status pass_step(struct hall *hall, bot_error *error)
{
    bot_status status = oa_server_carry_out(hall->fixture.server, error);
    for (int i = 0; i < hall->player_count && !status; i++) {
        status = hall->players[i].seat ? oa_seat_stand_by(hall->players[i].seat, error) : BOT_OK;
    }
    return status;
}

/// The server gives a newcomer the first slot that is free.
static void call_opponent(struct hall *hall, struct player *player, uint64_t *taken_slots)
{
    player->slot = 0;
    while (*taken_slots >> player->slot & 1) {
        player->slot++;
    }
    *taken_slots |= (uint64_t)1 << player->slot;
    hall->fixture.opponents[player->slot] = player->opponent.character;
    oa_setup_add_opponent(oa_server_lockstep(hall->fixture.server), &player->opponent,
                          player->team);
}

/// Who comes first has more places to appear in, so the order is drawn by lot.
static bot_status call_players(struct hall *hall, bot_error *error)
{
    unsigned order[OA_MAX_PLAYERS];
    uint64_t taken_slots = 0;
    for (int i = 0; i < hall->player_count; i++) {
        order[i] = (unsigned)i;
        taken_slots |= hall->players[i].seat ? (uint64_t)1 << hall->players[i].slot : 0;
    }
    rng_shuffle(&(struct rng){~hall->seed}, order, hall->player_count);
    bot_status status = BOT_OK;
    for (int i = 0; i < hall->player_count && !status; i++) {
        struct player *player = &hall->players[order[i]];
        if (player->seat) {
            status = oa_seat_enter(player->seat, error);
        } else {
            call_opponent(hall, player, &taken_slots);
        }
        bool ends_wave = hall->player_count > MOST_AT_ONCE &&
                         ((i + 1) % WAVE_SIZE == 0 || i + 1 == hall->player_count);
        for (int step = 0; ends_wave && step < STEPS_AFTER_WAVE && !status; step++) {
            status = pass_step(hall, error);
        }
    }
    return status;
}

static bot_status begin(void *user, bot_error *error)
{
    struct hall *hall = user;
    if (!hall->bot_count) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a game moves on when its bots have acted, so it needs at least one");
    }
    bot_status status = pass_step(hall, error);
    status = status ? status : call_players(hall, error);
    status = status ? status : oa_server_carry_out(hall->fixture.server, error);
    hall->fixture.has_begun = true;
    for (int i = 0; i < hall->player_count && !status; i++) {
        status = hall->players[i].seat ? oa_seat_confirm(hall->players[i].seat, error) : BOT_OK;
    }
    status = status ? status : oa_server_commit_log(hall->fixture.server, error);
    struct oa_lockstep *lockstep = oa_server_lockstep(hall->fixture.server);
    hall->fixture.ends_at =
        hall->time_limit > 0 ? oa_lockstep_clock(lockstep) + hall->time_limit : 0;
    oa_lockstep_begin(lockstep);
    return status;
}

// The rest of a game's life

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    struct hall *hall = user;
    bot_status status =
        hall->log ? BOT_OK : oa_server_open_log(hall->fixture.server, &hall->log, error);
    if (status) {
        return status;
    }
    oa_ledger_read(&hall->ledger, hall->log);
    if (ferror(hall->log)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot read the OpenArena server's log");
    }
    const struct player *player = &hall->players[(size_t)hall->unseated_count + seat];
    *standing = oa_ledger_standing(&hall->ledger, player->slot);
    if (!hall->ledger.is_closed && !hall->fixture.has_ended) {
        standing->result = BOT_RESULT_UNFINISHED;
    }
    return BOT_OK;
}

static void close_hall(void *user)
{
    struct hall *hall = user;
    if (hall->log) {
        fclose(hall->log);
    }
    oa_server_stop(hall->fixture.server);
    oa_archives_close(hall->archives);
    free(hall);
}

static bot_status set_up(struct hall *hall, const char *place, const bot_join_options *options,
                         bot_error *error)
{
    const char *list = options->game.opponents;
    list = list && c_strcasecmp(list, "none") != 0 ? list : "";
    bot_status status = oa_archives_open(&hall->archives, error);
    status =
        status ? status : oa_setup_check(hall->archives, place, &options->game, hall->map, error);
    for (; !status && *list; list += *list == ',') {
        status = add_listed_opponent(hall, &list, BOT_TEAM_NONE, error);
    }
    hall->unseated_count = hall->player_count;
    status =
        status ? status : oa_server_start(hall->archives, options, &hall->fixture.server, error);
    if (!status) {
        oa_setup_rules(oa_server_lockstep(hall->fixture.server), &options->game);
        oa_setup_map(oa_server_lockstep(hall->fixture.server), hall->map);
        status = oa_server_carry_out(hall->fixture.server, error);
    }
    return status;
}

bot_status openarena_game_open(const char *place, const bot_join_options *options,
                               struct game_backend *backend, bot_error *error)
{
    struct hall *hall = calloc(1, sizeof *hall);
    if (!hall) {
        return out_of_memory(error);
    }
    hall->mode = options->game.mode;
    hall->seed = options->game.seed;
    hall->time_limit = options->game.time_limit;
    bot_status status = set_up(hall, place, options, error);
    if (status) {
        close_hall(hall);
        return status;
    }
    *backend =
        (struct game_backend){true, join, add_opponent, begin, standing_of, close_hall, hall};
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
    struct game_backend backend = {0};
    bot_status status = openarena_game_open(place, options, &backend, error);
    struct hall *hall = backend.user;
    if (!hall) {
        return status;
    }
    if ((status = join(hall, 0, options, connector, error))) {
        close_hall(hall);
        return status;
    }
    oa_seat_on_leaving(connector->user, close_hall, hall);
    if ((status = begin(hall, error))) {
        connector->close(connector->user);
        *connector = (bot_connector){0};
    }
    return status;
}
