// Pausing, stepping, breaking and setting: what the page asks for, and the bot's thread obeys
// between ticks.
#include "lab/common/json_fields.h"
#include "lab/inspector/inspector.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WAITING_SETTINGS 64

struct control {
    enum control_mode mode;
    bool has_units;
    char *entered; ///< The first state with a break that this tick entered. The bot's thread's own.

    pthread_mutex_t lock;
    pthread_cond_t changed;
    fsm_machine *machine, *unit_machine; ///< Held.
    json_t *breaks;                      ///< A set: an object whose keys are the states' names.
    char *hit;
    uint64_t steps;   ///< Ticks to play although paused.
    json_t *settings; ///< Those that are yet to be made, by name; or NULL.
    struct notice {
        char text[2 * FSM_MESSAGE_SIZE];
        bool is_fault;
    } notices[NOTICE_SUBJECTS];
    bool is_paused, has_ended, is_interrupted;
};

struct control *control_create(enum control_mode mode, bool has_units)
{
    struct control *control = calloc(1, sizeof *control);
    if (!control || !(control->breaks = json_object())) {
        free(control);
        return NULL;
    }
    control->mode = mode;
    control->has_units = has_units;
    control->has_ended = mode == CONTROL_RECORDED;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&control->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&control->lock, NULL);
    return control;
}

void control_destroy(struct control *control)
{
    if (!control) {
        return;
    }
    pthread_cond_destroy(&control->changed);
    pthread_mutex_destroy(&control->lock);
    fsm_machine_release(control->machine);
    fsm_machine_release(control->unit_machine);
    json_decref(control->breaks);
    json_decref(control->settings);
    free(control->entered);
    free(control->hit);
    free(control);
}

static bot_status check_can_pause(const struct control *control, bot_error *error)
{
    const char *obstacle = control->mode == CONTROL_RECORDED ? "this is a recording"
                           : control->has_ended              ? "the game is over"
                           : control->mode == CONTROL_REAL_TIME
                               ? "this game does not wait for the bot, as arena:, zeroad: and "
                                 "replay: do"
                               : NULL;
    return obstacle ? bot_fail(error, BOT_ERROR_UNSUPPORTED, "cannot pause: %s", obstacle) : BOT_OK;
}

/// Takes `hit` over.
static void set_paused(struct control *control, bool is_paused, uint64_t steps, char *hit)
{
    free(control->hit);
    control->hit = hit;
    control->is_paused = is_paused;
    control->steps = steps;
    pthread_cond_signal(&control->changed);
}

bot_status control_give(struct control *control, enum control_order order, bot_error *error)
{
    pthread_mutex_lock(&control->lock);
    bot_status status = check_can_pause(control, error);
    if (status == BOT_OK && order == CONTROL_RESUME) {
        set_paused(control, false, 0, NULL);
    } else if (status == BOT_OK && !control->is_paused) {
        set_paused(control, true, 0, NULL);
    } else if (status == BOT_OK && order == CONTROL_STEP) {
        set_paused(control, true, control->steps + 1, NULL);
    }
    pthread_mutex_unlock(&control->lock);
    return status;
}

static bool has_state(const fsm_machine *machine, const char *name)
{
    return machine && fsm_machine_find_state(machine, name).index;
}

static bool can_be_entered(const struct control *control, const char *state)
{
    bool awaits_units = control->has_units && !control->unit_machine;
    return awaits_units || has_state(control->machine, state) ||
           has_state(control->unit_machine, state);
}

static bot_status add_break(struct control *control, const char *state, bot_error *error)
{
    if (!can_be_entered(control, state)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "cannot break on \"%s\": there is no such state", state);
    }
    if (json_object_set_new(control->breaks, state, json_true()) != 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "cannot break on a name that is not UTF-8");
    }
    control->notices[NOTICE_BREAK] = (struct notice){0};
    return BOT_OK;
}

bot_status control_set_break(struct control *control, const char *state, bool on, bot_error *error)
{
    pthread_mutex_lock(&control->lock);
    bot_status status = check_can_pause(control, error);
    if (status == BOT_OK && on) {
        status = add_break(control, state, error);
    } else if (status == BOT_OK) {
        json_object_del(control->breaks, state);
    }
    pthread_mutex_unlock(&control->lock);
    return status;
}

bot_status control_ask_to_set(struct control *control, bot_setting setting, bot_error *error)
{
    pthread_mutex_lock(&control->lock);
    control->settings = control->settings ? control->settings : json_object();
    const char *obstacle = control->mode == CONTROL_RECORDED    ? "this is a recording"
                           : control->has_ended                 ? "the game is over"
                           : bot_setting_is_limit(setting.name) ? "a limit holds for a whole game"
                           : json_object_size(control->settings) >= MAX_WAITING_SETTINGS
                               ? "too many settings wait for the bot's next tick"
                               : NULL;
    if (!obstacle) {
        json_object_set_new(control->settings, setting.name, json_real(setting.value));
    }
    pthread_mutex_unlock(&control->lock);
    return obstacle
               ? bot_fail(error, BOT_ERROR_UNSUPPORTED, "cannot set %s: %s", setting.name, obstacle)
               : BOT_OK;
}

void control_tell(struct control *control, enum notice_subject subject, bool is_fault,
                  const char *format, ...)
{
    struct notice notice = {.is_fault = is_fault};
    va_list args;
    va_start(args, format);
    vsnprintf(notice.text, sizeof notice.text, format, args);
    va_end(args);
    bot_text_copy(notice.text, sizeof notice.text, notice.text);
    pthread_mutex_lock(&control->lock);
    control->notices[subject] = notice;
    pthread_mutex_unlock(&control->lock);
}

