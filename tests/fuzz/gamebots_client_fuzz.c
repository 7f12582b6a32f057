// What a GameBots2004 server says to a bot. It pauses after each batch.
#include "tests/fuzz/arena_server.h"
#include "tests/fuzz/wire.h"

#include <stdlib.h>

static bool run(struct fuzz_input input)
{
    while (input.size) {
        const uint8_t *start = input.bytes;
        fuzz_take_until(&input, "\nEND");
        fuzz_take_until(&input, "\n");
        wire_add((struct fuzz_input){start, (size_t)(input.bytes - start)});
        wire_add((struct fuzz_input){0});
    }
    return wire_play("gamebots://127.0.0.1", 12);
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    gamebots_converse(fuzz_text(gamebots_script), out);
    fclose(out);
    keep(fuzz_text(text));
    free(text);
}

FUZZ_TARGET(gamebots_client, run, sow, .extra = "gamebots/*.server.txt",
            .words = "\nMAPCHANGE\n \nPASSWORD\n \nPASSWDWRONG\n \nFIN\n \nPAUSED\n \nRESUMED\n "
                     "\nGAMERESTART \nPRJ \nDAM \nDIE \nKIL \nIPK \nAIN \nJOIN \nLEFT \nVMS \nMOV "
                     "True False None")
