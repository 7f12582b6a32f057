#include "episode.h"

#include <stdlib.h>

#define SEAT_SEED_SHIFT 48 // as in a tournament
#define SERVER_PATIENCE FSM_SECONDS(30)

struct seat {
    bot_instance *instance;
    bot_client *client;
    bot_connector connector;
};

struct episode {
    struct progress progress; ///< First, for it stands for the episode.
    struct episode_options options;
    struct learner *learner;
    fsm_state_id state;
    bot_recorder *recorder;
    bot_game *game;
    struct seat seats[MAX_BOTS];
    size_t count;
};

// Setting up

static bot_status open_bot(struct episode *episode, size_t index, bot_error *error)
{
    const struct episode_options *options = &episode->options;
    struct seat *seat = &episode->seats[episode->count++];
    uint64_t seed = (options->seed + ((uint64_t)index << SEAT_SEED_SHIFT)) & INT64_MAX;
    bot_status status = bot_instance_create(options->bots[index], seed, &seat->instance, error);
    if (status) {
        return status;
    }
    const bot_def *bot = seat->instance->bot;
    bot_client_options client = seat->instance->options;
    if (index == 0) {
        if (!(episode->learner = learner_create(bot, options->state, NULL, 0, NULL))) {
            return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
        }
        bot = learner_bot(episode->learner);
        client.recorder = episode->recorder;
    }
    return bot_client_create(bot, &client, &seat->client, error);
}

static bot_status open_game(struct episode *episode, bot_error *error)
{
    const struct episode_options *options = &episode->options;
    bot_join_options join = {.timeout = SERVER_PATIENCE,
                             .game = {options->mode, options->seed, options->opponents,
                                      options->time_limit, options->score_limit}};
    bot_status status = bot_game_open(options->server, &join, &episode->game, error);
    if (!status && !bot_game_is_lockstep(episode->game)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s does not wait for its players; use arena:MAP or openarena:MAP",
                        options->server);
    }
    for (size_t i = 0; i < episode->count && !status; i++) {
        bool has_teams = options->mode != BOT_MODE_DEATHMATCH;
        join.name = episode->seats[i].instance->bot->name;
        join.team = !has_teams ? BOT_TEAM_NONE : i ? BOT_TEAM_BLUE : BOT_TEAM_RED;
        status = bot_game_join(episode->game, &join, &episode->seats[i].connector, error);
    }
    return status ? status : bot_game_begin(episode->game, error);
}

/// As the command, it replaces only a recording.
static bot_status open_recorder(struct episode *episode, bot_error *error)
{
    const struct episode_options *options = &episode->options;
    bot_recording *earlier = NULL;
    bot_status status = bot_recording_open(options->recording, &earlier, NULL);
    bot_recording_close(earlier);
    if (status == BOT_ERROR_FORMAT) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "%s is there already, and is no recording",
                        options->recording);
    }
    return bot_recorder_open(
        &(bot_recorder_options){options->recording, .url = options->server, .name = "learner"},
        &episode->recorder, error);
}

// Playing

static void count_event(struct gains *gains, const bot_view *view, const bot_event *event)
{
    gains->kills += event->kind == BOT_EVENT_KILLED;
    gains->deaths += event->kind == BOT_EVENT_DIED;
    gains->pickups += event->kind == BOT_EVENT_PICKED_UP;
    gains->damage_taken += event->kind == BOT_EVENT_DAMAGED ? event->amount : 0;
    if (event->kind == BOT_EVENT_HIT) { // OpenArena does not tell by how much.
        gains->damage_dealt +=
            event->amount ? event->amount : view->level->weapons[view->self.weapon].damage;
    }
}

static void count_tick(struct progress *progress)
{
    const bot_view *view = progress->me->view;
    double seconds = fsm_time_seconds(view->time);
    progress->step.seconds += seconds - progress->total.seconds;
    progress->step.score += view->self.score - progress->total.score;
    progress->total.seconds = seconds;
    progress->total.score = view->self.score;
    for (size_t i = 0; i < view->event_count; i++) {
        count_event(&progress->step, view, &view->events[i]);
        count_event(&progress->total, view, &view->events[i]);
    }
}

