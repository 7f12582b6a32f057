// The served arena with no door open, for the targets that talk to its protocols directly.
#ifndef TESTS_FUZZ_ARENA_SERVER_H
#define TESTS_FUZZ_ARENA_SERVER_H

#include "connectors/arena_server.h"
#include "tests/fuzz/target.h"

/// A short game of capture the flag in lockstep, on a small map, in which no clock decides
/// anything.
bot_server *arena_server_create(void);

/// Carries on a conversation with a GameBots2004 client, in which a tick ends at each form feed.
/// What the server says goes to `out`. True if the client got a seat.
bool gamebots_converse(struct fuzz_input input, FILE *out);

/// What such a client may say, with every command in it.
extern const char gamebots_script[];

#endif
