// Bringing together the results of one experiment that were played apart.
#ifndef LAB_MATCH_MERGE_H
#define LAB_MATCH_MERGE_H

#include "lab/match/store.h"

/// Numbers of games. Starts as zeros.
struct merger {
    int64_t added;
    int64_t repeated;  ///< Those that the store had already. It keeps its own.
    int64_t differing; ///< Those of the repeated that went otherwise in the source.
};

/// Adds the sources' games to a store that is open to write, and may be new. Nothing changes unless
/// every source is sound and of the one experiment; after that each goes in whole or not at all.
/// None may be the store's own file.
bot_status merge_sources(struct store *store, const char *const *paths, size_t count,
                         struct merger *merger, bot_error *error);

/// How many games the store's experiment still lacks. None, once a sequential test has its verdict.
bot_status merge_count_missing(const struct store *store, int64_t *missing, bot_error *error);

/// Copies only the table of games, which is enough to tell what has been played.
bot_status merge_game_list(const struct store *store, const char *path, bot_error *error);

#endif
