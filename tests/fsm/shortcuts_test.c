// The short cuts of a step change nothing, and an executor's memory is as promised.
#include "fsm/machine/image.h"
#include "tests/fsm/random_machine.h"
#include "tests/fsm/stage.h"
#include "tests/support/meter.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static void ignore(const fsm_trace *trace, void *user)
{
    (void)trace, (void)user;
}

/// The first of the two is watched for candidates, which rules out every short cut.
struct twins {
    fsm_exec *execs[2];
    fsm_observer observer;
};

static void make_twins(struct twins *twins, fsm_machine *machine, void *first, void *second)
{
    for (int i = 0; i < 2; i++) {
        fsm_exec_options options = {i ? second : first, .microstep_limit = 20};
        ck_assert_int_eq(fsm_exec_create(machine, &options, &twins->execs[i], NULL), FSM_OK);
    }
    twins->observer = (fsm_observer){ignore};
    fsm_exec_add_observer(twins->execs[0], &twins->observer);
    fsm_machine_release(machine);
}

/// A snapshot holds all that an executor knows.
static bool are_alike(const struct twins *twins)
{
    static char snapshots[2][1 << 16];
    size_t size = fsm_exec_save(twins->execs[0], snapshots[0], sizeof snapshots[0]);
    return size <= sizeof snapshots[0] &&
           size == fsm_exec_save(twins->execs[1], snapshots[1], sizeof snapshots[1]) &&
           memcmp(snapshots[0], snapshots[1], size) == 0;
}

static fsm_status do_something(fsm_exec *exec, uint64_t seed, float *values)
{
    static const char *const names[] = {"a", "a.b", "c", "a.b.c", "d"};
    const fsm_machine *machine = fsm_exec_machine(exec);
    for (uint32_t i = 0; i < fsm_machine_param_count(machine); i++) {
        fsm_param_type type = fsm_machine_param(machine, i + 1).type;
        values[i] =
            type == FSM_PARAM_TRIGGER || !roll(&seed, 4) ? plain_value(&seed, type) : values[i];
    }
    uint32_t what = roll(&seed, 8);
    if (what < 3 && fsm_machine_has_events(machine)) {
        return fsm_exec_send(exec, fsm_machine_find_event(machine, names[what]));
    }
    if (what == 3) {
        fsm_exec_post(exec, &(fsm_event){names[roll(&seed, 5)], .delay = roll(&seed, 2)});
    }
    fsm_time elapsed = plain_elapsed(&seed);
    if (what == 4) {
        fsm_exec_set_float(exec, (fsm_float_id){1}, values[0]);
        return fsm_exec_step(exec, elapsed);
    }
    return fsm_exec_step_with(exec, elapsed, values);
}

FSM_TEST_WITHIN(a_plain_machine_does_unwatched_just_what_it_does_watched, 60)
{
    for (uint64_t seed = 0; seed < 800; seed++) {
        struct twins twins;
        uint64_t logs[2] = {0};
        float values[2][PLAIN_MAX_PARAMS] = {0};
        make_twins(&twins, plain_machine((struct plain_sketch){seed, .has_callbacks = seed % 5}),
                   &logs[0], &logs[1]);
        for (uint64_t step = 0; step < 80; step++) {
            uint64_t luck = seed << 32 | step << 20;
            if (do_something(twins.execs[0], luck, values[0]) !=
                    do_something(twins.execs[1], luck, values[1]) ||
                logs[0] != logs[1] || (step % 4 == 0 && !are_alike(&twins))) {
                ck_abort_msg("machine %d differs at step %d", (int)seed, (int)step);
            }
        }
        fsm_exec_destroy(twins.execs[0]);
        fsm_exec_destroy(twins.execs[1]);
    }
}

FSM_TEST_WITHIN(so_does_any_other_when_it_is_often_left_in_peace, 60)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct twins twins;
        struct rng rng[2] = {0};
        uint64_t seeds[2] = {seed, seed};
        make_twins(&twins, random_machine(seed), &rng[0], &rng[1]);
        for (int step = 0; step < 60; step++) {
            for (int i = 0; i < 2; i++) {
                if (step % 6 == 0) {
                    random_inputs(twins.execs[i], &rng[i], &seeds[i]);
                }
                fsm_exec_step(twins.execs[i], 1);
            }
            if (!are_alike(&twins)) {
                ck_abort_msg("machine %d differs at step %d", (int)seed, step);
            }
        }
        fsm_exec_destroy(twins.execs[0]);
        fsm_exec_destroy(twins.execs[1]);
    }
}

static void log_transition(const fsm_trace *trace, void *rng)
{
    log_sight(trace->exec, rng, trace->transition.index + 1024 * (uint64_t)trace->state.index);
}

FSM_TEST_WITHIN(hooks_and_observers_cannot_tell_planned_calls_from_the_general_step, 60)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        struct twins twins;
        struct rng rng[2] = {0};
        uint64_t seeds[2] = {seed, seed};
        fsm_observer observers[2];
        make_twins(&twins, brisk_machine(seed), &rng[0], &rng[1]);
        for (int i = 0; seed % 3 == 0 && i < 2; i++) {
            observers[i] = (fsm_observer){log_transition, &rng[i], FSM_TRACE_TRANSITION};
            fsm_exec_add_observer(twins.execs[i], &observers[i]);
        }
        for (int step = 0; step < 40; step++) {
            for (int i = 0; i < 2; i++) {
                if (step % 2 == 0) {
                    random_inputs(twins.execs[i], &rng[i], &seeds[i]);
                }
                if (step % 5 == 4) {
                    fsm_exec_send(twins.execs[i],
                                  fsm_machine_find_event(fsm_exec_machine(twins.execs[i]), "x"));
                }
                fsm_exec_step(twins.execs[i], 2);
            }
            if (rng[0].log != rng[1].log || (step % 8 == 7 && !are_alike(&twins))) {
                ck_abort_msg("machine %d differs at step %d", (int)seed, step);
            }
        }
        fsm_exec_destroy(twins.execs[0]);
        fsm_exec_destroy(twins.execs[1]);
    }
}

