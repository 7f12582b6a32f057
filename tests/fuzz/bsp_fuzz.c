// A map's .bsp file, on which a bot then plays.
#include "connectors/openarena/common/little_endian.h"
#include "tests/connectors/openarena/map.h"
#include "tests/fuzz/openarena_server.h"

#include <stdlib.h>

#define ENTITY_LUMP 8 // its offset, and then its length

/// The entities come last in the seed, and are made to reach the end however their text changes.
static bool run(struct fuzz_input input)
{
    uint8_t *bytes = fuzz_copy(input);
    if (input.size >= ENTITY_LUMP + 8 && oa_u32_at(bytes + ENTITY_LUMP) < input.size) {
        oa_put_u32(bytes + ENTITY_LUMP + 4, (uint32_t)input.size - oa_u32_at(bytes + ENTITY_LUMP));
    }
    struct openarena_game game = openarena_usual_game();
    game.bsp = (struct fuzz_input){bytes, input.size};
    struct oa_file aas = map_aas_for(&(struct oa_file){.bytes = bytes, .size = input.size});
    game.aas = (struct fuzz_input){aas.bytes, aas.size};
    bool has_played = openarena_play(game);
    free(aas.bytes);
    free(bytes);
    return has_played;
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(openarena_usual_game().bsp);
}

FUZZ_TARGET(bsp, run, sow,
            .words = "func_bobbing func_rotating func_static target_delay angles notfree notteam "
                     "gravity speed *0 *1 *3 // \" { }")
