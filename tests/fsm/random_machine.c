#include "tests/fsm/random_machine.h"

#include <check.h>
#include <stdio.h>

static uint32_t chance(const fsm_tick *tick, uint64_t salt, uint32_t bound)
{
    uint64_t seed = ((const struct rng *)tick->context)->luck + 1000 * salt + tick->state.index;
    return roll(&seed, bound);
}

static void act(const fsm_tick *tick, void *data)
{
    if (chance(tick, (uint64_t)++ * (int *)data, 8) == 0) {
        fsm_exec_trigger(tick->exec,
                         fsm_machine_find_trigger(fsm_exec_machine(tick->exec), "pong"));
        fsm_exec_post(tick->exec, &(fsm_event){"z", .kind = FSM_EVENT_INTERNAL});
    }
}

static bool wait(const fsm_tick *tick, void *data)
{
    return chance(tick, (uint64_t) * (int *)data, 4) > 0;
}

static fsm_outcome run(const fsm_tick *tick, void *data)
{
    uint32_t number = chance(tick, (uint64_t)++ * (int *)data, 16);
    return number <= FSM_FAILED ? (fsm_outcome)number : FSM_CONTINUE;
}

static bool is_lucky(const fsm_tick *tick, const void *user)
{
    uint64_t seed = ((const struct rng *)tick->context)->luck ^ (uint64_t) * (const char *)user;
    return roll(&seed, 4) == 0;
}

static const fsm_behaviour gambler = {"gambler", sizeof(int), act, wait, run, act, wait, act, wait};
static const fsm_condition conditions[] = {
    {"p", is_lucky, "p"},
    {"q", is_lucky, "q"},
    {"r", is_lucky, "r"},
    {"s", is_lucky, "s"},
};

void log_sight(const fsm_exec *exec, struct rng *rng, uint64_t what)
{
    rng->log = rng->log * 1000003 + what;
    for (fsm_state_id id = {1}; id.index <= fsm_machine_state_count(fsm_exec_machine(exec));
         id.index++) {
        rng->log = rng->log * 1000003 + 16 * (uint64_t)fsm_exec_time_in_state(exec, id) +
                   fsm_exec_phase(exec, id);
    }
}

static void note(const fsm_tick *tick, void *data)
{
    uint64_t calls = data ? (uint64_t)++ * (int *)data : 0;
    log_sight(tick->exec, tick->context,
              tick->state.index + 64 * ((uint64_t)tick->in_state + 1024 * calls));
}

static fsm_outcome note_and_run(const fsm_tick *tick, void *data)
{
    note(tick, data);
    return chance(tick, 0, 40) ? FSM_CONTINUE : FSM_DONE;
}

static void make_brisk(fsm_state_def *state, uint64_t *seed)
{
    static const fsm_behaviour behaviours[] = {
        {"all", 0, note, .run = note_and_run, note, .cleanup = note},
        {"counting", sizeof(int), note, .run = note_and_run, note, .cleanup = note},
        {"usual", 0, note, .run = note_and_run, .cleanup = note},
        {"running", sizeof(int), .run = note_and_run},
    };
    uint32_t which = roll(seed, 6);
    state->behaviour = which < 4 ? &behaviours[which] : NULL;
    state->callbacks.enter = roll(seed, 4) ? NULL : note;
    state->callbacks.update = roll(seed, 6) || state->kind ? NULL : note;
    state->callbacks.exit = roll(seed, 4) ? NULL : note;
}

struct sketch {
    uint64_t seed;
    bool is_chart, is_brisk, has_dice;
    int count;
    char names[RANDOM_MAX_STATES][16];
    int parents[RANDOM_MAX_STATES]; ///< -1 at the top.
    fsm_state_def states[RANDOM_MAX_STATES];
    const char *lists[3 * RANDOM_MAX_STATES + 1][3];
    int list_count;
};

static bool contains(const struct sketch *sketch, int outer, int inner)
{
    while (inner >= 0 && (inner = sketch->parents[inner]) != outer) {
    }
    return inner == outer;
}

