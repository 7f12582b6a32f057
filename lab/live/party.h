// Several bots playing one game: in turn on this thread, or each on a thread of its own.
#ifndef LAB_LIVE_PARTY_H
#define LAB_LIVE_PARTY_H

#include <botwright/game.h>

/// Plays one tick for a member. False once it has played its last.
typedef bool party_turn(size_t member, void *user);

/// Gives each of `count` members, at most BOT_MAX_SEATS, turns until it has had its last. If a
/// thread cannot be started, no member gets any.
bot_status party_play(size_t count, bool in_turn, party_turn *turn, void *user, bot_error *error);

#endif
