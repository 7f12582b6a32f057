// Images and snapshots: what they keep, and what becomes of bad ones.
#include "fsm/machine/image.h"
#include "tests/fsm/random_machine.h"
#include "tests/fsm/stage.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <string.h>

#define ROOM 65536

/// An executor of a random machine, with a digest of all that it has done.
struct run {
    fsm_exec *exec;
    struct rng rng;
    uint64_t seed;
    fsm_observer observer;
    uint32_t digest;
};

static void digest(const fsm_trace *trace, void *user)
{
    const int64_t facts[] = {trace->kind,
                             trace->now,
                             trace->state.index,
                             trace->phase,
                             trace->outcome,
                             trace->hook,
                             trace->transition.index,
                             trace->verdict,
                             fsm_exec_time_in_state(trace->exec, trace->state)};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        *(uint32_t *)user = *(uint32_t *)user * 31 + (uint32_t)facts[i];
    }
}

static void begin(struct run *run, fsm_machine *machine, uint64_t seed)
{
    *run = (struct run){.seed = seed, .observer = {digest, &run->digest}};
    if (fsm_exec_create(machine, &(fsm_exec_options){.context = &run->rng, .microstep_limit = 12},
                        &run->exec, NULL)) {
        ck_abort_msg("no executor");
    }
    fsm_exec_add_observer(run->exec, &run->observer);
}

static uint32_t play(struct run *run, int steps)
{
    run->digest = 0;
    while (steps--) {
        fsm_exec_step(run->exec, roll(&run->seed, 4));
        random_inputs(run->exec, &run->rng, &run->seed);
    }
    return run->digest;
}

static uint32_t play_once(fsm_machine *machine, int steps)
{
    struct run run;
    begin(&run, machine, 1);
    uint32_t result = play(&run, steps);
    fsm_exec_destroy(run.exec);
    fsm_machine_release(machine);
    return result;
}

static const fsm_load_options bound = {&random_bindings, .copy = true};

FSM_TEST(a_loaded_image_runs_as_its_machine_did_and_is_used_in_place)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        fsm_machine *built = random_machine(seed);
        fsm_machine *loaded;
        size_t size;
        const void *image = fsm_machine_image(built, &size);
        ck_assert_int_eq(
            fsm_machine_load(image, size, &(fsm_load_options){&random_bindings}, &loaded, NULL),
            FSM_OK);
        ck_assert_ptr_eq(fsm_machine_image(loaded, &size), image);
        uint32_t from_image = play_once(loaded, 50);
        ck_assert_uint_eq(from_image, play_once(built, 50));
    }
}

FSM_TEST(save_and_restore_at_any_step_changes_nothing_that_follows)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        fsm_machine *machine = random_machine(seed);
        struct run straight;
        struct run hopping;
        begin(&straight, machine, seed);
        begin(&hopping, machine, seed);
        for (int step = 0; step < 60; step++) {
            // Into a new executor every time, so that only the snapshot can carry anything over.
            char snapshot[ROOM];
            size_t size = fsm_exec_save(hopping.exec, snapshot, sizeof snapshot);
            struct rng rng = hopping.rng;
            fsm_exec_destroy(hopping.exec);
            begin(&hopping, machine, hopping.seed);
            hopping.rng = rng;
            fsm_error error = {0};
            if (fsm_exec_restore(hopping.exec, snapshot, size, &error) ||
                play(&hopping, 1) != play(&straight, 1)) {
                ck_abort_msg("machine %d differs at step %d. %s", (int)seed, step, error.message);
            }
        }
        fsm_exec_destroy(straight.exec);
        fsm_exec_destroy(hopping.exec);
        fsm_machine_release(machine);
    }
}

/// Tries every truncation, and values at every byte, each in a block of just that size. With the
/// checksum put right, so that the checks behind it are tried too. Returns how many were accepted.
static int try_damage(const char *whole, size_t size,
                      bool (*attempt)(const char *bytes, size_t size, void *user), void *user)
{
    int accepted = 0;
    char *copy = malloc(size);
    for (size_t at = 0; at < size; at++) {
        if (attempt(memcpy(copy + size - at, whole, at), at, user)) {
            ck_abort_msg("accepted when cut to %zu bytes", at);
        }
        for (int change = 1; change < 256; change = change < 8 ? change + 1 : change * 2 - 1) {
            memcpy(copy, whole, size);
            copy[at] = (char)(copy[at] ^ change);
            if (attempt(copy, size, user)) {
                ck_abort_msg("accepted with byte %zu changed", at);
            }
            block_header_seal(copy, size, whole, 1);
            accepted += attempt(copy, size, user);
        }
    }
    free(copy);
    return accepted;
}