FSM_TEST(a_forged_end_makes_no_leaf_of_a_parent_and_is_refused_at_the_top)
{
    STATE("outer");
    STATE("inner", "outer");
    STATE("other");
    GO("outer", "other", .event = "go");
    step();
    char snapshot[256];
    size_t size = fsm_exec_save(exec(), snapshot, sizeof snapshot);
    char *outer = snapshot + 56; // after the head and the top level
    ck_assert(outer[0] == FSM_PHASE_RUNNING && outer[4] == 1);
    outer[2] = true;
    block_header_seal(snapshot, size, "FSMS", FSM_SNAPSHOT_VERSION);
    ck_assert_int_eq(fsm_exec_restore(exec(), snapshot, size, NULL), FSM_OK);
    step();
    fsm_exec_post(exec(), &(fsm_event){"go"});
    step();
    EXPECT_STATES("other");

    char *top = snapshot + 36;
    top[0] = FSM_PHASE_FINISHING;
    top[1] = FSM_DONE;
    block_header_seal(snapshot, size, "FSMS", FSM_SNAPSHOT_VERSION);
    ck_assert_int_eq(fsm_exec_restore(exec(), snapshot, size, NULL), FSM_ERROR_DAMAGED);
}

FSM_TEST(stepping_and_sending_allocate_nothing)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct meter meter = {0};
        fsm_machine *machine =
            plain_machine((struct plain_sketch){seed, .allocator = metered_by(&meter)});
        fsm_exec *exec;
        float values[PLAIN_MAX_PARAMS] = {0};
        fsm_exec_create(machine, NULL, &exec, NULL);
        size_t before = meter.calls;
        for (uint64_t step = 0; step < 100; step++) {
            if (do_something(exec, seed << 32 | step << 20, values) == FSM_WARNING_DEFERRED) {
                break; // an endless loop lets the queue grow
            }
        }
        ck_assert_uint_eq(meter.calls, before);
        fsm_exec_destroy(exec);
        fsm_machine_release(machine);
        ck_assert_uint_eq(meter.in_use, 0);
    }
}

static fsm_machine *guard(void)
{
    PARAM("distance");
    PARAM("sees", FSM_PARAM_BOOL);
    PARAM("health", .initial = 100);
    PARAM("hit", FSM_PARAM_TRIGGER);
    STATE("patrol");
    STATE("chase");
    STATE("flee");
    GO(FSM_ANY_STATE, "flee", {"health", FSM_LESS, 20});
    GO("patrol", "chase", {"hit"});
    GO("chase", "patrol", {"sees", FSM_EQUAL, false, .in_state_for = FSM_SECONDS(3)});
    return finish_machine();
}

FSM_TEST(guards_lie_side_by_side_in_96_bytes_each_of_the_callers_memory)
{
    fsm_machine *machine = guard();
    alignas(max_align_t) char memory[2][96];
    fsm_exec *execs[2];
    char snapshot[256];
    ck_assert_uint_eq(fsm_exec_size(machine, NULL), 96);
    ck_assert_int_eq(fsm_exec_create_in(memory, 95, machine, NULL, execs, NULL),
                     FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_exec_create_in(*memory + 1, 99, machine, NULL, execs, NULL),
                     FSM_ERROR_ARGUMENT);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(fsm_exec_create_in(memory[i], 96, machine, NULL, &execs[i], NULL), FSM_OK);
        fsm_exec_step_with(execs[i], 1, (float[]){0, 0, 100, 0});
        fsm_exec_step_with(execs[i], 1, (float[]){0, 7, 100, (float)i / 2});
        ck_assert(fsm_exec_bool(execs[i], fsm_machine_find_bool(machine, "sees")));
        ck_assert_uint_eq(fsm_exec_next_active(execs[i], (fsm_state_id){0}).index, 1 + i);
    }
    size_t size = fsm_exec_save(execs[1], snapshot, sizeof snapshot);
    ck_assert_int_eq(fsm_exec_restore(execs[0], snapshot, size, NULL), FSM_OK);
    ck_assert_int_eq(fsm_exec_reload(&execs[1], machine, NULL), FSM_OK);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(fsm_exec_next_active(execs[i], (fsm_state_id){0}).index, 2);
        fsm_exec_destroy(execs[i]);
    }
    fsm_machine_release(machine);
}

static void send_next(const fsm_tick *tick, void *user)
{
    (void)user;
    fsm_exec_send(tick->exec, fsm_machine_find_event(fsm_exec_machine(tick->exec), "next"));
}

FSM_TEST(a_sent_event_is_taken_at_once_but_nothing_is_polled_or_run)
{
    ACTOR("one");
    ACTOR("two");
    ACTOR("three");
    GO("one", "two", .event = "go", .action = send_next);
    GO("two", "three", .event = "next");
    GO("three", "one");
    const fsm_machine *machine = fsm_exec_machine(exec());
    ck_assert_int_eq(fsm_exec_send(exec(), fsm_machine_find_event(machine, "go.on")),
                     FSM_ERROR_UNKNOWN);
    ck_assert_int_eq(fsm_exec_send(exec(), fsm_machine_find_event(machine, "go")), FSM_OK);
    ck_assert_str_eq(
        fsm_rig_hooks(rig()),
        "one.init one.interrupt one.cleanup two.init two.interrupt two.cleanup three.init");
}