/// A state inside `outer` that is no history state, or NULL.
static const char *pick_inside(struct sketch *sketch, int outer)
{
    const char *picked = NULL;
    uint32_t seen = 0;
    for (int i = 0; i < sketch->count; i++) {
        if (sketch->states[i].kind < FSM_STATE_HISTORY && contains(sketch, outer, i) &&
            roll(&sketch->seed, ++seen) == 0) {
            picked = sketch->names[i];
        }
    }
    return picked;
}

static void sketch_state(struct sketch *sketch)
{
    int index = sketch->count;
    int parent = (int)roll(&sketch->seed, (uint32_t)index + 2) - 2;
    parent = parent >= 0 && sketch->states[parent].kind <= FSM_STATE_PARALLEL ? parent : -1;
    uint32_t number = roll(&sketch->seed, 12);
    fsm_state_kind kind =
        number <= FSM_STATE_DEEP_HISTORY ? (fsm_state_kind)number : FSM_STATE_PLAIN;
    bool in_parallel = parent >= 0 && sketch->states[parent].kind == FSM_STATE_PARALLEL;
    if ((kind == FSM_STATE_FINAL && (in_parallel || (parent < 0 && roll(&sketch->seed, 4)))) ||
        (kind >= FSM_STATE_HISTORY && (parent < 0 || !pick_inside(sketch, parent)))) {
        kind = FSM_STATE_PARALLEL;
    }
    kind = sketch->is_brisk && kind == FSM_STATE_PARALLEL ? FSM_STATE_PLAIN : kind;
    snprintf(sketch->names[index], sizeof sketch->names[index], "s%d", index);
    sketch->parents[index] = parent;
    sketch->states[index] = (fsm_state_def){
        .name = sketch->names[index],
        .parent = parent >= 0 ? sketch->names[parent] : NULL,
        .kind = kind,
        .behaviour = kind < FSM_STATE_HISTORY && roll(&sketch->seed, 4) ? &gambler : NULL,
        .fails = kind == FSM_STATE_FINAL && roll(&sketch->seed, 2),
    };
    if (sketch->is_brisk && kind < FSM_STATE_HISTORY) {
        make_brisk(&sketch->states[index], &sketch->seed);
    }
    sketch->count++;
}

/// A target in another region than `first` of a parallel state, if there is one.
static const char *pick_companion(const struct sketch *sketch, int first)
{
    for (int i = 0; i < sketch->count && sketch->states[first].kind < FSM_STATE_HISTORY; i++) {
        int common = first;
        while (common >= 0 && common != i && !contains(sketch, common, i)) {
            common = sketch->parents[common];
        }
        if (common >= 0 && common != i && common != first &&
            sketch->states[common].kind == FSM_STATE_PARALLEL &&
            sketch->states[i].kind < FSM_STATE_HISTORY) {
            return sketch->names[i];
        }
    }
    return NULL;
}

static void make_chart_like(struct sketch *sketch, fsm_transition_def *def, const char **companion,
                            int to)
{
    static const char *const descriptors[] = {"x", "x.y z", "done", "*"};
    uint64_t *seed = &sketch->seed;
    uint32_t cause = roll(seed, 6);
    def->always = cause == 0;
    def->event = cause >= 2 ? descriptors[cause - 2] : NULL;
    def->when = def->event && roll(seed, 2) ? (fsm_guard){0} : def->when;
    if (cause != 1 && !def->local && roll(seed, 6) == 0) {
        def->to = NULL;
    } else if (!def->local && roll(seed, 2)) {
        *companion = pick_companion(sketch, to);
    }
}

