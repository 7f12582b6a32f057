// The console script that sets up a private game.
#ifndef CONNECTORS_OPENARENA_SETUP_H
#define CONNECTORS_OPENARENA_SETUP_H

#include "connectors/openarena/archives.h"
#include "connectors/openarena/text.h"

#include <botwright/connectors.h>

#include <stdio.h>

#define OA_DEFAULT_MAP "aggressor"
#define OA_MAX_PLAYERS 32
#define OA_MAX_OPPONENTS 25 ///< The game has no memory for more.
#define OA_MIN_SPEED 0.1
#define OA_MAX_SPEED 50

/// Checks the map and the options, and writes the script. The names in it are the archives' own,
/// so nothing that a user typed reaches the console.
bot_status oa_setup_write(FILE *script, const char *map, const bot_game_options *game,
                          const struct oa_archives *archives, bot_error *error);

/// What an opponent is added to.
struct oa_setting {
    const struct oa_archives *archives;
    const char *map;
    bot_mode mode;
};

/// Checks the CHARACTER[:SKILL[:TEAM]] at the cursor, moves to the comma or the end after it, and
/// writes the console's command for it. `team` is the one that it must be in, or none.
bot_status oa_setup_opponent(const struct oa_setting *setting, const char **cursor, bot_team team,
                             char command[static OA_COMMAND_SIZE], bot_error *error);

#endif
