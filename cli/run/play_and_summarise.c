// The game of a run: what is shown of each bot as it plays, and the summary.
#include "bot/errors.h"
#include "cli/crash_report.h"
#include "cli/run/run.h"

#include <stdlib.h>
#include <string.h>

#define BETWEEN_LOOKS FSM_MS(100) // at the machine file, in real time

static void show_log(const bot_log_line *line, void *user)
{
    struct seat *seat = user;
    if (!seat->run->quiet) {
        narrator_log(&seat->narrator, line);
    }
}

/// The picture is drawn anew, since no tick may come to do that.
static void show_notice(const char *line, void *user)
{
    struct seat *seat = user;
    if (!seat->run->quiet) {
        narrator_tell(&seat->narrator, LINE_ALARM, "%s", line);
    }
    if (seat->options.seat == 0) {
        display_update(&seat->run->display, seat->player.client, true);
    }
}

static void show_fault(const fsm_fault *fault, void *user)
{
    struct seat *seat = user;
    const char *bot = seat->player.options.bot->name;
    if (seat->player.tally.ticks) {
        narrator_tell_fault(&seat->narrator, fault, bot);
    } else if (!fault->is_warning || !seat->named->has_played) {
        print_fault(fault, bot, false, stderr);
    }
    seat->faults_shown |= !fault->is_warning;
}

/// All that `run` adds to watch one unit.
struct unit_observers {
    struct narrated_exec narrated;
    fsm_observer crash_report, inspection;
};

static void watch_unit(struct player *player, bot_unit_agent *unit, void *data)
{
    struct seat *seat = (struct seat *)player;
    struct unit_observers *observers = data;
    narrator_follow(&seat->narrator, unit, &observers->narrated);
    crash_report_follow(unit->exec, &observers->crash_report);
    inspection_follow(&seat->inspection, unit->exec, &observers->inspection);
}

static void forget_unit(struct player *player, bot_unit_agent *unit, void *data)
{
    (void)player;
    struct unit_observers *observers = data;
    fsm_exec_remove_observer(unit->exec, &observers->narrated.observer);
    fsm_exec_remove_observer(unit->exec, &observers->crash_report);
    fsm_exec_remove_observer(unit->exec, &observers->inspection);
}

/// What goes before its lines: nothing if it plays alone.
static const char *label_of(const struct seat *seat)
{
    return seat->run->seat_count > 1 ? seat->join.name : NULL;
}

static bot_status open_player(struct seat *seat)
{
    struct player_options options = seat->options;
    options.client.log = show_log;
    options.client.fault = show_fault;
    options.on_unit_joined = watch_unit;
    options.on_unit_left = forget_unit;
    options.unit_data_size = sizeof(struct unit_observers);
    return player_open(&seat->player, &options, &seat->error);
}

static bot_status watch(struct seat *seat)
{
    bot_client *client = seat->player.client;
    seat->narrator =
        (struct narrator){display_tell, &seat->run->display, client, .name = label_of(seat)};
    if (!seat->run->quiet) {
        narrator_begin(&seat->narrator, client, option_text(seat->run->arguments, "trace"));
    }
    crash_report_follow(bot_client_agent(client)->exec, &seat->crash_report);
    reloader_copy(&seat->reloader, &seat->named->reloader);
    seat->reloader.bindings = &seat->player.options.bot->bindings;
    seat->reloader.narrator = &seat->narrator;
    bot_status status = inspection_begin(&seat->inspection, client, &seat->reloader, &seat->error);
    if (seat->options.seat == 0) {
        seat->run->display.address = inspection_address(&seat->inspection);
    }
    return status;
}

/// False once the errors are printed.
static bool begin_seat(struct seat *seat)
{
    seat->join.notice = show_notice;
    seat->join.user = seat;
    seat->pace.speed = seat->run->pace;
    bool ok = open_player(seat) == BOT_OK && watch(seat) == BOT_OK;
    if (!ok && !seat->faults_shown) {
        fail("%s", seat->error.message);
    }
    seat->named->has_played = true;
    return ok;
}

static void look_at_machine_file(struct seat *seat)
{
    if (seat->reloader.path && clock_now() - seat->looked_at >= BETWEEN_LOOKS) {
        pthread_mutex_lock(&seat->run->lock);
        reloader_look(&seat->reloader, seat->player.client);
        pthread_mutex_unlock(&seat->run->lock);
        seat->looked_at = clock_now();
    }
}

