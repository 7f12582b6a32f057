#include "lab/match/play_game.h"

#include "base/array.h"
#include "bot/errors.h"
#include "connectors/pace.h"
#include "lab/confine/confined_player.h"
#include "lab/play/lineup.h"
#include "lab/study/captions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// Real time for which a server may be silent. The machine is meant to be busy.
#define SERVER_PATIENCE FSM_SECONDS(30)

struct seat {
    struct player player; ///< First, for beat(). All zeros for the game's own opponent.
    struct confined_player confined;
    struct match_game *game;
    size_t index, side; ///< Both as if nobody had forfeited.
    const struct entrant *entrant;
    bot_client_options client;
    bot_join_options join;
    struct captions captions;
    char name[BOT_NAME_SIZE];
    bot_setting settings[MAX_SETTINGS];
    const char *off[MAX_CHANGES + 1];
};

/// Too big for the stack.
struct match_game {
    const struct game_setup *setup;
    const struct experiment *experiment;
    struct fixture fixture;
    struct heartbeat *heartbeat;
    struct printout printouts[MAX_SIDES];

    // One attempt at it
    struct pace pace;
    struct shared_game shared;
    struct seat seats[MAX_PLAYERS];
    size_t count;
    struct seat *bots[MAX_PLAYERS]; ///< Those with a player.
    size_t bot_count;
    bot_error failure; ///< For which it was abandoned.
    bool has_new_forfeit;
};

fsm_time game_patience(const struct game_setup *setup)
{
    return setup->patience                          ? setup->patience
           : setup->roster->experiment->is_confined ? CONFINED_PATIENCE
                                                    : DEFAULT_PATIENCE;
}

static fsm_time game_budget(const struct game_setup *setup)
{
    return setup->budget ? setup->budget
                         : FSM_SECONDS(2) + setup->roster->experiment->time_limit / 10;
}

static void beat(struct player *player, bool is_entering)
{
    const struct seat *seat = (struct seat *)player;
    if (is_entering) {
        heartbeat_enter(seat->game->heartbeat, seat->side, player);
    } else {
        heartbeat_leave(seat->game->heartbeat);
    }
}

/// Gives the next seat to a player of a side.
static struct seat *add_seat(struct match_game *game, size_t side, size_t place)
{
    const struct experiment *experiment = game->experiment;
    size_t team_size = (size_t)experiment->team_size, entrant = game->fixture.sides[side];
    struct seat *seat = &game->seats[game->count++];
    *seat =
        (struct seat){.game = game, side * team_size + place, side, &experiment->entrants[entrant]};
    char name[BOT_NAME_SIZE - sizeof " 16"];
    bot_text_copy(name, sizeof name, seat->entrant->name);
    snprintf(seat->name, sizeof seat->name, team_size > 1 ? "%s %d" : "%s", name, (int)place + 1);
    bot_team team = experiment->mode == BOT_MODE_DEATHMATCH ? BOT_TEAM_NONE
                    : side == 0                             ? BOT_TEAM_RED
                                                            : BOT_TEAM_BLUE;
    seat->join = (bot_join_options){seat->name, team, SERVER_PATIENCE};
    for (size_t i = 0; i < seat->entrant->off_count; i++) {
        seat->off[i] = seat->entrant->off[i];
    }
    seat->client = (bot_client_options){
        game->fixture.seed, seat->settings,
        experiment_settings(experiment, entrant, game->fixture.candidate, seat->settings),
        .switched_off = seat->off};
    return seat;
}

static bot_game_options rules_of(const struct match_game *game)
{
    const struct experiment *experiment = game->experiment;
    return (bot_game_options){experiment->mode, game->fixture.seed, "none", experiment->time_limit,
                              experiment->score_limit};
}

static char *write_lineup(const struct match_game *game, const struct seat *own)
{
    json_t *seats = json_array();
    for (const struct seat *seat = game->seats; seat < game->seats + game->count; seat++) {
        const struct entrant *entrant = seat->entrant;
        json_array_append_new(
            seats, *entrant->bot
                       ? lineup_bot(entrant->bot, entrant->machine, &seat->client, &seat->join)
                       : lineup_opponent(entrant->opponent, seat->join.team));
    }
    bot_game_options rules = rules_of(game);
    char *lineup = lineup_write(&rules, seats, (size_t)(own - game->seats));
    json_decref(seats);
    return lineup;
}

static bot_status open_recorder(const struct match_game *game, struct seat *own, bot_error *error)
{
    const struct game_files *files = &game->setup->files;
    const char *server = game->fixture.server, *slash = strrchr(server, '/');
    bot_recorder_options options = {files->recording, .url = server, .name = own->name};
    if (files->demo) {
        options.line = captions_take_line;
        options.user = own->join.user = &own->captions;
        own->join.demo_path = files->demo;
        own->join.caption = captions_lines;
    }
    char *lineup = NULL, url[PATH_MAX];
    if (!files->is_handed_out) {
        options.source = own->entrant->bot;
        options.machine_file = own->entrant->machine;
        options.game = lineup = write_lineup(game, own);
    } else if (slash) {
        snprintf(url, sizeof url, "%s:%s", game_scheme(server_game(server)), slash + 1);
        options.url = url;
    }
    bot_status status = bot_recorder_open(&options, &own->client.recorder, error);
    free(lineup);
    return status;
}

