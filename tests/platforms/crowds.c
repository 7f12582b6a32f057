#include "probe.h"

#include "../../base/hash.h"

#include <inttypes.h>
#include <math.h>

#define FLOATS 3

struct trial {
    uint32_t states; ///< With 3 a crowd goes by columns, and with 40 by rows.
    int steps;
    size_t agents;
    size_t stride; ///< Every so many agents have an executor to be compared with.
};

struct herd {
    struct trial trial;
    fsm_crowd *crowd;
    fsm_exec **execs;
    fsm_change *changes;
    float *floats[FLOATS];
    bool *flags;
};

static fsm_machine *build_ring(uint32_t count)
{
    static const char *const floats[FLOATS] = {"x", "y", "z"};
    fsm_builder *builder = fsm_builder_create(NULL);
    for (int i = 0; i < FLOATS; i++) {
        fsm_builder_add_param(builder, &(fsm_param_def){floats[i], FSM_PARAM_FLOAT});
    }
    fsm_builder_add_param(builder, &(fsm_param_def){"flag", FSM_PARAM_BOOL});
    for (uint32_t i = 0; i < count; i++) {
        char name[16], next[16], far[16];
        snprintf(name, sizeof name, "s%" PRIu32, i);
        snprintf(next, sizeof next, "s%" PRIu32, (i + 1) % count);
        snprintf(far, sizeof far, "s%" PRIu32, (7 * i + 2) % count);
        fsm_guard compared = {floats[i % FLOATS], (fsm_comparison)(FSM_LESS + i % 6),
                              (float)(i % 5) - 2};
        fsm_guard late = {.none = FSM_GUARDS({"flag"}), .in_state_for = FSM_MS(30)};
        fsm_builder_add_state(builder, &(fsm_state_def){name});
        fsm_builder_add_transition(builder, &(fsm_transition_def){name, next, compared});
        fsm_builder_add_transition(builder, &(fsm_transition_def){name, far, late});
    }
    fsm_builder_set_initial(builder, "s0");
    return finish(builder);
}

static void *zeros(size_t count, size_t size)
{
    void *block = calloc(count, size);
    REQUIRE(block);
    return block;
}

static struct herd gather(fsm_machine *machine, struct trial trial, fsm_crowd_path path)
{
    struct herd herd = {
        trial,
        .execs = zeros(trial.agents, sizeof *herd.execs),
        .changes = zeros(trial.agents, sizeof *herd.changes),
        .flags = zeros(trial.agents, sizeof *herd.flags),
    };
    REQUIRE(fsm_crowd_create(machine, &(fsm_crowd_options){path, 2}, &herd.crowd, NULL) == FSM_OK);
    REQUIRE(fsm_crowd_path_taken(herd.crowd) != FSM_CROWD_EXECUTORS);
    for (uint32_t i = 0; i < FLOATS; i++) {
        herd.floats[i] = zeros(trial.agents, sizeof(float));
        fsm_crowd_bind_float(herd.crowd, (fsm_float_id){i + 1}, herd.floats[i]);
    }
    fsm_crowd_bind_bool(herd.crowd, fsm_machine_find_bool(machine, "flag"), herd.flags);
    REQUIRE(fsm_crowd_add(herd.crowd, trial.agents) == FSM_OK);
    for (size_t agent = 0; agent < trial.agents; agent += trial.stride) {
        REQUIRE(fsm_exec_create(machine, NULL, &herd.execs[agent], NULL) == FSM_OK);
        REQUIRE(fsm_exec_start(herd.execs[agent]) == FSM_OK);
    }
    return herd;
}

static void disperse(struct herd *herd)
{
    for (size_t agent = 0; agent < herd->trial.agents; agent++) {
        fsm_exec_destroy(herd->execs[agent]);
    }
    fsm_crowd_destroy(herd->crowd);
    for (int i = 0; i < FLOATS; i++) {
        free(herd->floats[i]);
    }
    free(herd->flags);
    free(herd->changes);
    free(herd->execs);
}

static void draw_inputs(const struct herd *herd, struct rng *rng)
{
    const float values[16] = {-3, -2,    -1.5F, -1,       0,         -0.0F, 0.5F,   1,
                              2,  2.25F, 3,     INFINITY, -INFINITY, NAN,   1e-45F, -NAN};
    for (size_t agent = 0; agent < herd->trial.agents; agent++) {
        uint64_t bits = rng_u64(rng);
        for (int i = 0; i < FLOATS; i++, bits /= 16) {
            herd->floats[i][agent] = values[bits % 16];
        }
        herd->flags[agent] = bits % 2;
    }
}

static void step_executors(const struct herd *herd, fsm_time elapsed)
{
    for (size_t agent = 0; agent < herd->trial.agents; agent += herd->trial.stride) {
        fsm_exec *exec = herd->execs[agent];
        const float values[] = {herd->floats[0][agent], herd->floats[1][agent],
                                herd->floats[2][agent], herd->flags[agent]};
        REQUIRE(fsm_exec_step_with(exec, elapsed, values) == FSM_OK);
        fsm_state_id state = fsm_crowd_state(herd->crowd, agent);
        REQUIRE(fsm_exec_is_active(exec, state));
        REQUIRE(fsm_exec_time_in_state(exec, state) == fsm_crowd_time_in_state(herd->crowd, agent));
    }
}

static void compare(struct trial trial, fsm_crowd_path path, FILE *report)
{
    fsm_machine *machine = build_ring(trial.states);
    struct herd herd = gather(machine, trial, path);
    struct rng rng = {1};
    uint64_t digest = HASH_START, total = 0;
    for (int step = 0; step < trial.steps; step++) {
        fsm_time elapsed = step == 20 ? FSM_SECONDS(5000) : 10000 + rng_below(&rng, 20000);
        size_t count;
        draw_inputs(&herd, &rng);
        REQUIRE(fsm_crowd_step(herd.crowd, elapsed, herd.changes, &count) == FSM_OK);
        step_executors(&herd, elapsed);
        digest = hash_bytes(digest, herd.changes, count * sizeof *herd.changes);
        total += count;
    }
    REQUIRE(total > trial.agents);
    fprintf(report, "%" PRIu32 " states: %" PRIu64 " changes, %016" PRIx64 "\n", trial.states,
            total, digest);
    disperse(&herd);
    fsm_machine_release(machine);
}

void compare_crowds(FILE *report)
{
    // The last two are large enough for two threads.
    const struct trial trials[] = {
        {3, 60, 777, 1}, {40, 60, 777, 1}, {3, 4, 131101, 100}, {40, 4, 131101, 100}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        compare(trials[i], FSM_CROWD_AVX2, report);
        compare(trials[i], FSM_CROWD_PORTABLE, report);
    }
}
