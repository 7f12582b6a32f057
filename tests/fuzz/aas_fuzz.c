// A map's .aas file, through which a bot then finds and follows routes.
#include "tests/fuzz/openarena_server.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t walk[] = {2, 25}; // its kind and its time, as the tiny map has them

static bool run(struct fuzz_input input)
{
    struct openarena_game game = openarena_usual_game();
    game.aas = input;
    return openarena_play(game);
}

/// The walk that the bot takes becomes each kind of link in turn.
static void sow(void (*keep)(struct fuzz_input seed))
{
    struct fuzz_input aas = openarena_usual_game().aas;
    struct fuzz_input rest = aas;
    uint8_t *bytes = fuzz_copy(aas);
    while (memcmp(rest.bytes, walk, sizeof walk) != 0) {
        fuzz_take(&rest, sizeof *walk);
        FUZZ_REQUIRE(rest.size >= sizeof walk);
    }
    for (uint8_t kind = 2; kind < 20; kind++) {
        bytes[aas.size - rest.size] = kind;
        keep((struct fuzz_input){bytes, aas.size});
    }
    free(bytes);
}

FUZZ_TARGET(aas, run, sow)