bool control_is_paused(struct control *control)
{
    pthread_mutex_lock(&control->lock);
    bool is_paused = control->is_paused;
    pthread_mutex_unlock(&control->lock);
    return is_paused;
}

static json_t *list_notices(const struct control *control)
{
    json_t *notices = json_array();
    for (enum notice_subject subject = 0; subject < NOTICE_SUBJECTS; subject++) {
        const struct notice *notice = &control->notices[subject];
        if (*notice->text) {
            json_array_append_new(
                notices, json_pack("{ss sb}", "text", notice->text, "is_fault", notice->is_fault));
        }
    }
    return notices;
}

json_t *control_status(struct control *control)
{
    json_t *breaks = json_array();
    const char *name;
    json_t *unused;
    pthread_mutex_lock(&control->lock);
    json_object_foreach(control->breaks, name, unused) {
        json_array_append_new(breaks, json_string(name));
    }
    json_t *status = json_pack("{sb sb sb sb so ss?}",                                //
                               "live", control->mode != CONTROL_RECORDED,             //
                               "ended", control->has_ended,                           //
                               "can_pause", check_can_pause(control, NULL) == BOT_OK, //
                               "paused", control->is_paused, "breaks", breaks, "hit", control->hit);
    json_object_set_new(status, "interrupted", json_boolean(control->is_interrupted));
    json_object_set_new(status, "notices", list_notices(control));
    pthread_mutex_unlock(&control->lock);
    return status;
}

/// Removes the breaks that could never be hit, and returns their states' names.
static struct phrase drop_idle_breaks(struct control *control)
{
    struct phrase names = {""};
    const char *name;
    json_t *unused;
    void *next;
    json_object_foreach_safe(control->breaks, next, name, unused) {
        if (!can_be_entered(control, name)) {
            phrase_add(&names, "%s%s", *names.text ? ", " : "", name);
            json_object_del(control->breaks, name);
        }
    }
    return names;
}

static void learn_machine(struct control *control, fsm_machine **held, const fsm_exec *exec)
{
    fsm_machine *machine = fsm_machine_retain(fsm_exec_machine(exec));
    pthread_mutex_lock(&control->lock);
    fsm_machine_release(*held);
    *held = machine;
    struct phrase dropped = drop_idle_breaks(control);
    pthread_mutex_unlock(&control->lock);
    if (*dropped.text) {
        control_tell(control, NOTICE_BREAK, true,
                     "The break on %s is removed: the machine has no such state now.",
                     dropped.text);
    }
}

static void notice(const fsm_trace *trace, void *user)
{
    struct control *control = user;
    if (trace->kind == FSM_TRACE_RELOAD) {
        learn_machine(control, &control->machine, trace->exec);
        return;
    }
    const char *name = fsm_machine_state_name(fsm_exec_machine(trace->exec), trace->state);
    pthread_mutex_lock(&control->lock);
    bool has_break = json_object_get(control->breaks, name);
    pthread_mutex_unlock(&control->lock);
    if (has_break && !control->entered) {
        control->entered = strdup(name);
    }
}

void control_follow(struct control *control, fsm_exec *exec, bool is_unit, fsm_observer *observer)
{
    learn_machine(control, is_unit ? &control->unit_machine : &control->machine, exec);
    *observer = (fsm_observer){notice, control, FSM_TRACE_ENTER | (is_unit ? 0 : FSM_TRACE_RELOAD)};
    fsm_exec_add_observer(exec, observer);
}

bool control_end_tick(struct control *control, char hit[static BOT_TEXT_SIZE])
{
    if (!control->entered) {
        return false;
    }
    bot_text_copy(hit, BOT_TEXT_SIZE, control->entered);
    pthread_mutex_lock(&control->lock);
    set_paused(control, true, 0, control->entered);
    pthread_mutex_unlock(&control->lock);
    control->entered = NULL;
    return true;
}

bool control_await_turn(struct control *control, fsm_time patience)
{
    fsm_time deadline = clock_now() + patience;
    struct timespec until = {deadline / FSM_SECONDS(1), deadline % FSM_SECONDS(1) * 1000};
    pthread_mutex_lock(&control->lock);
    while (control->is_paused && !control->steps &&
           pthread_cond_timedwait(&control->changed, &control->lock, &until) == 0) {
    }
    bool may_play = !control->is_paused || control->steps;
    control->steps -= control->steps > 0;
    pthread_mutex_unlock(&control->lock);
    return may_play;
}

static void apply_setting(struct control *control, bot_client *client, bot_setting setting)
{
    bot_error error;
    if (bot_client_change(client, &(bot_change){&setting, 1}, &error) != BOT_OK) {
        control_tell(control, NOTICE_SETTING, true, "%s was not set: %s.%s", setting.name,
                     error.message,
                     control->has_units ? " The units' machine cannot change in mid-game." : "");
        return;
    }
    control_tell(control, NOTICE_SETTING, false, "Set %s to %g, for the ticks after %.10g s.%s",
                 setting.name, setting.value,
                 fsm_time_seconds(bot_client_agent(client)->view->time),
                 control->has_units ? " The units' machine stays as it was built." : "");
}

void control_apply_settings(struct control *control, bot_client *client)
{
    pthread_mutex_lock(&control->lock);
    json_t *settings = control->settings;
    control->settings = NULL;
    pthread_mutex_unlock(&control->lock);
    const char *name;
    json_t *value;
    json_object_foreach(settings, name, value) {
        apply_setting(control, client, (bot_setting){name, json_number_value(value)});
    }
    json_decref(settings);
}

void control_end(struct control *control, bool is_interrupted)
{
    pthread_mutex_lock(&control->lock);
    control->is_interrupted |= is_interrupted && !control->has_ended;
    control->has_ended = true;
    set_paused(control, false, 0, NULL);
    pthread_mutex_unlock(&control->lock);
}
