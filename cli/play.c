#include "cli/play.h"

#include "cli/rescue.h"

#include <stdlib.h>
#include <string.h>

#define BETWEEN_LOOKS FSM_MS(100) // at the machine file, in real time

static bool is_cancelled(void *user)
{
    (void)user;
    return is_interrupted();
}

static void show_log(const bot_log_line *line, void *user)
{
    struct run *run = user;
    if (!run->quiet) {
        narrator_log(&run->narrator, line);
    }
}

static void show_fault(const fsm_fault *fault, void *user)
{
    struct run *run = user;
    if (run->tally.ticks) {
        narrator_tell_fault(&run->narrator, fault, run->bot->name);
    } else {
        print_fault(fault, run->bot->name, false, stderr);
    }
    run->faults_shown |= !fault->is_warning;
}

/// All that watches one unit.
struct watcher {
    struct storyline storyline;
    struct tally_watch tally;
    fsm_observer rescue, inspection;
};

static void watch_unit(bot_unit_agent *unit, void *user)
{
    struct run *run = user;
    struct watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher) {
        bot_log(unit->commander, BOT_LOG_WARNING, "out of memory; unit %u goes unwatched",
                unit->unit->id.index);
        return;
    }
    unit->watcher = watcher;
    narrator_follow(&run->narrator, unit, &watcher->storyline);
    tally_follow(&run->tally, unit, &watcher->tally);
    rescue_follow(unit->exec, &watcher->rescue);
    inspection_follow(&run->inspection, unit->exec, &watcher->inspection);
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

static bot_status play(struct run *run, const bot_connector *connector, bot_error *error)
{
    const bot_view *view = bot_client_agent(run->client)->view;
    fsm_time limit = run->join.game.time_limit;
    fsm_time began = wait_clock();
    while (!is_interrupted() && !bot_client_is_done(run->client) &&
           (!limit || view->time < limit)) {
        bot_status status = bot_client_tick(run->client, connector, error);
        if (status != BOT_OK) {
            return status;
        }
        tally_count(&run->tally);
        if (run->client_options.recorder &&
            (status = bot_recorder_check(run->client_options.recorder, error)) != BOT_OK) {
            return status;
        }
        if (run->reloader.path && wait_clock() - run->looked_at >= BETWEEN_LOOKS) {
            reloader_look(&run->reloader, run->client);
            run->looked_at = wait_clock();
        }
        narrator_end_tick(&run->narrator);
        if ((status = inspection_end_tick(&run->inspection, &run->narrator, error)) != BOT_OK) {
            return status;
        }
        screen_update(&run->screen, run->client, run->inspection.has_just_paused);
        if (run->pace > 0) {
            sleep_until(began + (fsm_time)((double)view->time / run->pace));
        }
        began += inspection_hold(&run->inspection);
    }
    return BOT_OK;
}

static void print_summary(const struct run *run, const char *game, const char *failure)
{
    char name[BOT_NAME_SIZE];
    bot_text_copy(name, sizeof name, run->join.name);
    if (!option_text(run->arguments, "json")) {
        tally_print(&run->tally, name, stdout);
        return;
    }
    json_t *summary = json_pack("{ss ss sI}", "name", name, "game", game, "seed",
                                (json_int_t)run->client_options.seed);
    json_object_update_new(summary, tally_json(&run->tally));
    if (failure) {
        json_object_set_new(summary, "error", json_string(failure));
    }
    json_dumpf(summary, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(summary);
}

/// For a Ctrl-C that came before the first tick.
static int report_cancelled(struct run *run, const char *game)
{
    fprintf(stderr, "Cancelled before the game at %s began.\n", run->url);
    if (option_text(run->arguments, "json")) {
        run->tally.is_strategy = run->bot->units; // There is no level to tell it by.
        print_summary(run, game, NULL);
    }
    return EXIT_SUCCESS;
}

static int join_and_play(struct run *run)
{
    bot_connector connector;
    bot_error error;
    bot_status status = bot_connect(run->url, &run->join, &connector, &error);
    if (status != BOT_OK) {
        return status == BOT_ERROR_CANCELLED ? report_cancelled(run, "")
                                             : fail("%s", error.message);
    }
    if (!run->quiet && strstr(run->url, "://")) {
        fprintf(stderr, "Joined %s; waiting for the first tick.\n", connector.game);
    }
    screen_begin(&run->screen, option_text(run->arguments, "watch"));
    run->narrator =
        (struct narrator){.tell = screen_tell, .user = &run->screen, .client = run->client};
    if (!run->quiet) {
        narrator_begin(&run->narrator, run->client, option_text(run->arguments, "trace"));
    }
    status = play(run, &connector, &error);
    screen_end(&run->screen);
    run->narrator.events_told = true;
    bot_client_stop(run->client);

    bool failed = status != BOT_OK && status != BOT_ERROR_CANCELLED;
    if (run->tally.ticks) {
        print_summary(run, connector.game, failed ? error.message : NULL);
    } else if (!failed) {
        report_cancelled(run, connector.game);
    }
    fflush(stdout);
    connector.close(connector.user);
    return failed ? fail("%s", error.message) : EXIT_SUCCESS;
}

int play_bot(struct run *run)
{
    bot_client_options *options = &run->client_options;
    options->log = show_log;
    options->fault = show_fault;
    options->unit_joined = watch_unit;
    options->unit_left = forget_unit;
    options->user = run;
    run->join.cancelled = is_cancelled;

    bot_error error;
    if (bot_client_create(run->bot, options, &run->client, &error) != BOT_OK) {
        return run->faults_shown ? EXIT_FAILED : fail("%s", error.message);
    }
    catch_interrupts();
    rescue_begin(bot_client_exec(run->client));
    int status = !tally_begin(&run->tally, run->client) ? fail("out of memory")
                 : inspection_begin(&run->inspection, run->client, &error) != BOT_OK
                     ? fail("%s", error.message)
                     : join_and_play(run);
    bot_client_destroy(run->client);
    tally_free(&run->tally);
    return status;
}
