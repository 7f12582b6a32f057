#include "lab/match/referee.h"

#include "bot/errors.h"
#include "connectors/pace.h"
#include "lab/live/chart_host.h"
#include "lab/live/party.h"
#include "lab/live/tally.h"

#include <botwright/bot/team.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// Real time for which a server may be silent. The machine is meant to be busy.
#define SERVER_PATIENCE FSM_SECONDS(30)

/// One seat. That of the game's own opponent has no client.
struct player {
    size_t index;
    const struct entrant *entrant;
    const struct roster *roster;
    struct bot_copy copy;
    char name[BOT_NAME_SIZE];
    bot_client *client;
    fsm_scxml_host *host;
    bot_recorder *recorder;
    bot_connector connector;
    struct tally tally;
    bool is_unwatched; ///< Memory ran out for one of its units' observers.
};

struct referee {
    const struct roster *roster;
    struct fixture fixture;
    struct heartbeat *heartbeat;
    struct pace pace;
    bot_game *game;
    bot_radio *radio;
    struct player players[MAX_PLAYERS];
    size_t count;
    struct player *bots[MAX_PLAYERS]; ///< Those with a client.
    size_t bot_count;
    bot_error failure;            ///< For which the game was abandoned.
    const struct player *culprit; ///< Whose machine that was, if it was one.
};

static void watch_unit(bot_unit_agent *unit, void *user)
{
    struct player *player = user;
    if ((unit->watcher = calloc(1, sizeof(struct tally_watch)))) {
        tally_follow(&player->tally, unit, unit->watcher);
    }
    player->is_unwatched |= !unit->watcher;
}

static void forget_unit(bot_unit_agent *unit, void *user)
{
    (void)user;
    struct tally_watch *watch = unit->watcher;
    if (watch) {
        fsm_exec_remove_observer(unit->exec, &watch->observer);
        free(watch);
    }
}

/// Luck belongs to the seat, so that the two games of a pair differ only in who sits where.
static bot_status make_client(struct player *player, uint64_t seed, bot_error *error)
{
    size_t entrant = (size_t)(player->entrant - player->roster->experiment->entrants);
    bot_status status = bot_copy_open(&player->copy, &player->roster->inputs.bots[entrant],
                                      player->entrant->name, error);
    bot_client_options options = player->roster->contenders[entrant].options;
    options.machine = player->copy.machines[OF_BOT];
    options.unit_machine = player->copy.machines[OF_UNITS];
    options.seed = seed + ((uint64_t)player->index << 48);
    options.unit_joined = watch_unit;
    options.unit_left = forget_unit;
    options.user = player;
    options.recorder = player->recorder;
    if (options.machine || options.unit_machine) {
        options.host = player->host =
            fsm_scxml_host_create(&(fsm_scxml_host_options){.seed = options.seed});
    }
    return status ? status : bot_client_create(player->copy.def, &options, &player->client, error);
}

static bot_status bring_in(struct player *player, uint64_t seed, struct heartbeat *heartbeat,
                           bot_error *error)
{
    bot_error fault = {BOT_ERROR_MEMORY, "out of memory"};
    heartbeat_enter(heartbeat, player->index);
    bot_status status = make_client(player, seed, &fault);
    heartbeat_leave(heartbeat, player->index);
    return !status && tally_begin(&player->tally, player->client)
               ? BOT_OK
               : bot_fail(error, fault.status, "%s: %s", player->entrant->name, fault.message);
}

static bot_status dismiss(struct player *player, struct heartbeat *heartbeat, bot_error *error)
{
    heartbeat_enter(heartbeat, player->index);
    bot_client_destroy(player->client);
    tally_free(&player->tally);
    fsm_scxml_host_destroy(player->host);
    bot_copy_close(&player->copy);
    heartbeat_leave(heartbeat, player->index);
    if (player->connector.close) {
        player->connector.close(player->connector.user);
    }
    return bot_recorder_close(player->recorder, error);
}

