#include "tests/support/plain_machine.h"

#include <check.h>
#include <math.h>
#include <stdio.h>

#define MAX_STATES 80
#define MAX_GUARDS 64

uint32_t roll(uint64_t *seed, uint32_t bound)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(bits >> 32) % bound;
}

static const float numbers[] = {0, -0.0F, 1, -1, 2.5F, 1e-40F, 3e38F, INFINITY, -INFINITY};

static float pick_number(uint64_t *seed)
{
    return numbers[roll(seed, sizeof numbers / sizeof *numbers)];
}

float plain_value(uint64_t *seed, fsm_param_type type)
{
    if (type != FSM_PARAM_FLOAT) {
        return roll(seed, type == FSM_PARAM_BOOL ? 2 : 8) ? 0.0F : 1.0F;
    }
    uint32_t twist = roll(seed, 12);
    float number = pick_number(seed);
    return twist < 2   ? (twist ? NAN : -NAN)
           : twist < 4 ? nextafterf(number, twist % 2 ? INFINITY : -INFINITY)
                       : number;
}

fsm_time plain_elapsed(uint64_t *seed)
{
    return roll(seed, 10) ? roll(seed, 4) : roll(seed, 4000000000U) >> roll(seed, 4);
}

static void note(const fsm_tick *tick, void *what)
{
    uint64_t *log = tick->context;
    uint64_t seen =
        (uint64_t)tick->in_state * 7 + (uint64_t)tick->now * 5 + (uint64_t)tick->elapsed;
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(tick->exec, state)).index;) {
        seen = seen * 31 + state.index;
    }
    *log = (*log * 31 + seen) * 31 + tick->state.index * UINT64_C(256) + *(const uint8_t *)what;
    *log += tick->event ? (uint8_t)tick->event->name[0] : 0;
}

static void note_exit(const fsm_tick *tick, void *user)
{
    (void)user;
    note(tick, "x");
}

static void note_and_post(const fsm_tick *tick, void *what)
{
    note(tick, what);
    if (*(uint64_t *)tick->context % 4 == 0) {
        fsm_exec_post(tick->exec, &(fsm_event){"c", .kind = FSM_EVENT_INTERNAL});
    } else if (*(uint64_t *)tick->context % 4 == 1) {
        fsm_exec_trigger(tick->exec, (fsm_trigger_id){3});
    }
}

static bool is_odd(const fsm_tick *tick, const void *user)
{
    (void)user;
    return (tick->in_state + tick->state.index) % 2;
}

struct drawing {
    struct plain_sketch sketch;
    uint64_t *seed;
    bool is_wide, has_events;
    uint32_t state_count, param_count, guard_count;
    char names[MAX_STATES][8];
    int parents[MAX_STATES];
    bool is_leaf[MAX_STATES];
    fsm_param_type types[PLAIN_MAX_PARAMS];
    fsm_guard guards[MAX_GUARDS];
};

static fsm_guard draw_guard(struct drawing *drawing, int depth, bool may_wait)
{
    static const fsm_condition odd = {"odd", is_odd};
    uint64_t *seed = drawing->seed;
    fsm_guard guard = {0};
    uint32_t shape = roll(seed, 10);
    if (depth && shape < 3) {
        fsm_guard *operands = &drawing->guards[drawing->guard_count];
        drawing->guard_count += 2;
        operands[0] = draw_guard(drawing, depth - 1, may_wait);
        operands[1] = draw_guard(drawing, depth - 1, may_wait);
        *(shape == 0   ? &guard.all
          : shape == 1 ? &guard.any
                       : &guard.none) = (fsm_guard_list){operands, 2};
        return guard;
    }
    if (may_wait && (!drawing->param_count || roll(seed, 4) == 0)) {
        guard.in_state_for = roll(seed, 8) ? 1 + roll(seed, 9) : 1 + roll(seed, 1U << 30);
    }
    if (drawing->param_count && (shape < 9 || !guard.in_state_for)) {
        uint32_t param = roll(seed, drawing->param_count);
        fsm_param_type type = drawing->types[param];
        guard.param = drawing->names[param];
        guard.comparison =
            (fsm_comparison)(type == FSM_PARAM_FLOAT                   ? FSM_LESS + roll(seed, 6)
                             : type == FSM_PARAM_BOOL && roll(seed, 3) ? FSM_EQUAL + roll(seed, 2)
                                                                       : FSM_IS_SET);
        guard.value = type == FSM_PARAM_FLOAT ? pick_number(seed)
                                              : (float)(guard.comparison && roll(seed, 2));
        guard.held_for =
            !drawing->sketch.is_for_crowds && type != FSM_PARAM_TRIGGER && !roll(seed, 12) ? 3 : 0;
    }
    guard.test = !drawing->sketch.is_for_crowds && !roll(seed, 12) ? &odd : NULL;
    return guard;
}

