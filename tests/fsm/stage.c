#include "tests/fsm/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STATES 256

bool a, b, c;

static struct {
    fsm_builder *builder;
    fsm_rig *rig;
    fsm_state_def states[MAX_STATES];
    size_t state_count;
    struct {
        char name[32];
        struct script script;
    } scripts[MAX_STATES];
    fsm_observer observer;
    char heard[8192], told[8192];
} stage;

struct script *script(const char *state)
{
    size_t i = 0;
    while (*stage.scripts[i].name && strcmp(stage.scripts[i].name, state) != 0) {
        i++;
    }
    snprintf(stage.scripts[i].name, sizeof stage.scripts[i].name, "%s", state);
    return &stage.scripts[i].script;
}

static const struct script *script_for(const fsm_tick *tick)
{
    return script(fsm_machine_state_name(fsm_exec_machine(tick->exec), tick->state));
}

static void act(const fsm_tick *tick, void *data)
{
    (void)tick, (void)data;
}

static fsm_outcome run(const fsm_tick *tick, void *data)
{
    (void)data;
    return script_for(tick)->answer;
}

static bool is_ready(const fsm_tick *tick, void *data)
{
    (void)data;
    return !script_for(tick)->unready;
}

static bool is_interrupted(const fsm_tick *tick, void *data)
{
    (void)data;
    return !script_for(tick)->uninterrupted;
}

static bool is_cleaned(const fsm_tick *tick, void *data)
{
    (void)data;
    return !script_for(tick)->unclean;
}

const fsm_behaviour actor = {"actor", .init = act, .run = run, .interrupt = act, .cleanup = act};
const fsm_behaviour slow_actor = {"slow",         0,   act,       is_ready, run, act,
                                  is_interrupted, act, is_cleaned};

static bool is_set(const fsm_tick *tick, const void *user)
{
    (void)tick;
    return *(const bool *)user;
}

const fsm_condition is_a = {"a", is_set, &a};
const fsm_condition is_b = {"b", is_set, &b};
const fsm_condition is_c = {"c", is_set, &c};

fsm_builder *builder(void)
{
    return stage.builder = stage.builder ? stage.builder : fsm_builder_create(NULL);
}

/// A list written in place ends with the function that declared its state.
static const char *const *keep(const char *const *list)
{
    static const char *kept[1024];
    static size_t count;
    const char **first = list ? &kept[count] : NULL;
    while (list && (kept[count++] = *list++)) {
        ck_assert_uint_lt(count, 1024);
    }
    return first;
}

void stage_state(const fsm_state_def *def)
{
    ck_assert_uint_lt(stage.state_count, MAX_STATES);
    fsm_state_def *state = &stage.states[stage.state_count++];
    *state = *def;
    state->tags = keep(def->tags);
    state->only_for = keep(def->only_for);
    state->parts = keep(def->parts);
}

static const char *first_child(const char *parent)
{
    for (const fsm_state_def *state = stage.states; state < stage.states + stage.state_count;
         state++) {
        bool is_child = parent ? state->parent && !strcmp(state->parent, parent) : !state->parent;
        if (is_child && state->kind < FSM_STATE_HISTORY) {
            return state->name;
        }
    }
    return NULL;
}

static void add_states(void)
{
    for (size_t i = 0; i < stage.state_count; i++) {
        fsm_state_def state = stage.states[i];
        if (!state.initial && state.kind == FSM_STATE_PLAIN && state.name) {
            state.initial = first_child(state.name);
        }
        fsm_builder_add_state(builder(), &state);
    }
    if (stage.state_count) {
        fsm_builder_set_initial(builder(), first_child(NULL));
    }
}

fsm_machine *finish_machine(void)
{
    fsm_machine *machine;
    fsm_error error;
    add_states();
    ck_assert_msg(fsm_builder_finish(builder(), &machine, &error) == FSM_OK, "%s", error.message);
    fsm_builder_destroy(stage.builder);
    stage.builder = NULL;
    stage.state_count = 0;
    return machine;
}

fsm_rig *rig(void)
{
    if (!stage.rig) {
        fsm_machine *machine = finish_machine();
        stage.rig = fsm_rig_adopt(machine, NULL);
        fsm_machine_release(machine);
    }
    return stage.rig;
}

const char *reload_staged(void)
{
    fsm_exec *running = exec();
    fsm_machine *machine = finish_machine();
    ck_assert_int_eq(fsm_exec_reload(&running, machine, NULL), FSM_OK);
    fsm_machine_release(machine);
    return fsm_rig_hooks(rig());
}

void set(const char *param, float value)
{
    const fsm_machine *machine = fsm_exec_machine(exec());
    fsm_exec_set_float(exec(), fsm_machine_find_float(machine, param), value);
    fsm_exec_set_bool(exec(), fsm_machine_find_bool(machine, param), value != 0);
}

void trigger(const char *param)
{
    fsm_exec_trigger(exec(), fsm_machine_find_trigger(fsm_exec_machine(exec()), param));
}

fsm_exec *exec(void)
{
    return fsm_rig_exec(rig());
}

fsm_state_id id_of(const char *state)
{
    fsm_state_id id = fsm_machine_find_state(fsm_exec_machine(exec()), state);
    ck_assert_uint_ne(id.index, 0);
    return id;
}

const char *step_for(double seconds)
{
    fsm_rig_step(rig(), FSM_SECONDS(seconds));
    return fsm_rig_hooks(rig());
}

const char *step(void)
{
    return step_for(1);
}

static void note(const fsm_trace *trace, void *user)
{
    (void)user;
    char line[256];
    size_t used = strlen(stage.heard);
    fsm_trace_describe(trace, line, sizeof line);
    snprintf(stage.heard + used, sizeof stage.heard - used, used ? "; %s" : "%s", line);
}

void listen_for(unsigned kinds)
{
    stage.observer = (fsm_observer){.notice = note, .kinds = kinds};
    ck_assert_int_eq(fsm_exec_add_observer(exec(), &stage.observer), FSM_OK);
}

const char *heard(void)
{
    memcpy(stage.told, stage.heard, sizeof stage.told);
    *stage.heard = '\0';
    return stage.told;
}

const char *faults(void)
{
    add_states();
    fsm_machine *machine;
    fsm_status status = fsm_builder_finish(builder(), &machine, NULL);
    fsm_machine_release(machine);
    size_t count;
    const fsm_fault *found = fsm_builder_faults(builder(), &count);
    bool has_error = false;
    *stage.told = '\0';
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(stage.told);
        char line[16] = "";
        if (found[i].place.line) {
            snprintf(line, sizeof line, "%u: ", found[i].place.line);
        }
        snprintf(stage.told + used, sizeof stage.told - used, "%s%s%s: %s", i ? "\n" : "", line,
                 found[i].is_warning ? "warning" : "error", found[i].text);
        has_error |= !found[i].is_warning;
    }
    ck_assert(has_error == (status != FSM_OK) && has_error == !machine);
    fsm_builder_destroy(stage.builder);
    stage.builder = NULL;
    stage.state_count = 0;
    return stage.told;
}
