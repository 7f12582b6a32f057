// The games of an experiment, by number.
//
// Games 1 and 2 are the first pair: the same seed, with the sides swapped. Pairs go round all the
// pairings before any meets again, so asking for more games changes none of the earlier ones.
// All the pairs of such a round share their seed, so that entrants are compared on the same luck.
// Where the arena and OpenArena are mixed, each gets the very pairs that it would get alone.
// A search has a schedule of its own, which grows with its candidates.
//
// In a free-for-all, a round deals all the entrants into games, and each game has its own seed.
//
// Entrants who join later get the next numbers, for the rounds that they have missed.
#ifndef LAB_MATCH_SCHEDULE_H
#define LAB_MATCH_SCHEDULE_H

#include "lab/match/experiment.h"

#define MAX_SHARDS 10000

struct fixture {
    int64_t game, pair; ///< From 1. In a free-for-all, pairs only serve to share the games out.
    uint64_t seed;
    const char *server;
    size_t sides[MAX_SIDES]; ///< Entrants, from 0. The first is seated first, and is red.
    size_t side_count;
    size_t candidate; ///< In a search, from 0.
};

/// Every so many-th pair, beginning with pair `index`. The whole is 1 of 1.
struct shard {
    int index, count;
};

/// The game's own opponents do not meet each other.
int64_t schedule_pairings_on(const struct experiment *experiment, enum game_id game);

/// Two that meet on two games count twice.
int64_t schedule_pairing_count(const struct experiment *experiment);

int64_t schedule_game_count(const struct experiment *experiment);
struct fixture schedule_fixture(const struct experiment *experiment, int64_t game);

/// The least `games` with which the experiment would have a game of this number.
int64_t schedule_games_up_to(const struct experiment *experiment, int64_t game);

int64_t shard_game_count(const struct experiment *experiment, struct shard shard);

static inline int64_t pair_of(int64_t game)
{
    return (game + 1) / 2;
}

/// The index of the one among `count` shards that plays a game.
static inline int shard_of(int64_t game, int count)
{
    return (int)((pair_of(game) - 1) % count) + 1;
}

#endif
