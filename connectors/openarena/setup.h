// Setting a private game up at the server's console. The names that go there are the archives'
// own, so nothing that a user typed reaches it.
#ifndef CONNECTORS_OPENARENA_SETUP_H
#define CONNECTORS_OPENARENA_SETUP_H

#include "connectors/openarena/archives.h"
#include "connectors/openarena/lockstep.h"

#define OA_DEFAULT_MAP "aggressor"
#define OA_MAX_PLAYERS OA_MAX_CLIENTS
#define OA_MAX_OPPONENTS 25 ///< The game has no memory for more.

/// Checks the options but for the opponents, and gives the name of the map that `wanted` means.
/// An empty one is the default.
bot_status oa_setup_check(const struct oa_archives *archives, const char *wanted,
                          const bot_game_options *game, char map[static BOT_NAME_SIZE],
                          bot_error *error);

/// Type the rules, and then the map, for the next step.
void oa_setup_rules(struct oa_lockstep *lockstep, const bot_game_options *game);
void oa_setup_map(struct oa_lockstep *lockstep, const char *map);

/// What an opponent is added to.
struct oa_setting {
    const struct oa_archives *archives;
    const char *map;
    bot_mode mode;
};

struct oa_opponent {
    char character[BOT_NAME_SIZE];
    int32_t skill;
    bot_team team; ///< None if any will do.
};

/// Checks the CHARACTER[:SKILL[:TEAM]] at the cursor, and moves to the comma or the end after it.
/// `team` is the one that it must be in, or none.
bot_status oa_setup_opponent(const struct oa_setting *setting, const char **cursor, bot_team team,
                             struct oa_opponent *opponent, bot_error *error);

/// Types its arrival, for the next step.
void oa_setup_add_opponent(struct oa_lockstep *lockstep, const struct oa_opponent *opponent,
                           bot_team team);

#endif
