// Outcomes by state.
#ifndef LAB_STANDINGS_STATES_H
#define LAB_STANDINGS_STATES_H

#include "lab/match/store.h"

/// Gives each of `bots`, which are in the store's order, its array `states`, from the games
/// whose servers have the scheme.
bot_status states_read(const struct store *store, const char *scheme, json_t *bots,
                       bot_error *error);

#endif
