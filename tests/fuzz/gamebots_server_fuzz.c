// What a GameBots2004 client says to the served arena.
#include "tests/fuzz/arena_server.h"

static bool run(struct fuzz_input input)
{
    return gamebots_converse(input, fuzz_sink());
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(fuzz_text(gamebots_script));
}

FUZZ_TARGET(gamebots_server, run, sow, .extra = "gamebots/ctf-*.client.txt",
            .words = "\f\n READY\n GETNAVS\n GETINVS\n GETITC\n QUIT\n Host: {Type {Target {Id "
                     "{Location {FocusLocation Default All True False sample.Player1 "
                     "sample.PathNode1 sample.InventorySpot1")