/// A server that is not ours may put a bot where it likes, and say nothing.
static bot_status check_team(const struct seat *seat, bot_error *error)
{
    const bot_view *view = bot_client_agent(seat->player.client)->view;
    return seat->join.team && view->level && view->level->mode == BOT_MODE_DEATHMATCH &&
                   seat->player.tally.ticks == 1
               ? bot_fail(error, BOT_ERROR_UNSUPPORTED,
                          "cannot join the %s team: the match is a deathmatch",
                          bot_team_name(seat->join.team))
               : BOT_OK;
}

static bot_status tick(struct seat *seat)
{
    bot_error *error = &seat->error;
    bot_status status = player_tick(&seat->player, error);
    if (status || (status = check_team(seat, error))) {
        return status;
    }
    look_at_machine_file(seat);
    narrator_end_tick(&seat->narrator);
    return inspection_end_tick(&seat->inspection, &seat->narrator, error);
}

/// Plays one tick, unless its game has ended, which makes this false.
static bool play_tick(struct seat *seat)
{
    struct run *run = seat->run;
    const bot_view *view = bot_client_agent(seat->player.client)->view;
    fsm_time limit = run->join.game.time_limit;
    crash_report_attend(seat->options.seat, label_of(seat));
    if (is_interrupted() || run->has_person_left || bot_client_is_done(seat->player.client) ||
        (limit && view->time >= limit) || (seat->status = tick(seat)) != BOT_OK) {
        return false;
    }
    if (seat->options.seat == 0) {
        display_update(&run->display, seat->player.client, seat->inspection.has_just_paused);
    }
    if (seat->options.seat == 0 && run->has_person) {
        person_look(run);
    }
    pace_keep(&seat->pace, view->time, &seat->join);
    inspection_hold(&seat->inspection);
    return true;
}

static void stop(struct seat *seat)
{
    if (seat->options.seat == 0) {
        display_end(&seat->run->display);
    }
    seat->narrator.events_told = true;
    player_stop(&seat->player);
}

/// One bot alone needs no shared game.
static bot_status seat_all(struct run *run, struct shared_game *shared, bot_error *error)
{
    if (run->seat_count == 1 && !run->has_person) {
        return bot_connect(run->url, &run->seats->join, &run->seats->player.connector, error);
    }
    bot_status status = bot_game_open(run->url, &run->join, &shared->game, error);
    status = status || !run->has_person ? status
                                        : bot_game_admit_people(shared->game, &run->port, error);
    for (struct seat *seat = run->seats; !status && seat < run->seats + run->seat_count; seat++) {
        bot_error fault;
        if ((status = shared_game_seat(shared, &seat->player, &seat->join, &fault))) {
            bot_fail(error, status, "%s: %s", seat->join.name, fault.message);
        }
    }
    return status ? status : bot_game_begin(shared->game, error);
}

static bool has_failed(const struct seat *seat)
{
    return seat->status != BOT_OK && seat->status != BOT_ERROR_CANCELLED;
}

/// A player that is through gives up its seat, or the game would wait for it. The last keeps its
/// own until the summary is out, since leaving may mean waiting for a server to stop.
static bool give_turn(size_t index, void *user)
{
    struct run *run = user;
    struct seat *seat = &run->seats[index];
    if (play_tick(seat)) {
        return true;
    }
    stop(seat);
    pthread_mutex_lock(&run->lock);
    if (--run->playing) {
        if (has_failed(seat) && !run->quiet) {
            narrator_tell(&seat->narrator, LINE_ALARM, "drops out: %s", seat->error.message);
        }
        player_leave(&seat->player);
    }
    pthread_mutex_unlock(&run->lock);
    return false;
}

static json_t *summarise(struct seat *seat, const char *game)
{
    char name[BOT_NAME_SIZE];
    bot_text_copy(name, sizeof name, seat->join.name);
    if (!seat->player.tally.ticks) {
        seat->player.tally.is_strategy = seat->player.options.bot->units; // No level has told it.
    }
    json_t *summary = json_pack("{ss ss sI}", "name", name, "game", game, "seed",
                                (json_int_t)seat->player.options.client.seed);
    json_object_update_new(summary, tally_json(&seat->player.tally));
    if (seat->run->seat_count > 1) {
        bot_team team = bot_client_agent(seat->player.client)->view->self.team;
        const char *colour = team == BOT_TEAM_RED ? "red" : "blue";
        json_object_set_new(summary, "team", team ? json_string(colour) : json_null());
    }
    if (has_failed(seat)) {
        json_object_set_new(summary, "error", json_string(seat->error.message));
    }
    return summary;
}

