// Snapshots. The first byte chooses one of a few random machines, and the rest is restored to it
// once its size and checksum are put right.
#include "fsm/machine/image.h"
#include "tests/fsm/random_machine.h"
#include "tests/fuzz/machine.h"

#include <botwright/fsm/snapshot.h>

#include <stdlib.h>

enum {
    MACHINES = 12
};

static fsm_exec *begin(uint8_t choice, struct rng *rng)
{
    static fsm_machine *machines[MACHINES];
    fsm_machine **machine = &machines[choice % MACHINES];
    *machine = *machine ? *machine : random_machine(choice % MACHINES);
    fsm_exec *exec;
    fsm_exec_options options = {rng, .microstep_limit = 12};
    FUZZ_REQUIRE(fsm_exec_create(*machine, &options, &exec, NULL) == FSM_OK);
    return exec;
}

static void play(fsm_exec *exec, struct rng *rng, uint64_t seed, int steps)
{
    while (steps--) {
        fsm_exec_step(exec, roll(&seed, 4));
        fsm_exec_time_to_timer(exec);
        random_inputs(exec, rng, &seed);
    }
}

static bool run(struct fuzz_input input)
{
    if (input.size <= sizeof(struct block_header)) {
        return false;
    }
    uint8_t choice = *fuzz_take(&input, 1).bytes;
    void *snapshot = fuzz_copy(input);
    block_header_seal(snapshot, input.size, "FSMS", FSM_SNAPSHOT_VERSION);
    struct rng rng = {0};
    fsm_exec *exec = begin(choice, &rng);
    fsm_observer observer = {describe_trace};
    bool is_restored = fsm_exec_restore(exec, snapshot, input.size, NULL) == FSM_OK;
    free(snapshot);
    if (is_restored) {
        fsm_exec_explain(exec, &observer);
        if (choice & 0x80) {
            fsm_exec_add_observer(exec, &observer);
        }
        if (choice & 0x40) {
            fsm_exec_reload(&exec, fsm_exec_machine(exec), NULL);
        }
        play(exec, &rng, choice, 6);
        save_and_restore(exec);
    }
    fsm_exec_destroy(exec);
    return is_restored;
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    for (int i = 0; i < 4 * MACHINES; i++) {
        uint8_t seed[8192] = {(uint8_t)i};
        struct rng rng = {0};
        fsm_exec *exec = begin(*seed, &rng);
        play(exec, &rng, *seed, i / 2);
        size_t size = fsm_exec_save(exec, seed + 1, sizeof seed - 1);
        FUZZ_REQUIRE(size < sizeof seed);
        keep((struct fuzz_input){seed, 1 + size});
        fsm_exec_destroy(exec);
    }
}

FUZZ_TARGET(snapshot, run, sow)
