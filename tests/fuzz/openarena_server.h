// An OpenArena server that follows a script, so that a mutation changes what a message says and
// leaves its Huffman codes, scrambling and fragments sound.
#ifndef TESTS_FUZZ_OPENARENA_SERVER_H
#define TESTS_FUZZ_OPENARENA_SERVER_H

#include "tests/fuzz/openarena_script.h"

struct openarena_game {
    struct fuzz_input script;
    struct fuzz_input bsp, aas; ///< Of the map `room`. The map `bare` has only the first.
};

/// A deathmatch on the tests' tiny map, with doors, lifts and a jump pad. Its bytes last for good.
struct openarena_game openarena_usual_game(void);

/// True if a bot played a tick.
bool openarena_play(struct openarena_game game);

/// Imports its messages as a demo. True if that had a tick.
bool openarena_import(struct openarena_game game);

#endif