static void print_summary_as_json(const struct run *run, const char *game)
{
    json_t *summary = summarise(run->seats, game);
    if (run->seat_count > 1) {
        json_t *bots = json_array();
        for (size_t i = 0; i < run->seat_count; i++) {
            json_array_append_new(bots, summarise(&run->seats[i], game));
        }
        json_object_set_new(summary, "bots", bots);
    }
    print_json(summary);
    json_decref(summary);
}

static void print_summary(const struct run *run, const char *game)
{
    bool any_played = false;
    bool any_failed = false;
    for (size_t i = 0; i < run->seat_count; i++) {
        any_played |= run->seats[i].player.tally.ticks > 0;
        any_failed |= has_failed(&run->seats[i]);
    }
    if (!any_played && any_failed) {
        return;
    }
    if (!any_played) {
        fprintf(stderr, "Cancelled before the game at %s began.\n", run->url);
    }
    if (option_text(run->arguments, "json")) {
        print_summary_as_json(run, game);
        return;
    }
    for (size_t i = 0; i < run->seat_count; i++) {
        char name[BOT_NAME_SIZE];
        bot_text_copy(name, sizeof name, run->seats[i].join.name);
        if (run->seats[i].player.tally.ticks) {
            tally_print(&run->seats[i].player.tally, name, stdout);
        }
    }
    if (*run->scores.text) {
        show_line(stdout, "%s", run->scores.text);
    }
}

static void warn_of_missed_ticks(const struct run *run)
{
    for (size_t i = 0; i < run->seat_count; i++) {
        const struct tally *tally = &run->seats[i].player.tally;
        if (tally_has_missed_many(tally)) {
            fail("warning: %s %s, which may have changed the result; slow the server down, lighten "
                 "the load, or play arena:MAP or openarena:MAP, which wait for the bot",
                 run->seats[i].join.name,
                 describe_missed_ticks((double)tally->missed_ticks, (double)tally->ticks).text);
        }
    }
}

static int tell_failures(const struct run *run)
{
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < run->seat_count; i++) {
        const struct seat *seat = &run->seats[i];
        if (has_failed(seat)) {
            status = run->seat_count == 1 ? fail("%s", seat->error.message)
                                          : fail("%s: %s", seat->join.name, seat->error.message);
        }
    }
    return status;
}

static int join_and_play(struct run *run)
{
    struct shared_game shared = {0};
    char title[BOT_NAME_SIZE] = ""; // "OpenArena"
    bot_error error;
    bot_status status = seat_all(run, &shared, &error);
    if (!status) {
        bot_text_copy(title, sizeof title, run->seats->player.connector.game);
        if (!run->quiet && run->is_guest) {
            fprintf(stderr, "Joined %s; waiting for the first tick.\n", title);
        }
        if (run->has_person) {
            person_invite(run);
        }
        run->playing = run->seat_count;
        bool is_in_order = !shared.game || bot_game_is_lockstep(shared.game);
        status = take_turns(run->seat_count, is_in_order, give_turn, run, &error);
    }
    bool is_off = status != BOT_OK && status != BOT_ERROR_CANCELLED;
    if (!is_off) {
        print_summary(run, title);
        fflush(stdout);
        warn_of_missed_ticks(run);
    }
    game_client_stop(&run->game_client);
    for (size_t i = 0; i < run->seat_count; i++) {
        player_leave(&run->seats[i].player);
    }
    shared_game_close(&shared);
    return is_off ? fail("%s", error.message) : tell_failures(run);
}

int play(struct run *run)
{
    display_begin(&run->display, option_text(run->arguments, "watch"));
    catch_interrupts();
    crash_report_install();
    bool ok = true;
    for (size_t i = 0; ok && i < run->seat_count; i++) {
        ok = begin_seat(&run->seats[i]);
    }
    int status = ok ? join_and_play(run) : EXIT_FAILED;
    for (size_t i = 0; i < run->seat_count; i++) {
        player_close(&run->seats[i].player);
        reloader_end(&run->seats[i].reloader);
    }
    return status;
}