static void add_transition(struct sketch *sketch, fsm_builder *builder)
{
    uint64_t *seed = &sketch->seed;
    int from = (int)roll(seed, (uint32_t)sketch->count);
    int to = (int)roll(seed, (uint32_t)sketch->count);
    fsm_state_kind kind = sketch->states[from].kind;
    fsm_transition_def def = {
        .from = kind <= FSM_STATE_PARALLEL ? sketch->names[from] : FSM_ANY_STATE,
        .to = sketch->names[to],
    };
    def.kind = roll(seed, 3) ? FSM_INTERRUPT : FSM_NORMAL;
    def.priority = (int32_t)roll(seed, 3);
    def.reenter = kind > FSM_STATE_PARALLEL && roll(seed, 2);
    def.local = kind == FSM_STATE_PLAIN && contains(sketch, from, to) && roll(seed, 2);
    if (roll(seed, 4) == 0) {
        def.when.unless = &conditions[roll(seed, 4)];
        def.when.held_for = 1 + roll(seed, 8);
    } else if (roll(seed, 4) == 0) {
        def.when.param = roll(seed, 2) ? "ping" : "pong";
    } else if (roll(seed, 4) == 0) {
        def.when = (fsm_guard){"level", (fsm_comparison)(FSM_LESS + roll(seed, 6)), 1};
    } else {
        def.when.test = &conditions[roll(seed, 4)];
    }
    def.when.in_state_for = roll(seed, 2) ? roll(seed, 8) : 0;
    const char *companions[2] = {NULL};
    def.also_to = companions;
    if (sketch->is_chart) {
        make_chart_like(sketch, &def, companions, to);
    }
    def.action = sketch->is_brisk && roll(seed, 3) == 0 ? note : NULL;
    def.when.chance = sketch->has_dice && roll(seed, 3) == 0 ? 0.6F : 0;
    def.when.in_state_up_to = sketch->has_dice && roll(seed, 4) == 0 ? 12 : 0;
    fsm_builder_add_transition(builder, &def);
}

static const char *const request_names[] = {"t0", "t1", "t2", "t3", "t4"};

/// A list of one or two of the requests' names, which is good until the machine is built.
static const char *const *pick_tags(struct sketch *sketch)
{
    const char **list = sketch->lists[sketch->list_count++];
    list[0] = request_names[roll(&sketch->seed, 5)];
    list[1] = roll(&sketch->seed, 2) ? request_names[roll(&sketch->seed, 5)] : NULL;
    return list;
}

static const char *pick_child(struct sketch *sketch, int parent)
{
    const char *picked = NULL;
    uint32_t seen = 0;
    for (int i = 0; i < sketch->count; i++) {
        if (sketch->parents[i] == parent && sketch->states[i].kind <= FSM_STATE_PARALLEL &&
            roll(&sketch->seed, ++seen) == 0) {
            picked = sketch->names[i];
        }
    }
    return picked;
}

static void add_requests(struct sketch *sketch, fsm_builder *builder, int region)
{
    uint64_t *seed = &sketch->seed;
    for (int i = 0; i < sketch->count; i++) {
        bool is_stop = sketch->parents[i] == region && sketch->states[i].kind <= FSM_STATE_PARALLEL;
        for (int n = 0; is_stop && n < 2; n++) {
            fsm_transition_def edge = {sketch->names[i], pick_child(sketch, region)};
            edge.on_request = true;
            edge.transit = n == 0 && roll(seed, 4) == 0;
            fsm_builder_add_transition(builder, &edge);
        }
    }
    for (int i = 0; i < 3; i++) {
        fsm_switch_def entry = {"table", pick_child(sketch, region)};
        entry.right = pick_child(sketch, region);
        fsm_builder_add_switch(builder, &entry);
    }
    for (int i = 0; i < 5; i++) {
        fsm_request_def request = {request_names[i], (int32_t)roll(seed, 3)};
        request.interrupt = roll(seed, 3) == 0;
        request.duration = roll(seed, 4);
        request.exit = roll(seed, 2) ? request_names[roll(seed, 5)] : pick_child(sketch, region);
        request.switch_table = roll(seed, 3) ? NULL : "table";
        request.switch_back = roll(seed, 2);
        fsm_builder_add_request(builder, &request);
    }
    fsm_subset_rule rule = {false, pick_tags(sketch)};
    fsm_builder_add_subset(builder, &(fsm_subset_def){"few", NULL, &rule, 1});
}

