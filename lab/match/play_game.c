#include "lab/match/play_game.h"

#include "bot/errors.h"
#include "connectors/pace.h"
#include "lab/play/lineup.h"
#include "lab/play/player.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// Real time for which a server may be silent. The machine is meant to be busy.
#define SERVER_PATIENCE FSM_SECONDS(30)

struct seat {
    struct player player; ///< First, for beat(). All zeros for the game's own opponent.
    size_t index;
    const struct entrant *entrant;
    struct heartbeat *heartbeat;
    bot_client_options client;
    bot_join_options join;
    char name[BOT_NAME_SIZE];
    bot_setting settings[MAX_SETTINGS];
    const char *off[MAX_CHANGES + 1];
};

struct match_game {
    const struct roster *roster;
    struct fixture fixture;
    struct pace pace;
    struct shared_game shared;
    struct seat seats[MAX_PLAYERS];
    size_t count;
    struct seat *bots[MAX_PLAYERS]; ///< Those with a player.
    size_t bot_count;
    bot_error failure;          ///< For which the game was abandoned.
    const struct seat *culprit; ///< Whose machine that was, if it was one.
};

static void beat(struct player *player, bool is_entering)
{
    const struct seat *seat = (struct seat *)player;
    atomic_store_explicit(&seat->heartbeat->times[seat->index], player->time, memory_order_relaxed);
    (is_entering ? heartbeat_enter : heartbeat_leave)(seat->heartbeat, seat->index);
}

static size_t entrant_of(const struct match_game *game, const struct seat *seat)
{
    return (size_t)(seat->entrant - game->roster->experiment->entrants);
}

/// Gives a seat that has its entrant a name, a team and settings.
static void furnish(const struct match_game *game, struct seat *seat)
{
    const struct experiment *experiment = game->roster->experiment;
    int team_size = experiment->team_size;
    char name[BOT_NAME_SIZE - sizeof " 16"];
    bot_text_copy(name, sizeof name, seat->entrant->name);
    snprintf(seat->name, sizeof seat->name, team_size > 1 ? "%s %d" : "%s", name,
             (int)seat->index % team_size + 1);
    bot_team team = experiment->mode == BOT_MODE_DEATHMATCH ? BOT_TEAM_NONE
                    : seat->index < (size_t)team_size       ? BOT_TEAM_RED
                                                            : BOT_TEAM_BLUE;
    seat->join = (bot_join_options){seat->name, team, SERVER_PATIENCE};
    for (size_t i = 0; i < seat->entrant->off_count; i++) {
        seat->off[i] = seat->entrant->off[i];
    }
    seat->client =
        (bot_client_options){game->fixture.seed, seat->settings,
                             experiment_settings(experiment, entrant_of(game, seat),
                                                 game->fixture.candidate, seat->settings),
                             .switched_off = seat->off};
}

static bot_game_options rules_of(const struct match_game *game)
{
    const struct experiment *experiment = game->roster->experiment;
    return (bot_game_options){experiment->mode, game->fixture.seed, "none", experiment->time_limit,
                              experiment->score_limit};
}

static bot_status open_recorder(const struct match_game *game, struct seat *own, const char *path,
                                bot_error *error)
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
    char *lineup = lineup_write(&rules, seats, own->index);
    bot_recorder_options options = {path,
                                    .source = own->entrant->bot,
                                    .url = game->fixture.server,
                                    .name = own->name,
                                    .machine_file = own->entrant->machine,
                                    .game = lineup};
    bot_status status = bot_recorder_open(&options, &own->client.recorder, error);
    free(lineup);
    json_decref(seats);
    return status;
}

static bot_status open_player(const struct match_game *game, struct seat *seat, bot_error *error)
{
    struct player_options options = {
        .compiled = &game->roster->inputs.bots[entrant_of(game, seat)],
        .name = seat->entrant->name,
        .seat = seat->index,
        .client = seat->client,
        .on_bot_code = beat,
    };
    bot_error fault;
    bot_status status = player_open(&seat->player, &options, &fault);
    return status ? bot_fail(error, status, "%s: %s", seat->entrant->name, fault.message) : BOT_OK;
}