static bot_status prepare(struct referee *referee, struct player *player,
                          const struct outputs *outputs, bot_error *error)
{
    int team_size = referee->roster->experiment->team_size;
    char name[BOT_NAME_SIZE - sizeof " 16"];
    bot_text_copy(name, sizeof name, player->entrant->name);
    snprintf(player->name, sizeof player->name, team_size > 1 ? "%s %d" : "%s", name,
             (int)player->index % team_size + 1);
    if (!*player->entrant->bot) {
        return BOT_OK;
    }
    referee->bots[referee->bot_count++] = player;
    bot_status status = BOT_OK;
    if (outputs->recording && outputs->recorded_player == player->index) {
        bot_recorder_options options = {outputs->recording, .source = player->entrant->bot,
                                        .url = referee->fixture.server, .name = player->name,
                                        .machine_file = player->entrant->machine};
        status = bot_recorder_open(&options, &player->recorder, error);
    }
    return status ? status : bring_in(player, referee->fixture.seed, referee->heartbeat, error);
}

static bot_status open_game(struct referee *referee, const char *log_folder, bot_error *error)
{
    const struct experiment *experiment = referee->roster->experiment;
    char log[PATH_MAX];
    snprintf(log, sizeof log, "%s/game-%" PRId64 ".log", log_folder ? log_folder : "",
             referee->fixture.game);
    bot_join_options options = {
        .timeout = SERVER_PATIENCE,
        .game = {experiment->mode, referee->fixture.seed, "none", experiment->time_limit,
                 experiment->score_limit, .log_path = log_folder ? log : NULL},
    };
    if (!(referee->radio = bot_radio_create())) {
        return out_of_memory(error);
    }
    return roster_open_game(referee->roster, referee->fixture.server, &options, &referee->game,
                            error);
}

static bot_status seat(struct referee *referee, struct player *player, bot_error *error)
{
    const struct experiment *experiment = referee->roster->experiment;
    bot_team team = experiment->mode == BOT_MODE_DEATHMATCH         ? BOT_TEAM_NONE
                    : player->index < (size_t)experiment->team_size ? BOT_TEAM_RED
                                                                    : BOT_TEAM_BLUE;
    if (!player->client) {
        return bot_game_add_opponent(referee->game, player->entrant->opponent, team, error);
    }
    bot_join_options options = {player->name, team, SERVER_PATIENCE};
    bot_status status = bot_game_join(referee->game, &options, &player->connector, error);
    return status ? status : bot_radio_attach(referee->radio, &player->connector, error);
}

/// As bot_client_tick(), but with the waits for the game outside the bot's own time. A bot whose
/// machine has finished stands idle to the end.
static bool play_tick(size_t member, void *user)
{
    struct referee *referee = user;
    struct player *player = referee->bots[member];
    const bot_connector *connector = &player->connector;
    if (referee->failure.status) {
        return false;
    }
    bot_observation observation = {0};
    bot_error error = {0};
    bot_status status = connector->sense(connector->user, &observation, &error);
    if (status == BOT_OK) {
        atomic_store_explicit(&referee->heartbeat->times[player->index], observation.time,
                              memory_order_relaxed);
        heartbeat_enter(referee->heartbeat, player->index);
        status = bot_client_observe(player->client, &observation, &error);
        const bot_command *command = status ? NULL : bot_client_decide(player->client);
        heartbeat_leave(referee->heartbeat, player->index);
        status = status ? status : bot_client_check(player->client, &error);
        status = status ? status : chart_host_check(player->host, &error);
        referee->culprit = status == BOT_ERROR_MACHINE ? player : NULL;
        if (command) {
            tally_count(&player->tally);
        }
        if (!status && !observation.over) {
            status = connector->act(connector->user, command, &error);
        }
    }
    if (status != BOT_OK) {
        referee->failure = error;
        referee->failure.status = status;
    }
    pace_keep(&referee->pace, observation.time, NULL);
    return !observation.over;
}