/// Whether a failure is the bot's, rather than that of the experiment or the system.
static bool is_bots_fault(const struct match_game *game, const struct seat *seat, bot_status status,
                          bool is_opening)
{
    if (game->experiment->is_confined) {
        return seat->confined.process.forfeit.cause && status == BOT_ERROR_MACHINE;
    }
    bool is_as_written = !seat->client.setting_count && !seat->entrant->off_count;
    return status == BOT_ERROR_MACHINE || (is_opening && status == BOT_ERROR_FORMAT) ||
           (is_opening && status == BOT_ERROR_ARGUMENT && is_as_written);
}

static void note_forfeit(struct match_game *game, const struct seat *seat, const bot_error *failure)
{
    struct forfeit *forfeit = &game->heartbeat->forfeits[seat->side];
    *forfeit = seat->confined.process.forfeit;
    if (!forfeit->cause) {
        forfeit->cause = FORFEIT_ERROR;
        bot_text_copy(forfeit->message, sizeof forfeit->message, failure->message);
    }
    forfeit->time = seat->player.time;
    game->has_new_forfeit = true;
}

static bot_status open_confined(struct match_game *game, struct seat *seat,
                                const struct player_options *options, bot_error *error)
{
    const struct game_setup *setup = game->setup;
    struct permits permits = {0};
    const char *const outputs[] = {setup->files.recording, setup->files.demo,
                                   setup->files.server_logs};
    struct confinement confinement = {setup->roster->options.home, &permits, game_patience(setup),
                                      game_budget(setup), &game->printouts[seat->side]};
    bot_status status =
        roster_permit(setup->roster, seat->entrant, outputs, COUNT_OF(outputs), &permits)
            ? confined_player_open(&seat->confined, &seat->player, options, &confinement, error)
            : out_of_memory(error);
    permits_free(&permits);
    game->heartbeat->beats += 2; // as after a tick
    return status;
}

static bot_status open_player(struct match_game *game, struct seat *seat, bot_error *error)
{
    const struct game_files *files = &game->setup->files;
    game->bots[game->bot_count++] = seat;
    if (game->fixture.server && (files->recording || files->demo) &&
        files->recorded_player == seat->index) {
        bot_status status = open_recorder(game, seat, error);
        if (status) {
            return status;
        }
    }
    struct player_options options = {
        .compiled = &game->setup->roster->inputs.bots[game->fixture.sides[seat->side]],
        .name = seat->entrant->name,
        .seat = seat->index,
        .client = seat->client,
        .on_bot_code = game->experiment->is_confined ? NULL : beat,
    };
    bot_error fault;
    bot_status status = game->experiment->is_confined
                            ? open_confined(game, seat, &options, &fault)
                            : player_open(&seat->player, &options, &fault);
    if (is_bots_fault(game, seat, status, true)) {
        note_forfeit(game, seat, &fault);
    }
    return status ? bot_fail(error, status, "%s: %s", seat->entrant->name, fault.message) : BOT_OK;
}

static bot_status open_game(struct match_game *game, bot_error *error)
{
    const char *log_folder = game->fixture.game ? game->setup->files.server_logs : NULL;
    if (server_game(game->fixture.server) == GAME_ARENA && experiment_is_mixed(game->experiment)) {
        log_folder = NULL; // They are meant for the other game.
    }
    char log[PATH_MAX];
    snprintf(log, sizeof log, "%s/game-%" PRId64 ".log", log_folder ? log_folder : "",
             game->fixture.game);
    bot_join_options options = {.timeout = SERVER_PATIENCE, .game = rules_of(game)};
    options.game.log_path = log_folder ? log : NULL;
    return roster_open_game(game->setup->roster, game->fixture.server, &options, &game->shared.game,
                            error);
}

static bot_status take_seat(struct match_game *game, struct seat *seat, bot_error *error)
{
    return *seat->entrant->bot ? shared_game_seat(&game->shared, &seat->player, &seat->join, error)
                               : bot_game_add_opponent(game->shared.game, seat->entrant->opponent,
                                                       seat->join.team, error);
}

/// A bot whose machine has finished stands idle to the end.
static bool play_tick(size_t index, void *user)
{
    struct match_game *game = user;
    struct seat *seat = game->bots[index];
    bot_error *failure = &game->failure;
    if (failure->status) {
        return false;
    }
    if (game->experiment->is_confined) {
        failure->status = confined_player_tick(&seat->confined, failure);
        game->heartbeat->beats += 2; // The game goes on, and no bot's code runs here.
    } else {
        failure->status = player_tick(&seat->player, failure);
    }
    if (is_bots_fault(game, seat, failure->status, false)) {
        note_forfeit(game, seat, failure);
    }
    pace_keep(&game->pace, seat->player.time, NULL);
    return !seat->player.is_over;
}

