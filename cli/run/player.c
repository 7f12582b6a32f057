// One bot of a run: its client, all that watches it, and its turn.
#include "bot/errors.h"
#include "cli/rescue.h"
#include "cli/run/run.h"
#include "lab/live/chart_host.h"

#include <stdlib.h>

#define BETWEEN_LOOKS FSM_MS(100) // at the machine file, in real time

static void show_log(const bot_log_line *line, void *user)
{
    struct player *player = user;
    if (!player->run->quiet) {
        narrator_log(&player->narrator, line);
    }
}

/// The picture is drawn anew, since no tick may come to do that.
static void show_notice(const char *line, void *user)
{
    struct player *player = user;
    if (!player->run->quiet) {
        narrator_tell(&player->narrator, LINE_ALARM, "%s", line);
    }
    if (player->seat == 0) {
        screen_update(&player->run->screen, player->client, true);
    }
}

static void show_chart_log(const char *label, const char *text, void *user)
{
    const struct player *player = user;
    bot_log(bot_client_agent(player->client), BOT_LOG_INFO, "%s%s%s", label,
            *label && *text ? ": " : "", text);
}

static void show_chart_failure(uint32_t line, const char *text, void *user)
{
    const struct player *player = user;
    bot_log(bot_client_agent(player->client), BOT_LOG_WARNING, "line %u of the chart: %s", line,
            text);
}

static void show_fault(const fsm_fault *fault, void *user)
{
    struct player *player = user;
    const char *bot = player->def->name;
    if (player->tally.ticks) {
        narrator_tell_fault(&player->narrator, fault, bot);
    } else if (!fault->is_warning || !player->model->has_played) {
        print_fault(fault, bot, false, stderr);
    }
    player->faults_shown |= !fault->is_warning;
}

/// All that watches one unit.
struct watcher {
    struct storyline storyline;
    struct tally_watch tally;
    fsm_observer rescue, inspection;
};

static void watch_unit(bot_unit_agent *unit, void *user)
{
    struct player *player = user;
    struct watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher) {
        bot_log(unit->commander, BOT_LOG_WARNING, "out of memory; unit %u goes unwatched",
                unit->unit->id.index);
        return;
    }
    unit->watcher = watcher;
    narrator_follow(&player->narrator, unit, &watcher->storyline);
    tally_follow(&player->tally, unit, &watcher->tally);
    rescue_follow(unit->exec, &watcher->rescue);
    inspection_follow(&player->inspection, unit->exec, &watcher->inspection);
}

static void forget_unit(bot_unit_agent *unit, void *user)
{
    (void)user;
    struct watcher *watcher = unit->watcher;
    if (watcher) {
        fsm_exec_remove_observer(unit->exec, &watcher->storyline.observer);
        fsm_exec_remove_observer(unit->exec, &watcher->tally.observer);
        fsm_exec_remove_observer(unit->exec, &watcher->rescue);
        fsm_exec_remove_observer(unit->exec, &watcher->inspection);
        free(watcher);
    }
}

/// What goes before its lines: nothing if it plays alone.
static const char *label_of(const struct player *player)
{
    return player->run->player_count > 1 ? player->join.name : NULL;
}

static bot_status make_client(struct player *player)
{
    bot_client_options *options = &player->options;
    options->log = show_log;
    options->fault = show_fault;
    options->unit_joined = watch_unit;
    options->unit_left = forget_unit;
    options->user = player;
    if (options->machine || options->unit_machine) {
        options->host = fsm_scxml_host_create(&(fsm_scxml_host_options){
            show_chart_log, show_chart_failure, player, .seed = options->seed});
    }
    return bot_client_create(player->def, options, &player->client, &player->error);
}

