// Playing on whatever a connector makes of a fuzzed input.
#ifndef TESTS_FUZZ_PLAY_H
#define TESTS_FUZZ_PLAY_H

#include "tests/fuzz/target.h"

#include <botwright/bot/client.h>
#include <botwright/connectors.h>

/// A fighter and a commander that ask all that the library can answer, and give every order.
extern const bot_def fuzz_fighter, fuzz_commander;

/// While this is set, games are recorded in the file that it names.
extern const char *play_record_path;

/// Joins a game, and has the bot that suits it play up to `ticks`. True if it played any. `options`
/// may be NULL.
bool play(const char *url, const bot_join_options *options, int ticks);

#endif