static bot_status play(struct match_game *game, bot_error *error)
{
    bot_status status = take_turns(game->bot_count, true, play_tick, game, error);
    const bot_error *failure = &game->failure;
    return status || !failure->status ? status
                                      : bot_fail(error, failure->status, "%s", failure->message);
}

static bot_status add_player(const struct match_game *game, const struct seat *seat,
                             struct side_outcome *side, bot_error *error)
{
    const struct tally *tally = &seat->player.tally;
    side->damage_taken += tally->damage_taken;
    side->pickups += tally->pickups;
    if (!(seat->player.client ? account_add_tally(&side->account, tally)
                              : account_add(&side->account, &seat->confined.account))) {
        return out_of_memory(error);
    }
    bot_standing own, before = side->standing;
    bot_status status =
        bot_game_standing(game->shared.game, (size_t)(seat - game->seats), &own, error);
    side->standing =
        (bot_standing){own.result, own.score, before.kills + own.kills, before.deaths + own.deaths};
    return status;
}

static bot_status conduct(struct match_game *game, struct outcome *outcome, bot_error *error)
{
    struct seat *seats = game->seats, *end = seats + game->count;
    bot_status status = BOT_OK;
    for (struct seat *seat = seats; seat < end && !status; seat++) {
        status = *seat->entrant->bot ? open_player(game, seat, error) : BOT_OK;
    }
    status = status ? status : open_game(game, error);
    for (struct seat *seat = seats; seat < end && !status; seat++) {
        status = take_seat(game, seat, error);
    }
    status = status ? status : bot_game_begin(game->shared.game, error);
    status = status ? status : play(game, error);
    for (struct seat *seat = seats; seat < end && !status; seat++) {
        status = add_player(game, seat, &outcome->sides[seat->side], error);
    }
    outcome->time = game->bots[0]->player.time;
    return status;
}

static bot_status try_out(struct match_game *game, bot_error *error)
{
    struct seat *seat = game->seats;
    bot_status status =
        game->fixture.server ? open_game(game, error) : open_player(game, seat, error);
    return status || *seat->entrant->bot ? status : take_seat(game, seat, error);
}

/// Returns `status`, or else how that went.
static bot_status clear_up(struct match_game *game, bot_status status, bot_error *error)
{
    for (size_t i = 0; i < game->bot_count; i++) {
        struct seat *seat = game->bots[i];
        confined_player_close(&seat->confined);
        player_close(&seat->player);
        bot_status closing = bot_recorder_close(seat->client.recorder, status ? NULL : error);
        status = status ? status : closing;
        captions_free(&seat->captions);
    }
    shared_game_close(&game->shared);
    return status;
}

/// Seats the sides that have not forfeited. False if they make no game.
static bool line_up(struct match_game *game)
{
    game->pace = (struct pace){game->experiment->speed};
    game->shared = (struct shared_game){0};
    game->failure = (bot_error){0};
    game->count = game->bot_count = 0;
    game->has_new_forfeit = false;
    size_t sides = 0, bots = 0;
    for (size_t side = 0; side < game->fixture.side_count; side++) {
        if (!game->heartbeat->forfeits[side].cause) {
            for (size_t place = 0; place < (size_t)game->experiment->team_size; place++) {
                bots += *add_seat(game, side, place)->entrant->bot != '\0';
            }
            game->printouts[side].size = 0;
            sides++;
        }
    }
    return game->fixture.game ? sides >= 2 && bots : sides;
}

bot_status play_game(const struct game_setup *setup, struct fixture fixture,
                     struct heartbeat *heartbeat, struct outcome *outcome, bot_error *error)
{
    *outcome = (struct outcome){fixture, .is_cut_short = true};
    struct match_game *game = calloc(1, sizeof *game);
    if (!game) {
        return out_of_memory(error);
    }
    game->setup = setup;
    game->experiment = setup->roster->experiment;
    game->fixture = fixture;
    game->heartbeat = heartbeat;
    bot_status status = BOT_OK;
    while (!status && outcome->is_cut_short && line_up(game)) {
        status = fixture.game ? conduct(game, outcome, error) : try_out(game, error);
        outcome->is_cut_short = game->has_new_forfeit;
        status = clear_up(game, game->has_new_forfeit ? BOT_OK : status, error);
    }
    for (size_t side = 0; side < fixture.side_count; side++) {
        outcome->sides[side].forfeit = heartbeat->forfeits[side];
        outcome->sides[side].output = printout_text(&game->printouts[side]);
    }
    outcome->time = outcome->is_cut_short ? outcome_last_forfeit(outcome)->time : outcome->time;
    free(game);
    return status;
}
