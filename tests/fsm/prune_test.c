// A machine less some of its transitions.
#include "tests/fsm/random_machine.h"
#include "tests/fsm/stage.h"
#include "tests/support/meter.h"

#include <botwright/fsm/image.h>

#include <string.h>

#define MAX_TRANSITIONS 512

static void note(const fsm_trace *trace, void *user)
{
    uint64_t *digest = user;
    *digest = *digest * 1000003 + (trace->kind << 10 | trace->state.index << 4 | trace->hook);
}

/// A digest of the hooks that were called and the transitions that fired.
static uint64_t play(fsm_machine *machine, uint64_t seed)
{
    uint64_t history = 0;
    struct rng rng = {0};
    fsm_exec *running;
    fsm_exec_options options = {&rng, .microstep_limit = 20};
    ck_assert_int_eq(fsm_exec_create(machine, &options, &running, NULL), FSM_OK);
    fsm_observer observer = {note, &history, FSM_TRACE_TRANSITION | FSM_TRACE_HOOK};
    fsm_exec_add_observer(running, &observer);
    for (int i = 0; i < 40; i++) {
        random_inputs(running, &rng, &seed);
        fsm_exec_step(running, FSM_MS(300));
    }
    fsm_exec_destroy(running);
    return history;
}

FSM_TEST_WITHIN(a_pruned_machine_runs_as_its_own_image_does, 60)
{
    int changed = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        fsm_machine *whole = random_machine(seed), *same, *pruned, *loaded;
        fsm_transition_id dropped[MAX_TRANSITIONS];
        size_t count = 0, size;
        for (uint32_t id = 1 + seed % 3; id <= fsm_machine_transition_count(whole); id += 3) {
            dropped[count++].index = id;
        }
        ck_assert_int_eq(fsm_machine_without(whole, NULL, 0, &same, NULL), FSM_OK);
        ck_assert_int_eq(fsm_machine_without(whole, dropped, count, &pruned, NULL), FSM_OK);
        uint64_t original = play(whole, seed);
        ck_assert_uint_eq(fsm_machine_transition_count(pruned),
                          fsm_machine_transition_count(whole) - count);
        fsm_machine_release(whole);

        const void *image = fsm_machine_image(pruned, &size);
        ck_assert_int_eq(
            fsm_machine_load(image, size, &(fsm_load_options){&random_bindings}, &loaded, NULL),
            FSM_OK);
        ck_assert_uint_eq(play(same, seed), original);
        ck_assert_uint_eq(play(pruned, seed), play(loaded, seed));
        changed += play(pruned, seed) != original;
        fsm_machine_release(loaded);
        fsm_machine_release(pruned);
        fsm_machine_release(same);
    }
    ck_assert_int_gt(changed, 100);
}

FSM_TEST(the_next_best_transition_fires_with_its_own_condition)
{
    ACTOR("start");
    ACTOR("first");
    ACTOR("second");
    GO("start", "first", .when = {.test = &is_a});
    GO("start", "second", .when = {.test = &is_b});
    fsm_machine *whole = finish_machine(), *pruned;
    ck_assert_int_eq(fsm_machine_without(whole, &(fsm_transition_id){1}, 1, &pruned, NULL), FSM_OK);
    fsm_exec *running;
    fsm_exec_create(pruned, NULL, &running, NULL);
    a = true;
    fsm_exec_step(running, 1);
    fsm_exec_step(running, 1);
    ck_assert(fsm_exec_is_active(running, fsm_machine_find_state(whole, "start")));
    b = true;
    fsm_exec_step(running, 1);
    ck_assert(fsm_exec_is_active(running, fsm_machine_find_state(whole, "second")));

    fsm_machine *none;
    ck_assert_int_eq(fsm_machine_without(whole, &(fsm_transition_id){3}, 1, &none, NULL),
                     FSM_ERROR_ARGUMENT);
    fsm_exec_destroy(running);
    fsm_machine_release(pruned);
    fsm_machine_release(whole);
}

FSM_TEST(each_allocation_may_fail)
{
    struct meter meter = {0};
    fsm_machine *whole = plain_machine((struct plain_sketch){5, .allocator = metered_by(&meter)});
    size_t in_use = meter.in_use, failures = 0;
    for (fsm_status status = FSM_ERROR_MEMORY; status != FSM_OK; failures++) {
        fsm_machine *pruned;
        meter.fail_at = meter.calls + failures + 1;
        status = fsm_machine_without(whole, &(fsm_transition_id){1}, 1, &pruned, NULL);
        ck_assert(status == FSM_OK || (status == FSM_ERROR_MEMORY && !pruned));
        fsm_machine_release(pruned);
        ck_assert_uint_eq(meter.in_use, in_use);
    }
    ck_assert_uint_gt(failures, 5);
    fsm_machine_release(whole);
}
