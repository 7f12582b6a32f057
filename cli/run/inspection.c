#include "cli/run/inspection.h"

#include "bot/errors.h"

#include <stdlib.h>
#include <unistd.h>

#define NAP FSM_MS(50)
#define SAVING_TIME FSM_MS(100)
#define LINGER FSM_SECONDS(2) // under a script, for an open page to fetch the game's end

struct inspection inspection_read(const struct arguments *arguments, bool is_lockstep)
{
    bool pauses = option_text(arguments, "paused") || option_text(arguments, "break");
    if (pauses && !is_lockstep) {
        usage_error(arguments->command,
                    "--paused and --break need a game that waits for the bot: "
                    "arena:MAP, openarena:MAP, zeroad:, replay: or a plug-in in lockstep");
    }
    return (struct inspection){
        .arguments = arguments,
        .is_wanted =
            pauses || option_text(arguments, "inspect") || option_text(arguments, "inspect-port"),
        .is_lockstep = is_lockstep,
        .port = (uint16_t)option_integer(arguments, "inspect-port", 0, UINT16_MAX, 0),
    };
}

bot_status inspection_open(struct inspection *inspection, const bot_def *bot, bot_error *error)
{
    if (!inspection->is_wanted) {
        return BOT_OK;
    }
    inspection->control =
        control_create(inspection->is_lockstep ? CONTROL_LOCKSTEP : CONTROL_REAL_TIME, bot->units);
    inspection->feed = feed_create(FEED_LIMIT);
    inspection->layout_thread = layout_thread_create(inspection->feed);
    return inspection->control && inspection->feed && inspection->layout_thread
               ? BOT_OK
               : out_of_memory(error);
}

void inspection_take_line(const bot_line *line, void *user)
{
    struct inspection *inspection = user;
    if (feed_add(inspection->feed, line) && line->kind == BOT_LINE_MACHINE) {
        layout_thread_add(inspection->layout_thread, line);
    }
}

static bot_status set_breaks(const struct inspection *inspection, bot_error *error)
{
    const char **states = option_list(inspection->arguments, "break");
    bot_status status = BOT_OK;
    for (const char **state = states; *state && status == BOT_OK; state++) {
        status = control_set_break(inspection->control, *state, true, error);
    }
    free(states);
    return status;
}

static void tell_of_reload(const char *file, const char *fault, void *user)
{
    const struct inspection *inspection = user;
    double now = fsm_time_seconds(bot_client_agent(inspection->client)->view->time);
    if (fault) {
        control_tell(inspection->control, NOTICE_RELOAD, true,
                     "%s is broken, so the bot keeps its machine: %s", file, fault);
    } else {
        control_tell(inspection->control, NOTICE_RELOAD, false,
                     "Reloaded %s, for the ticks after %.10g s.", file, now);
    }
}

bot_status inspection_begin(struct inspection *inspection, bot_client *client,
                            struct reloader *reloader, bot_error *error)
{
    if (!inspection->is_wanted) {
        return BOT_OK;
    }
    inspection->client = client;
    inspection->reloader = reloader;
    reloader->on_reload = tell_of_reload;
    reloader->user = inspection;
    struct control *control = inspection->control;
    control_follow(control, bot_client_agent(client)->exec, false, &inspection->observer);
    bot_status status = set_breaks(inspection, error);
    if (status == BOT_OK && option_text(inspection->arguments, "paused")) {
        status = control_give(control, CONTROL_PAUSE, error);
    }
    if (status == BOT_OK) {
        status = inspector_server_create(inspection->feed, control, inspection->port,
                                         &inspection->server, error);
    }
    if (status == BOT_OK) {
        fprintf(stderr, "The inspector is at %s\n", inspector_server_url(inspection->server));
    }
    return status;
}

const char *inspection_address(const struct inspection *inspection)
{
    return inspection->server ? inspector_server_url(inspection->server) : NULL;
}

void inspection_follow(struct inspection *inspection, fsm_exec *unit, fsm_observer *observer)
{
    if (inspection->is_wanted) {
        control_follow(inspection->control, unit, true, observer);
        inspection->has_unit = true;
    }
}

/// Even with --quiet, or the run would look hung. Returns whether there is a pause to tell of.
static bool tell_of_pause(const struct inspection *inspection, const struct narrator *narrator)
{
    const char *url = inspector_server_url(inspection->server);
    char hit[BOT_TEXT_SIZE];
    if (control_end_tick(inspection->control, hit)) {
        narrator_tell(narrator, LINE_ALARM, "Paused on entering %s; resume at %s", hit, url);
        return true;
    }
    if (!inspection->has_ticked && option_text(inspection->arguments, "paused")) {
        narrator_tell(narrator, LINE_ALARM, "Paused after the first tick; resume at %s", url);
        return true;
    }
    return false;
}

bot_status inspection_end_tick(struct inspection *inspection, const struct narrator *narrator,
                               bot_error *error)
{
    inspection->has_just_paused = inspection->is_wanted && tell_of_pause(inspection, narrator);
    inspection->has_ticked = true;
    // Only with the first unit are its states known, and so whether each --break names one.
    if (inspection->has_unit && !inspection->are_breaks_checked) {
        inspection->are_breaks_checked = true;
        return set_breaks(inspection, error);
    }
    return BOT_OK;
}

/// Sees a save through, so that even a step which follows it at once has the new machine. Only a
/// game in lockstep is paused, and that has no other thread to reload in.
static void take_saved_machine(const struct inspection *inspection)
{
    struct reloader *reloader = inspection->reloader;
    if (!reloader->path) {
        return;
    }
    if (!reloader_is_waiting(reloader)) {
        reloader_look(reloader, inspection->client);
    }
    if (reloader_is_waiting(reloader)) {
        sleep_until(clock_now() + SAVING_TIME);
        reloader_look(reloader, inspection->client);
    }
}

void inspection_hold(struct inspection *inspection)
{
    for (bool may_play = !inspection->is_wanted; !may_play && !is_interrupted();) {
        bool was_paused = control_is_paused(inspection->control);
        may_play = control_await_turn(inspection->control, NAP);
        if (was_paused) {
            take_saved_machine(inspection);
        }
        control_apply_settings(inspection->control, inspection->client);
    }
}

/// A person ends this with Ctrl-C. A script could not know that it must, so it is not kept waiting.
static void linger(const struct inspection *inspection)
{
    bool is_attended = tcgetpgrp(STDIN_FILENO) == getpgrp() && isatty(STDERR_FILENO);
    if (!is_attended && !inspector_server_is_used(inspection->server)) {
        return;
    }
    while (!is_interrupted() && !layout_thread_is_idle(inspection->layout_thread)) {
        sleep_until(clock_now() + NAP);
    }
    control_end(inspection->control, false);
    if (is_attended) {
        fprintf(stderr, "The game has ended. The inspector stays at %s until Ctrl-C.\n",
                inspector_server_url(inspection->server));
    }
    sleep_until(is_attended ? INT64_MAX : clock_now() + LINGER);
}

void inspection_close(struct inspection *inspection)
{
    if (inspection->server && inspection->has_ticked && !is_interrupted()) {
        linger(inspection);
    }
    if (inspection->server && is_interrupted()) {
        control_end(inspection->control, true);
        inspector_server_drain(inspection->server);
    }
    inspector_server_destroy(inspection->server);
    layout_thread_destroy(inspection->layout_thread);
    feed_destroy(inspection->feed);
    control_destroy(inspection->control);
}