static bot_status play(struct referee *referee, bot_error *error)
{
    bot_status status = party_play(referee->bot_count, true, play_tick, referee, error);
    if (!status && referee->failure.status) {
        status = bot_fail(error, referee->failure.status, "%s", referee->failure.message);
    }
    for (size_t i = 0; i < referee->bot_count && !status; i++) {
        if (referee->bots[i]->is_unwatched) {
            status = out_of_memory(error);
        }
    }
    for (size_t i = 0; i < referee->bot_count && !status; i++) {
        heartbeat_enter(referee->heartbeat, referee->bots[i]->index);
        bot_client_stop(referee->bots[i]->client);
        heartbeat_leave(referee->heartbeat, referee->bots[i]->index);
    }
    return status;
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

static bot_status add_player(const struct referee *referee, const struct player *player,
                             struct outcome *outcome, bot_error *error)
{
    bool is_second = player->index >= referee->count / 2;
    struct side_outcome *side = &outcome->sides[is_second];
    struct state_outcome *states = outcome->states + (is_second ? outcome->sides->state_count : 0);
    const struct tally *tally = &player->tally;
    side->damage_taken += tally->damage_taken;
    side->pickups += tally->pickups;
    side->state_count = count_states(&tally->own) + count_states(&tally->units);
    add_states(&tally->own, false, states);
    add_states(&tally->units, true, states + count_states(&tally->own));

    bot_standing own, before = side->standing;
    bot_status status = bot_game_standing(referee->game, player->index, &own, error);
    side->standing =
        (bot_standing){own.result, own.score, before.kills + own.kills, before.deaths + own.deaths};
    return status;
}

static bot_status sum_up(const struct referee *referee, struct outcome **made, bot_error *error)
{
    size_t state_count = 0;
    for (size_t i = 0; i < referee->count; i += referee->count / 2) {
        const struct tally *tally = &referee->players[i].tally;
        state_count += count_states(&tally->own) + count_states(&tally->units);
    }
    struct outcome *outcome = *made = calloc(1, outcome_size(state_count));
    if (!outcome) {
        return out_of_memory(error);
    }
    outcome->fixture = referee->fixture;
    outcome->time = referee->heartbeat->times[referee->bots[0]->index];
    bot_status status = BOT_OK;
    for (size_t i = 0; i < referee->count && !status; i++) {
        status = add_player(referee, &referee->players[i], outcome, error);
    }
    return status;
}

static bot_status forfeit(const struct referee *referee, struct outcome **outcome, bot_error *error)
{
    if (!(*outcome = calloc(1, sizeof **outcome))) {
        return out_of_memory(error);
    }
    size_t culprit = referee->culprit->index;
    **outcome =
        (struct outcome){referee->fixture, referee->heartbeat->times[culprit], FORFEIT_ERROR};
    bot_text_copy((*outcome)->cause, sizeof(*outcome)->cause, referee->failure.message);
    outcome_award(*outcome, culprit >= referee->count / 2);
    return BOT_OK;
}

static bot_status conduct(struct referee *referee, const struct outputs *outputs,
                          struct outcome **outcome, bot_error *error)
{
    bot_status status = BOT_OK;
    for (size_t i = 0; i < referee->count && !status; i++) {
        status = prepare(referee, &referee->players[i], outputs, error);
    }
    status = status ? status : open_game(referee, outputs->server_logs, error);
    for (size_t i = 0; i < referee->count && !status; i++) {
        status = seat(referee, &referee->players[i], error);
    }
    status = status ? status : bot_game_begin(referee->game, error);
    status = status ? status : play(referee, error);
    return referee->culprit ? forfeit(referee, outcome, error)
           : status         ? status
                            : sum_up(referee, outcome, error);
}

bot_status referee_play(const struct roster *roster, struct fixture fixture,
                        const struct outputs *outputs, struct heartbeat *heartbeat,
                        struct outcome **outcome, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    size_t team_size = (size_t)experiment->team_size;
    struct referee referee = {
        roster, fixture, heartbeat, {experiment->speed}, .count = 2 * team_size};
    for (size_t i = 0; i < referee.count; i++) {
        size_t entrant = fixture.sides[i / team_size];
        referee.players[i] = (struct player){i, &experiment->entrants[entrant], roster};
    }
    *outcome = NULL;
    bot_status status = conduct(&referee, outputs, outcome, error);
    for (size_t i = 0; i < referee.bot_count; i++) {
        bot_status closing = dismiss(referee.bots[i], heartbeat, status ? NULL : error);
        status = status ? status : closing;
    }
    bot_game_close(referee.game);
    bot_radio_destroy(referee.radio);
    if (status != BOT_OK) {
        free(*outcome);
        *outcome = NULL;
    }
    return status;
}

bot_status referee_rehearse(const struct roster *roster, struct fixture fixture,
                            struct heartbeat *heartbeat, bot_error *error)
{
    struct referee referee = {roster, fixture, heartbeat};
    struct player player = {.entrant = &roster->experiment->entrants[fixture.sides[0]],
                            .roster = roster};
    bot_status status =
        fixture.server ? open_game(&referee, NULL, error) : bring_in(&player, 0, heartbeat, error);
    if (status == BOT_OK && !*player.entrant->bot) {
        status = seat(&referee, &player, error);
    }
    dismiss(&player, heartbeat, NULL);
    bot_game_close(referee.game);
    bot_radio_destroy(referee.radio);
    return status;
}
