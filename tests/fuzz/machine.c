#include "tests/fuzz/machine.h"

#include "lab/machine/dump.h"
#include "lab/machine/stand_ins_for_c.h"
#include "tests/support/plain_machine.h"

#include <stdlib.h>

enum {
    STEPS = 12
};

void describe_trace(const fsm_trace *trace, void *user)
{
    (void)user;
    char text[80];
    fsm_trace_describe(trace, text, sizeof text);
    if (trace->kind == FSM_TRACE_CANDIDATE) {
        fsm_trace_explain(trace, text, sizeof text);
    }
}

void save_and_restore(fsm_exec *exec)
{
    size_t size = fsm_exec_save(exec, NULL, 0);
    void *snapshot = malloc(size);
    FUZZ_REQUIRE(snapshot && fsm_exec_save(exec, snapshot, size) == size);
    FUZZ_REQUIRE(fsm_exec_restore(exec, snapshot, size, NULL) == FSM_OK);
    free(snapshot);
}

/// Scripts are trusted code that may never end, so none is run.
static bool guess(const fsm_tick *tick, void *session, fsm_script script)
{
    (void)session;
    return (script.id + (uint64_t)tick->now) % 3;
}

static void disturb(fsm_exec *exec, const struct stand_ins *stand_ins, uint64_t *seed)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    for (size_t i = 0; i < stand_ins->condition_count; i++) {
        stand_ins->answers[i] = roll(seed, 2);
    }
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        stand_in_data *answer = fsm_exec_data(exec, state);
        if (answer) {
            *answer = roll(seed, 3);
        }
    }
    fsm_transition_id transition = {roll(seed, fsm_machine_transition_count(machine) + 1)};
    const char *event = fsm_machine_transition(machine, transition).event;
    if (event && fsm_exec_send(exec, fsm_machine_find_event(machine, event)) != FSM_OK) {
        fsm_exec_post(exec, &(fsm_event){event, .delay = roll(seed, 2)});
    }
    fsm_request_id request = {roll(seed, fsm_machine_request_count(machine) + 1)};
    fsm_exec_request(exec, request, roll(seed, 4), NULL);
    fsm_exec_set_subset(exec, (fsm_subset_id){roll(seed, fsm_machine_subset_count(machine) + 1)});
}

/// The first half is not watched, so that the step takes its short cuts.
static void run_alone(fsm_machine *machine, const struct stand_ins *stand_ins)
{
    fsm_exec *exec;
    if (fsm_exec_create(machine, &(fsm_exec_options){.microstep_limit = 12}, &exec, NULL)) {
        return;
    }
    uint64_t seed = 1;
    fsm_observer observer = {describe_trace};
    uint32_t param_count = fsm_machine_param_count(machine);
    float *values = calloc(param_count + 1, sizeof *values);
    FUZZ_REQUIRE(values);
    for (int step = 0; step < STEPS; step++) {
        if (step == STEPS / 2) {
            save_and_restore(exec);
            fsm_exec_add_observer(exec, &observer);
        }
        disturb(exec, stand_ins, &seed);
        values[roll(&seed, param_count + 1)] = (float)roll(&seed, 3) * 40;
        fsm_exec_step_with(exec, FSM_MS(roll(&seed, 3000)), values);
        fsm_exec_time_to_timer(exec);
    }
    fsm_exec_reload(&exec, machine, NULL);
    fsm_exec_step(exec, 1);
    fsm_exec_destroy(exec);
    free(values);
}

/// A crowd of executors would only repeat run_alone(), with no limit on microsteps.
static void run_in_crowd(fsm_machine *machine)
{
    fsm_crowd *crowd;
    fsm_change changes[9];
    size_t count;
    if (fsm_crowd_create(machine, NULL, &crowd, NULL)) {
        return;
    }
    if (!fsm_crowd_obstacle(crowd) && !fsm_crowd_add(crowd, sizeof changes / sizeof *changes)) {
        for (int step = 0; step < STEPS; step++) {
            fsm_crowd_step(crowd, FSM_SECONDS(step), changes, &count);
        }
    }
    fsm_crowd_destroy(crowd);
}

void use_machine(const fsm_machine *machine)
{
    dump_words(machine, fuzz_sink());
    dump_json(machine, fuzz_sink());
    dump_dot(machine, fuzz_sink());
    for (uint32_t i = 1; i <= fsm_machine_state_count(machine) && i <= 8; i++) {
        fsm_state_id route[4];
        fsm_machine_route(machine, (fsm_state_id){i}, (fsm_request_id){1 + i % 2},
                          (fsm_subset_id){i % 3}, route, sizeof route / sizeof *route);
    }

    fsm_language language = {fsm_machine_language(machine), .test = guess};
    fsm_bindings bindings = {.language = language.name ? &language : NULL};
    struct stand_ins stand_ins;
    fsm_machine *bound;
    fsm_error error;
    FUZZ_REQUIRE(stand_ins_bind(&stand_ins, machine, bindings, &bound, &error) == FSM_OK);
    run_alone(bound, &stand_ins);
    run_in_crowd(bound);
    fsm_machine *pruned;
    if (fsm_machine_without(bound, &(fsm_transition_id){1}, 1, &pruned, NULL) == FSM_OK) {
        fsm_machine_release(pruned);
    }
    fsm_machine_release(bound);
    stand_ins_free(&stand_ins);
}

bool use_source(struct fuzz_input input,
                void (*read)(fsm_builder *builder, const char *text, size_t size))
{
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &(fsm_bindings){.partial = true});
    read(builder, (const char *)input.bytes, input.size);
    fsm_machine *machine;
    fsm_error error = {0};
    bool is_read = fsm_builder_finish(builder, &machine, &error) == FSM_OK;
    fsm_builder_destroy(builder);
    FUZZ_REQUIRE(is_read || *error.message);
    if (is_read) {
        use_machine(machine);
        fsm_machine_release(machine);
    }
    return is_read;
}