static fsm_machine *build(uint64_t seed, bool is_brisk)
{
    struct sketch sketch = {seed, seed % 2, is_brisk, .has_dice = seed % 5 == 4};
    bool has_requests = !is_brisk && seed % 3 == 2;
    for (uint32_t left = 1 + roll(&sketch.seed, RANDOM_MAX_STATES); left; left--) {
        sketch_state(&sketch);
    }
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_param(builder, &(fsm_param_def){"level", FSM_PARAM_FLOAT, 1});
    fsm_builder_add_param(builder, &(fsm_param_def){"ping", FSM_PARAM_TRIGGER});
    fsm_builder_add_param(builder, &(fsm_param_def){"pong", FSM_PARAM_TRIGGER});
    for (int i = 0; i < sketch.count; i++) {
        fsm_state_def *state = &sketch.states[i];
        if (state->kind == FSM_STATE_PLAIN) {
            state->initial = pick_inside(&sketch, i);
        } else if (state->kind >= FSM_STATE_HISTORY && roll(&sketch.seed, 2)) {
            state->initial = pick_inside(&sketch, sketch.parents[i]);
        }
        if (has_requests) {
            state->tags = pick_tags(&sketch);
            state->parts = pick_tags(&sketch);
            state->only_for = roll(&sketch.seed, 6) ? NULL : pick_tags(&sketch);
        }
        fsm_builder_add_state(builder, state);
        for (uint32_t left = has_requests ? roll(&sketch.seed, 2) : 2; left; left--) {
            add_transition(&sketch, builder);
        }
    }
    int region = sketch.states[0].kind == FSM_STATE_PLAIN && roll(&sketch.seed, 2) ? 0 : -1;
    if (has_requests && pick_child(&sketch, region)) {
        add_requests(&sketch, builder, region);
    }
    fsm_builder_set_initial(builder, pick_inside(&sketch, -1));
    fsm_machine *machine;
    fsm_error error;
    ck_assert_msg(fsm_builder_finish(builder, &machine, &error) == FSM_OK, "%s", error.message);
    fsm_builder_destroy(builder);
    return machine;
}

fsm_machine *random_machine(uint64_t seed)
{
    return build(seed, false);
}

fsm_machine *brisk_machine(uint64_t seed)
{
    return build(seed, true);
}

const fsm_bindings random_bindings = {
    .behaviours = (const fsm_behaviour *const[]){&gambler, NULL},
    .conditions = (const fsm_condition *const[]){conditions, conditions + 1, conditions + 2,
                                                 conditions + 3, NULL},
};

void random_inputs(fsm_exec *exec, struct rng *rng, uint64_t *seed)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    rng->luck = roll(seed, UINT32_MAX);
    if (roll(seed, 2) == 0) {
        const char *name = roll(seed, 2) ? "x" : "x.y";
        fsm_exec_post(exec, &(fsm_event){name, "data", .delay = roll(seed, 6), .id = name});
    } else if (roll(seed, 4) == 0) {
        fsm_exec_cancel_event(exec, "x");
    }
    if (roll(seed, 4) == 0) {
        fsm_exec_set_float(exec, fsm_machine_find_float(machine, "level"), (float)roll(seed, 3));
    }
    if (roll(seed, 4) == 0) {
        fsm_exec_trigger(exec, fsm_machine_find_trigger(machine, "ping"));
    }
    for (int i = 0; i < 2; i++) {
        fsm_request_id request = {1 + roll(seed, 8)};
        fsm_exec_request(exec, request, (fsm_request_type)((request.index + !roll(seed, 8)) % 4),
                         NULL);
    }
    fsm_exec_cancel_request(exec, (fsm_request_id){1 + roll(seed, 12)});
    fsm_exec_set_subset(exec, (fsm_subset_id){roll(seed, 12)});
}