static bot_status watch(struct player *player)
{
    bot_client *client = player->client;
    player->narrator =
        (struct narrator){screen_tell, &player->run->screen, client, .name = label_of(player)};
    if (!player->run->quiet) {
        narrator_begin(&player->narrator, client, option_text(player->run->arguments, "trace"));
    }
    rescue_follow(bot_client_agent(client)->exec, &player->rescue);
    return tally_begin(&player->tally, client)
               ? inspection_begin(&player->inspection, client, &player->error)
               : out_of_memory(&player->error);
}

bool player_begin(struct player *player)
{
    player->join.notice = show_notice;
    player->join.user = player;
    player->pace.speed = player->run->pace;
    bool ok = make_client(player) == BOT_OK && watch(player) == BOT_OK;
    if (!ok && !player->faults_shown) {
        fail("%s", player->error.message);
    }
    player->model->has_played = true;
    return ok;
}

static void look_at_machine_file(struct player *player)
{
    if (player->reloader.path && clock_now() - player->looked_at >= BETWEEN_LOOKS) {
        pthread_mutex_lock(&player->run->lock);
        reloader_look(&player->reloader, player->client);
        pthread_mutex_unlock(&player->run->lock);
        player->looked_at = clock_now();
    }
}

/// Reloads the machine where the recording that is being played again says so.
static bot_status replay_reloads(struct player *player, bot_error *error)
{
    const struct replay_setup *setup = &player->model->bot.replay;
    fsm_time next_tick = player->tally.ticks ? bot_client_agent(player->client)->view->time + 1 : 0;
    bot_status status = BOT_OK;
    for (; !status && player->reloads_replayed < setup->reload_count &&
           setup->reloads[player->reloads_replayed].time <= next_tick;
         player->reloads_replayed++) {
        status = bot_client_reload(player->client, setup->reloads[player->reloads_replayed].machine,
                                   error);
    }
    return status;
}

/// A server that is not ours may put a bot where it likes, and say nothing.
static bot_status check_team(const struct player *player, bot_error *error)
{
    const bot_view *view = bot_client_agent(player->client)->view;
    return player->join.team && view->level && view->level->mode == BOT_MODE_DEATHMATCH &&
                   !player->tally.ticks
               ? bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "cannot join the %s team: the match is a deathmatch",
                          bot_team_name(player->join.team))
               : BOT_OK;
}

static bot_status tick(struct player *player)
{
    bot_error *error = &player->error;
    bot_status status = replay_reloads(player, error);
    status = status ? status : bot_client_tick(player->client, &player->connector, error);
    status = status ? status : chart_host_check(player->options.host, error);
    status = status ? status : check_team(player, error);
    if (status != BOT_OK) {
        return status;
    }
    tally_count(&player->tally);
    if (player->options.recorder &&
        (status = bot_recorder_check(player->options.recorder, error)) != BOT_OK) {
        return status;
    }
    look_at_machine_file(player);
    narrator_end_tick(&player->narrator);
    return inspection_end_tick(&player->inspection, &player->narrator, error);
}

bool player_take_turn(struct player *player)
{
    struct run *run = player->run;
    const bot_view *view = bot_client_agent(player->client)->view;
    fsm_time limit = run->join.game.time_limit;
    rescue_attend(player->seat, label_of(player));
    if (is_interrupted() || bot_client_is_done(player->client) || (limit && view->time >= limit) ||
        (player->status = tick(player)) != BOT_OK) {
        return false;
    }
    if (player->seat == 0) {
        screen_update(&run->screen, player->client, player->inspection.has_just_paused);
    }
    pace_keep(&player->pace, view->time, &player->join);
    inspection_hold(&player->inspection);
    return true;
}

void player_stop(struct player *player)
{
    if (player->seat == 0) {
        screen_end(&player->run->screen);
    }
    player->narrator.events_told = true;
    bot_client_stop(player->client);
}

void player_end(struct player *player)
{
    bot_client_destroy(player->client);
    tally_free(&player->tally);
    fsm_scxml_host_destroy(player->options.host);
}
