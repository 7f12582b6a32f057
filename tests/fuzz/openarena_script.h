// What an OpenArena server is to send, as bytes that can be mutated: a series of steps, each a word
// of 32 bits and then what it takes, filled out to whole words.
#ifndef TESTS_FUZZ_OPENARENA_SCRIPT_H
#define TESTS_FUZZ_OPENARENA_SCRIPT_H

#include "connectors/openarena/map/level.h"
#include "tests/fuzz/target.h"

/// A step from 1 to 32 adds a field of that many bits to the message, from the next word.
enum script_step {
    SCRIPT_STRING = 33, ///< Up to a zero.
    SCRIPT_PLAYER,      ///< A struct oa_player.
    SCRIPT_ENTITY,      ///< A struct oa_entity.
    SCRIPT_SEND,        ///< Ends the message, and pauses.
    SCRIPT_TEXT,        ///< A datagram of text, up to a zero.
    SCRIPT_DATAGRAM,    ///< A size, and so many bytes as they are.
};

#define SCRIPT_CHALLENGE 7

/// A short game on the map `room`, in which everything happens once. The caller frees its bytes.
struct fuzz_input openarena_script(enum oa_game_type type);

#endif
