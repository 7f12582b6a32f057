// What stands in for the network. mk/fuzz.mk has the linker send the connectors' calls here, so
// they run as they are and no byte leaves the process.
//
// Time passes only as it is asked for or waited for, so an input always takes the same course.
#ifndef TESTS_FUZZ_WIRE_H
#define TESTS_FUZZ_WIRE_H

#include "tests/fuzz/target.h"

/// Adds to what the next game's socket will receive: a datagram, or a piece of a stream. An empty
/// one is a pause, which lets a tick end. After the last the connection is reset.
void wire_add(struct fuzz_input packet);

/// Plays a game on what was added, and forgets that. True if a tick was played.
bool wire_play(const char *url, int ticks);

/// Comes between HTTP replies. Each has a heading such as "200 GET /v1/seats/", and then its body.
#define REPLY_SEPARATOR "\n---\n"

/// Plays a game in which each request gets the next reply whose heading suits it, going round.
bool wire_play_replies(const char *url, struct fuzz_input replies, int ticks);

#endif
