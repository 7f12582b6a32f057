// A demo of OpenArena, imported. An input is a script of its messages.
#include "tests/fuzz/openarena_server.h"

static bool run(struct fuzz_input input)
{
    struct openarena_game game = openarena_usual_game();
    game.script = input;
    return openarena_import(game);
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    fuzz_find("openarena")->sow(keep);
}

FUZZ_TARGET(demo, run, sow, .words = "bare bcs1 tchat print map_restart 2147483647")
