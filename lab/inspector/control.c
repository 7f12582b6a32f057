// Pausing, stepping and breaking: what the page asks for, and the bot's thread obeys between ticks.
#include "lab/inspector/inspector.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct control {
    enum control_mode mode;
    bool has_units;
    char *entered; ///< The first state with a break that this tick entered. The bot's thread's own.

    pthread_mutex_t lock;
    pthread_cond_t changed;
    fsm_machine *machine, *unit_machine; ///< Held.
    json_t *breaks;                      ///< A set: an object whose keys are the states' names.
    char *hit;
    uint64_t steps; ///< Ticks to play although paused.
    bool is_paused, has_ended;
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

static bot_status add_break(struct control *control, const char *state, bot_error *error)
{
    bool awaits_units = control->has_units && !control->unit_machine;
    if (!awaits_units && !has_state(control->machine, state) &&
        !has_state(control->unit_machine, state)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "cannot break on \"%s\": there is no such state", state);
    }
    if (json_object_set_new(control->breaks, state, json_true()) != 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "cannot break on a name that is not UTF-8");
    }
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
    pthread_mutex_unlock(&control->lock);
    return status;
}

static void learn_machine(struct control *control, fsm_machine **held, const fsm_exec *exec)
{
    fsm_machine *machine = fsm_machine_retain(fsm_exec_machine(exec));
    pthread_mutex_lock(&control->lock);
    fsm_machine_release(*held);
    *held = machine;
    pthread_mutex_unlock(&control->lock);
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

void control_end(struct control *control)
{
    pthread_mutex_lock(&control->lock);
    control->has_ended = true;
    set_paused(control, false, 0, NULL);
    pthread_mutex_unlock(&control->lock);
}
