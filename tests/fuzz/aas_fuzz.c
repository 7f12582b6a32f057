// A map's .aas file, through which a bot then finds and follows routes.
#include "tests/fuzz/openarena_server.h"

static bool run(struct fuzz_input input)
{
    struct openarena_game game = openarena_usual_game();
    game.aas = input;
    return openarena_play(game);
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(openarena_usual_game().aas);
}

FUZZ_TARGET(aas, run, sow)
