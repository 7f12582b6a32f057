#include "probe.h"

#include <inttypes.h>
#include <math.h>

#define STEPS 2000
#define STEPS_A_SNAPSHOT 7
#define SNAPSHOT_ROOM 2048

struct watcher {
    FILE *trace;
    fsm_observer observer;
    uint64_t fired; ///< A bit for each transition.
};

static void notice(const fsm_trace *record, void *user)
{
    struct watcher *watcher = user;
    char text[1024];
    REQUIRE(fsm_trace_describe(record, text, sizeof text) < sizeof text);
    fprintf(watcher->trace, "%" PRId64 " %s", record->now, text);
    if (record->kind == FSM_TRACE_CANDIDATE) {
        REQUIRE(fsm_trace_explain_holding(record, text, sizeof text) < sizeof text);
        fprintf(watcher->trace, " [%s]", text);
    } else if (record->kind == FSM_TRACE_TRANSITION) {
        watcher->fired |= UINT64_C(1) << record->transition.index;
    }
    fputc('\n', watcher->trace);
}

static fsm_exec *create(fsm_machine *machine, uint64_t seed, struct watcher *watcher)
{
    fsm_exec *exec;
    REQUIRE(fsm_exec_create(machine, &(fsm_exec_options){watcher->trace, .seed = seed}, &exec,
                            NULL) == FSM_OK);
    return exec;
}

/// In every fourth stretch nobody watches, so that the executor takes its shortcuts.
static void watch(fsm_exec *exec, struct watcher *watcher, int step)
{
    fsm_exec_remove_observer(exec, &watcher->observer);
    watcher->observer = (fsm_observer){notice, watcher};
    if (step / 50 % 4 != 3) {
        REQUIRE(fsm_exec_add_observer(exec, &watcher->observer) == FSM_OK);
    }
}

/// Half are any bits at all, and a few are those that C libraries print in ways of their own.
static float any_float(struct rng *rng)
{
    const float odd[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0F, 1e-45F, 1e10F, 0.5F};
    uint32_t bits = rng_u32(rng);
    float number;
    memcpy(&number, &bits, sizeof number);
    return bits % 2 || isnan(number) ? odd[bits / 2 % COUNT_OF(odd)] : number;
}

static void set_params(fsm_exec *exec, struct rng *rng)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    if (rng_below(rng, 6) == 0) {
        fsm_exec_set_float(exec, fsm_machine_find_float(machine, "health"),
                           rng_fraction(rng) * 128);
        fsm_exec_set_float(exec, fsm_machine_find_float(machine, "threat"), rng_fraction(rng) * 32);
        fsm_exec_set_bool(exec, fsm_machine_find_bool(machine, "armed"), rng_below(rng, 3));
    }
    fsm_exec_set_float(exec, fsm_machine_find_float(machine, "range"), any_float(rng));
    if (rng_below(rng, 8) == 0) {
        fsm_exec_trigger(exec, fsm_machine_find_trigger(machine, "noise"));
    }
}

static void post_and_request(fsm_exec *exec, struct rng *rng)
{
    fsm_event event = {.data =
                           "a text too long for the room that an event has in the executor itself"};
    event.name = rng_below(rng, 3) ? "alarm.far" : "blast";
    event.delay = rng_below(rng, 2) ? rng_below(rng, 2000000) : 0;
    if (rng_below(rng, 12) == 0) {
        REQUIRE(fsm_exec_post(exec, &event) == FSM_OK);
    }
    fsm_request_id request = {1 + (uint32_t)rng_below(rng, 3)};
    fsm_request_type type = (fsm_request_type)rng_below(rng, FSM_STATE + 1);
    if (rng_below(rng, 5) == 0) {
        REQUIRE(fsm_exec_request(exec, request, type, NULL) == FSM_OK);
    } else if (rng_below(rng, 4) == 0) {
        fsm_exec_cancel_request(exec, request);
    }
}

/// The inputs depend on the seed and the step's number alone. The clock passes 2^32 on the way.
static void take_steps(fsm_exec *exec, uint64_t seed, int first, struct watcher *watcher)
{
    for (int step = first; step < first + STEPS_A_SNAPSHOT; step++) {
        struct rng rng = {seed << 32 | (uint64_t)step};
        char states[256];
        watch(exec, watcher, step);
        set_params(exec, &rng);
        post_and_request(exec, &rng);
        fsm_time elapsed = step == STEPS / 2 ? FSM_SECONDS(5000) : rng_below(&rng, 150000);
        REQUIRE(fsm_exec_step(exec, elapsed) == FSM_OK);
        fsm_exec_describe(exec, states, sizeof states);
        fprintf(watcher->trace, "after step %d: %s; %" PRId64 " to the next timer\n", step, states,
                fsm_exec_time_to_timer(exec));
    }
    fsm_exec_remove_observer(exec, &watcher->observer);
}

void play(fsm_machine *sentry, uint64_t seed, FILE *snapshots, FILE *trace)
{
    struct watcher watcher = {trace};
    fsm_exec *exec = create(sentry, seed, &watcher);
    for (int step = 0; step < STEPS; step += STEPS_A_SNAPSHOT) {
        char snapshot[SNAPSHOT_ROOM];
        uint32_t size = (uint32_t)fsm_exec_save(exec, snapshot, sizeof snapshot);
        REQUIRE(size && size <= sizeof snapshot);
        REQUIRE(fwrite(&size, sizeof size, 1, snapshots) && fwrite(snapshot, size, 1, snapshots));
        take_steps(exec, seed, step, &watcher);
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(sentry); id++) {
        REQUIRE(watcher.fired >> id & 1);
    }
    fsm_exec_destroy(exec);
}

void resume(fsm_machine *sentry, uint64_t seed, FILE *snapshots, FILE *trace)
{
    struct watcher watcher = {trace};
    for (int step = 0; step < STEPS; step += STEPS_A_SNAPSHOT) {
        char room[1 + SNAPSHOT_ROOM], *snapshot = room + 1; // It need not be aligned.
        uint32_t size;
        REQUIRE(fread(&size, sizeof size, 1, snapshots) && size <= SNAPSHOT_ROOM);
        REQUIRE(fread(snapshot, size, 1, snapshots));
        fsm_exec *exec = create(sentry, 0, &watcher);
        REQUIRE(fsm_exec_restore(exec, snapshot, size, NULL) == FSM_OK);
        take_steps(exec, seed, step, &watcher);
        fsm_exec_destroy(exec);
    }
}
