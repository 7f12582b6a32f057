// What `match` and `rematch` read and write, for the guard.
#ifndef CLI_MATCH_OUTPUTS_H
#define CLI_MATCH_OUTPUTS_H

#include "cli/guard.h"
#include "lab/match/roster.h"

/// Names an experiment's file, maps, bots and machines as inputs.
void guard_roster(struct guard *guard, const struct roster *roster);

/// As guard_allows(), for the database, the servers' logs and Slurm's folder.
bool guard_allows_match(const struct arguments *arguments, const struct roster *roster);

/// Empties the file if it holds anything but results, which the guard allows only with --force.
bot_status make_way_for_results(const char *path, bot_error *error);

#endif
