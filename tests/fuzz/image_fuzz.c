// Machine images. The size and the checksum are put right first.
#include "fsm/machine/image.h"
#include "tests/fsm/random_machine.h"
#include "tests/fuzz/machine.h"

#include <stdlib.h>

static bool run(struct fuzz_input input)
{
    void *image = fuzz_copy(input);
    if (input.size >= sizeof(struct block_header)) {
        block_header_seal(image, input.size, IMAGE_MAGIC, ((struct block_header *)image)->version);
    }
    fsm_load_options options = {&(fsm_bindings){.partial = true}};
    fsm_machine *machine;
    bool is_loaded = fsm_machine_load(image, input.size, &options, &machine, NULL) == FSM_OK;
    if (is_loaded) {
        use_machine(machine);
        fsm_machine_release(machine);
    }
    free(image);
    return is_loaded;
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    for (uint64_t i = 0; i < 24; i++) {
        struct plain_sketch sketch = {i, .is_for_crowds = i % 2};
        fsm_machine *machine = i < 16 ? random_machine(i) : plain_machine(sketch);
        struct fuzz_input seed;
        seed.bytes = fsm_machine_image(machine, &seed.size);
        keep(seed);
        fsm_machine_release(machine);
    }
}

FUZZ_TARGET(image, run, sow, .files = "tests/samples/*.fsmbin")