/// Sends the learner's bot's answer, and lets the rivals give theirs.
static bot_status end_tick(struct episode *episode, bot_error *error)
{
    const struct seat *own = episode->seats;
    const bot_command *command = bot_client_decide(own->client);
    bot_status status = bot_client_check(own->client, error);
    status = status ? status : own->connector.act(own->connector.user, command, error);
    for (size_t i = 1; i < episode->count && !status; i++) {
        status = bot_client_tick(episode->seats[i].client, &episode->seats[i].connector, error);
    }
    return status || !episode->recorder ? status : bot_recorder_check(episode->recorder, error);
}

/// Plays on until the learner's state has run, or the game is over.
static bot_status await_turn(struct episode *episode, bot_error *error)
{
    struct progress *progress = &episode->progress;
    const struct seat *own = episode->seats;
    progress->turn = NULL;
    for (;;) {
        bot_observation observation = {0};
        bot_status status = own->connector.sense(own->connector.user, &observation, error);
        status = status ? status : bot_client_observe(own->client, &observation, error);
        if (status) {
            return status;
        }
        count_tick(progress);
        if (bot_client_is_done(own->client)) {
            progress->is_decided = observation.time < episode->options.time_limit;
            bot_client_stop(own->client);
            return BOT_OK;
        }
        if (bot_client_think(own->client, episode->state)) {
            progress->turn = fsm_exec_data(progress->me->exec, episode->state);
            if (progress->turn->ticks) {
                return BOT_OK;
            }
            progress->turn = NULL;
        }
        if ((status = end_tick(episode, error))) {
            return status;
        }
    }
}

static bot_status move_on(struct episode *episode)
{
    struct progress *progress = &episode->progress;
    const struct episode_options *options = &episode->options;
    bot_status status = await_turn(episode, &progress->error);
    progress->is_due = !progress->turn || (progress->turn->ticks - 1) % options->repeat == 0;
    if (!status && progress->is_due && options->features) {
        features_read(progress->me, options->features);
    }
    return status;
}

struct progress *episode_open(const struct episode_options *options)
{
    struct episode *episode = calloc(1, sizeof *episode);
    if (!episode) {
        return NULL;
    }
    struct progress *progress = &episode->progress;
    bot_error *error = &progress->error;
    episode->options = *options;
    bot_status status = options->recording ? open_recorder(episode, error) : BOT_OK;
    for (size_t i = 0; i < MAX_BOTS && options->bots[i] && !status; i++) {
        status = open_bot(episode, i, error);
    }
    error->status = status ? status : open_game(episode, error);
    return progress;
}

bot_status episode_begin(struct progress *progress)
{
    struct episode *episode = (struct episode *)progress;
    progress->me = bot_client_agent(episode->seats->client);
    episode->state =
        fsm_machine_find_state(fsm_exec_machine(progress->me->exec), episode->options.state);
    return progress->error.status = move_on(episode);
}

bot_status episode_step(struct progress *progress)
{
    struct episode *episode = (struct episode *)progress;
    const struct episode_options *options = &episode->options;
    bot_status status;
    do {
        if (!action_take(progress->me, progress->turn, options->actions, options->action)) {
            return BOT_ERROR_ARGUMENT;
        }
        progress->step = progress->is_due ? (struct gains){0} : progress->step;
        status = end_tick(episode, &progress->error);
        status = status ? status : move_on(episode);
    } while (!status && !progress->is_due && options->actions != ACTIONS_OWN);
    return progress->error.status = status;
}

bot_status episode_close(struct progress *progress, bot_error *error)
{
    struct episode *episode = (struct episode *)progress;
    for (size_t i = 0; i < episode->count; i++) {
        bot_client_destroy(episode->seats[i].client);
    }
    bot_status status = bot_recorder_close(episode->recorder, error);
    for (struct seat *seat = episode->seats; seat < episode->seats + episode->count; seat++) {
        if (seat->connector.close) {
            seat->connector.close(seat->connector.user);
        }
        bot_instance_destroy(seat->instance);
    }
    bot_game_close(episode->game);
    free(episode->learner);
    free(episode);
    return status;
}