static bot_status prepare(struct match_game *game, struct seat *seat,
                          const struct game_files *files, bot_error *error)
{
    if (!*seat->entrant->bot) {
        return BOT_OK;
    }
    game->bots[game->bot_count++] = seat;
    bot_status status = files->recording && files->recorded_player == seat->index
                            ? open_recorder(game, seat, files->recording, error)
                            : BOT_OK;
    return status ? status : open_player(game, seat, error);
}

static bot_status open_game(struct match_game *game, const char *log_folder, bot_error *error)
{
    char log[PATH_MAX];
    snprintf(log, sizeof log, "%s/game-%" PRId64 ".log", log_folder ? log_folder : "",
             game->fixture.game);
    bot_join_options options = {.timeout = SERVER_PATIENCE, .game = rules_of(game)};
    options.game.log_path = log_folder ? log : NULL;
    return roster_open_game(game->roster, game->fixture.server, &options, &game->shared.game,
                            error);
}

static bot_status take_seat(struct match_game *game, struct seat *seat, bot_error *error)
{
    return seat->player.client ? shared_game_seat(&game->shared, &seat->player, &seat->join, error)
                               : bot_game_add_opponent(game->shared.game, seat->entrant->opponent,
                                                       seat->join.team, error);
}

/// A bot whose machine has finished stands idle to the end.
static bool play_tick(size_t index, void *user)
{
    struct match_game *game = user;
    struct seat *seat = game->bots[index];
    if (game->failure.status) {
        return false;
    }
    game->failure.status = player_tick(&seat->player, &game->failure);
    game->culprit = game->failure.status == BOT_ERROR_MACHINE ? seat : NULL;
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

static size_t count_states(const struct usage *usage)
{
    return usage->states ? fsm_machine_state_count(usage->machine) : 0;
}

static void add_states(const struct usage *usage, bool is_of_units, struct state_outcome *states)
{
    for (fsm_state_id id = {1}; id.index <= count_states(usage); id.index++) {
        const struct state_tally *counted = &usage->states[id.index];
        struct state_outcome *state = &states[id.index - 1];
        fsm_state_info info = fsm_machine_state(usage->machine, id);
        bot_text_copy(state->name, sizeof state->name, info.name);
        state->is_of_units = is_of_units;
        state->depth = info.parent.index ? states[info.parent.index - 1].depth + 1 : 0;
        state->entries += counted->entries;
        state->time += counted->time;
        state->kills += counted->kills;
        state->deaths += counted->deaths;
        state->damage_taken += counted->damage_taken;
    }
}

static void add_measures(const bot_agent *agent, struct side_outcome *side)
{
    size_t count;
    const bot_total *own = bot_measures(agent, &count);
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < side->measure_count && strcmp(side->measures[at].name, own[i].name) != 0) {
            at++;
        }
        memcpy(side->measures[at].name, own[i].name, sizeof own[i].name);
        side->measures[at].value += own[i].value;
        side->measure_count += at == side->measure_count;
    }
}

static bot_status add_player(const struct match_game *game, const struct seat *seat,
                             struct outcome *outcome, bot_error *error)
{
    bool is_second = seat->index >= game->count / 2;
    struct side_outcome *side = &outcome->sides[is_second];
    struct state_outcome *states = outcome->states + (is_second ? outcome->sides->state_count : 0);
    const struct tally *tally = &seat->player.tally;
    side->damage_taken += tally->damage_taken;
    side->pickups += tally->pickups;
    side->state_count = count_states(&tally->own) + count_states(&tally->units);
    add_states(&tally->own, false, states);
    add_states(&tally->units, true, states + count_states(&tally->own));
    if (seat->player.client) {
        add_measures(bot_client_agent(seat->player.client), side);
    }