static bool load_and_play(const char *bytes, size_t size, void *user)
{
    (void)user;
    fsm_machine *machine;
    if (fsm_machine_load(bytes, size, &bound, &machine, NULL) != FSM_OK) {
        return false;
    }
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        fsm_machine_reason(machine, id, NULL, 0);
    }
    play_once(machine, 12);
    return true;
}

FSM_TEST_WITHIN(a_damaged_image_is_refused_and_a_forged_one_runs_safely, 240)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        fsm_machine *machine = random_machine(seed);
        size_t size;
        const char *image = fsm_machine_image(machine, &size);
        ck_assert_int_gt(try_damage(image, size, load_and_play, NULL), 100);
        fsm_machine_release(machine);
    }
}

static bool restore_and_play(const char *bytes, size_t size, void *user)
{
    struct run *run = user;
    bool restored = fsm_exec_restore(run->exec, bytes, size, NULL) == FSM_OK;
    play(run, restored ? 8 : 0);
    return restored;
}

FSM_TEST_WITHIN(a_damaged_snapshot_is_refused_and_a_forged_one_runs_safely, 240)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        fsm_machine *machine = random_machine(seed);
        struct run run;
        char snapshot[ROOM];
        begin(&run, machine, seed);
        play(&run, 20);
        size_t size = fsm_exec_save(run.exec, snapshot, sizeof snapshot);
        ck_assert_int_gt(try_damage(snapshot, size, restore_and_play, &run), 100);
        fsm_exec_destroy(run.exec);
        fsm_machine_release(machine);
    }
}

static const char *refusal(const void *bytes, size_t size, fsm_status status)
{
    static fsm_error error;
    fsm_machine *machine;
    ck_assert_int_eq(
        fsm_machine_load_file(scratch_write_bytes("m.fsmbin", bytes, size), NULL, &machine, &error),
        status);
    ASSERT_CONTAINS(error.message, "m.fsmbin: ");
    ASSERT_CONTAINS(error.message, "build it again from its source");
    return error.message;
}

FSM_TEST(a_bad_image_gets_a_message_that_says_what_to_do)
{
    STATE("idle");
    size_t size;
    char bytes[ROOM] = "";
    const void *image = fsm_machine_image(fsm_exec_machine(exec()), &size);
    memcpy(bytes, image, size);
    ASSERT_CONTAINS(refusal(bytes, size - 1, FSM_ERROR_DAMAGED), "is truncated");
    ASSERT_CONTAINS(refusal(bytes, size + 1, FSM_ERROR_DAMAGED), "its size is wrong");
    ASSERT_CONTAINS(refusal("return {}", 9, FSM_ERROR_DAMAGED), "this is no machine image");
    bytes[size - 2]++;
    ASSERT_CONTAINS(refusal(bytes, size, FSM_ERROR_DAMAGED), "its checksum is wrong");
    bytes[4] = FSM_IMAGE_VERSION + 1;
    ASSERT_CONTAINS(refusal(bytes, size, FSM_ERROR_VERSION), "use a newer Botwright");

    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_load_file("tests", NULL, &machine, NULL), FSM_ERROR_FILE);
    ck_assert_int_eq(fsm_machine_load((const char *)image + 1, size - 1, NULL, &machine, NULL),
                     FSM_ERROR_ARGUMENT);
}

FSM_TEST(the_checksum_is_the_usual_crc_32)
{
    ck_assert_uint_eq(crc32_add(0, "123456789", 9), 0xcbf43926);
}

static void timed(double seconds)
{
    ACTOR("chase");
    ACTOR("patrol");
    GO("chase", "patrol", {.unless = &is_a, .held_for = FSM_SECONDS(seconds)});
}

FSM_TEST(restoring_stops_what_was_running_and_suits_a_tuned_machine_but_no_other)
{
    char snapshot[ROOM];
    timed(3);
    step();
    step();
    size_t size = fsm_exec_save(exec(), NULL, 0);
    ck_assert_uint_eq(fsm_exec_save(exec(), snapshot, size), size);
    step_for(5);
    timed(4);
    reload_staged();
    ck_assert_int_eq(fsm_exec_restore(exec(), snapshot, size, NULL), FSM_OK);
    ck_assert_str_eq(fsm_rig_hooks(rig()), "patrol.interrupt patrol.cleanup");
    ck_assert_int_eq(fsm_exec_time_to_timer(exec()), FSM_SECONDS(3));

    timed(4);
    STATE("other");
    reload_staged();
    ck_assert_int_eq(fsm_exec_restore(exec(), snapshot, size, NULL), FSM_ERROR_MISMATCH);
    EXPECT_STEP("chase.run");
}
