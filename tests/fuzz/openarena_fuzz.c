// An OpenArena server's datagrams, from the handshake on. An input is a script of them.
#include "tests/fuzz/openarena_server.h"

#include <stdlib.h>

static bool run(struct fuzz_input input)
{
    struct openarena_game game = openarena_usual_game();
    game.script = input;
    return openarena_play(game);
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    static const enum oa_game_type types[] = {OA_GAME_FREE_FOR_ALL, OA_GAME_TEAM_DEATHMATCH,
                                              OA_GAME_CAPTURE_THE_FLAG};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        struct fuzz_input script = openarena_script(types[i]);
        keep(script);
        free((void *)script.bytes);
    }
}

FUZZ_TARGET(openarena, run, sow, .words = "bare bcs1 tchat print disconnect map_restart 2147483647")