    bot_standing own, before = side->standing;
    bot_status status = bot_game_standing(game->shared.game, seat->index, &own, error);
    side->standing =
        (bot_standing){own.result, own.score, before.kills + own.kills, before.deaths + own.deaths};
    return status;
}

static bot_status sum_up(const struct match_game *game, struct outcome **made, bot_error *error)
{
    size_t state_count = 0;
    for (size_t i = 0; i < game->count; i += game->count / 2) {
        const struct tally *tally = &game->seats[i].player.tally;
        state_count += count_states(&tally->own) + count_states(&tally->units);
    }
    struct outcome *outcome = *made = calloc(1, outcome_size(state_count));
    if (!outcome) {
        return out_of_memory(error);
    }
    outcome->fixture = game->fixture;
    outcome->time = game->bots[0]->player.time;
    bot_status status = BOT_OK;
    for (size_t i = 0; i < game->count && !status; i++) {
        status = add_player(game, &game->seats[i], outcome, error);
    }
    return status;
}

static bot_status forfeit(const struct match_game *game, struct outcome **outcome, bot_error *error)
{
    if (!(*outcome = calloc(1, sizeof **outcome))) {
        return out_of_memory(error);
    }
    size_t culprit = game->culprit->index;
    **outcome = (struct outcome){game->fixture, game->culprit->player.time, FORFEIT_ERROR};
    bot_text_copy((*outcome)->cause, sizeof(*outcome)->cause, game->failure.message);
    outcome_award(*outcome, culprit >= game->count / 2);
    return BOT_OK;
}

static bot_status conduct(struct match_game *game, const struct game_files *files,
                          struct outcome **outcome, bot_error *error)
{
    bot_status status = BOT_OK;
    for (size_t i = 0; i < game->count && !status; i++) {
        status = prepare(game, &game->seats[i], files, error);
    }
    status = status ? status : open_game(game, files->server_logs, error);
    for (size_t i = 0; i < game->count && !status; i++) {
        status = take_seat(game, &game->seats[i], error);
    }
    status = status ? status : bot_game_begin(game->shared.game, error);
    status = status ? status : play(game, error);
    return game->culprit ? forfeit(game, outcome, error)
           : status      ? status
                         : sum_up(game, outcome, error);
}

bot_status play_game(const struct roster *roster, struct fixture fixture,
                     const struct game_files *files, struct heartbeat *heartbeat,
                     struct outcome **outcome, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    size_t team_size = (size_t)experiment->team_size;
    struct match_game game = {roster, fixture, {experiment->speed}, .count = 2 * team_size};
    for (size_t i = 0; i < game.count; i++) {
        size_t entrant = fixture.sides[i / team_size];
        game.seats[i] = (struct seat){.index = i, &experiment->entrants[entrant], heartbeat};
        furnish(&game, &game.seats[i]);
    }
    *outcome = NULL;
    bot_status status = conduct(&game, files, outcome, error);
    for (size_t i = 0; i < game.bot_count; i++) {
        player_close(&game.bots[i]->player);
        bot_status closing =
            bot_recorder_close(game.bots[i]->client.recorder, status ? NULL : error);
        status = status ? status : closing;
    }
    shared_game_close(&game.shared);
    if (status != BOT_OK) {
        free(*outcome);
        *outcome = NULL;
    }
    return status;
}

bot_status play_game_dry_run(const struct roster *roster, struct fixture fixture,
                             struct heartbeat *heartbeat, bot_error *error)
{
    struct match_game game = {roster, fixture};
    struct seat seat = {.entrant = &roster->experiment->entrants[fixture.sides[0]], heartbeat};
    furnish(&game, &seat);
    bot_status status =
        fixture.server ? open_game(&game, NULL, error) : open_player(&game, &seat, error);
    if (status == BOT_OK && !*seat.entrant->bot) {
        status = take_seat(&game, &seat, error);
    }
    player_close(&seat.player);
    shared_game_close(&game.shared);
    return status;
}