static void add_transition(struct drawing *drawing, fsm_builder *builder, int from)
{
    static const char *const descriptors[] = {"a", "a.b c", "*", "c"};
    uint64_t *seed = drawing->seed;
    bool is_free = !drawing->sketch.is_for_crowds || from < 0 || drawing->is_leaf[from];
    int to = (int)roll(seed, drawing->state_count);
    fsm_transition_def def = {from < 0 ? FSM_ANY_STATE : drawing->names[from], drawing->names[to]};
    drawing->guard_count = 0;
    def.when = draw_guard(drawing, drawing->is_wide ? 1 : 2, is_free);
    def.priority = (int32_t)roll(seed, 3);
    def.kind = roll(seed, 20) ? FSM_INTERRUPT : FSM_NORMAL;
    def.reenter = from < 0 && !roll(seed, 3);
    def.local = from >= 0 && drawing->parents[to] == from && roll(seed, 2);
    if (drawing->sketch.has_callbacks && is_free && roll(seed, 3) == 0) {
        def.action = drawing->sketch.is_for_crowds ? note : note_and_post;
        def.user = "a";
    }
    if (drawing->has_events && roll(seed, 3)) {
        def.always = !roll(seed, 30);
        def.event = def.always ? NULL : descriptors[roll(seed, 4)];
        def.when = def.event && roll(seed, 2) ? (fsm_guard){0} : def.when;
        def.to = def.local || roll(seed, 5) ? def.to : NULL;
    }
    fsm_builder_add_transition(builder, &def);
}

static void add_state(struct drawing *drawing, fsm_builder *builder, uint32_t index)
{
    int parent = drawing->parents[index];
    fsm_state_def def = {drawing->names[index], parent < 0 ? NULL : drawing->names[parent]};
    for (uint32_t child = index + 1; child < drawing->state_count; child++) {
        def.initial = drawing->parents[child] == (int)index ? drawing->names[child] : def.initial;
    }
    drawing->is_leaf[index] = !def.initial;
    if (drawing->sketch.has_callbacks) {
        bool is_free = !drawing->sketch.is_for_crowds;
        def.callbacks.enter = roll(drawing->seed, 4) ? note : NULL;
        def.callbacks.exit = roll(drawing->seed, 4) && (is_free || !def.initial) ? note_exit : NULL;
        def.callbacks.update = is_free && !roll(drawing->seed, 12) ? note : NULL;
        def.callbacks.user = "e";
    }
    fsm_builder_add_state(builder, &def);
}

fsm_machine *plain_machine(struct plain_sketch sketch)
{
    uint64_t seed = sketch.seed;
    struct drawing drawing = {sketch, &seed, seed % 4 == 3, !sketch.is_for_crowds && seed % 2 == 0};
    drawing.state_count = drawing.is_wide ? 40 + roll(&seed, 40) : 1 + roll(&seed, 8);
    drawing.param_count = roll(&seed, 2) ? 4 * roll(&seed, 4) : roll(&seed, PLAIN_MAX_PARAMS);
    fsm_builder *builder = fsm_builder_create(&(fsm_builder_options){sketch.allocator});
    for (uint32_t i = 0; i < MAX_STATES; i++) {
        snprintf(drawing.names[i], sizeof drawing.names[i], "n%u", i);
        drawing.parents[i] = i && !drawing.is_wide && roll(&seed, 2) ? (int)roll(&seed, i) : -1;
    }
    for (uint32_t i = 0; i < drawing.param_count; i++) {
        fsm_param_type type = drawing.types[i] =
            i % 5 < 3 ? (fsm_param_type)(i % 5) : FSM_PARAM_FLOAT;
        float initial = type == FSM_PARAM_TRIGGER ? 0 : (float)roll(&seed, 2);
        fsm_builder_add_param(builder, &(fsm_param_def){drawing.names[i], type, initial});
    }
    for (uint32_t i = 0; i < drawing.state_count; i++) {
        add_state(&drawing, builder, i);
        for (uint32_t left = 1 + roll(&seed, 3); left; left--) {
            add_transition(&drawing, builder, (int)i);
        }
    }
    for (uint32_t left = roll(&seed, drawing.is_wide ? 2 : 3); left; left--) {
        add_transition(&drawing, builder, -1);
    }
    fsm_builder_set_initial(builder, drawing.names[0]);
    fsm_machine *machine;
    fsm_error error;
    ck_assert_msg(fsm_builder_finish(builder, &machine, &error) == FSM_OK, "%s", error.message);
    fsm_builder_destroy(builder);
    return machine;
}
