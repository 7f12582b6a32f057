// The console script that sets up a private game.
#ifndef CONNECTORS_OPENARENA_SETUP_H
#define CONNECTORS_OPENARENA_SETUP_H

#include "connectors/openarena/archives.h"

#include <botwright/connectors.h>

#include <stdio.h>

#define OA_DEFAULT_MAP "aggressor"
#define OA_MAX_OPPONENTS 31
#define OA_MIN_SPEED 0.1
#define OA_MAX_SPEED 50

/// Checks the map and the options, and writes the script. The names in it are the archives' own,
/// so nothing that a user typed reaches the console.
bot_status oa_setup_write(FILE *script, const char *map, const bot_game_options *game,
                          const struct oa_archives *archives, bot_error *error);

#endif
