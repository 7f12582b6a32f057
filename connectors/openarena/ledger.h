// The server's own account of a game, read from its games.log.
#ifndef CONNECTORS_OPENARENA_LEDGER_H
#define CONNECTORS_OPENARENA_LEDGER_H

#include "connectors/openarena/state.h"

#include <botwright/game.h>

#include <stdio.h>

/// Players gather in a server's first round, and the game is its second.
#define OA_GAME_ROUND 2

struct oa_account {
    bool is_present, is_native;
    bot_team team;
    int score, kills, deaths;
};

/// All zeros is one that has read nothing. Times are the log's: whole seconds of the server's.
struct oa_ledger {
    int64_t duration; ///< Of the game, after which nothing counts. Zero is no limit.
    int rounds;       ///< Begun so far. All below is about the last.
    int64_t began_at;
    bool is_closed; ///< The game has been won, or its time has passed.
    struct oa_account accounts[OA_SLOTS];
    int team_scores[BOT_TEAM_BLUE + 1];
};

/// Takes in the whole lines that the log has gained since the last call.
void oa_ledger_read(struct oa_ledger *ledger, FILE *log);

size_t oa_ledger_player_count(const struct oa_ledger *ledger);

/// How the player in `slot` stands against the best of its enemies, were the game to end now.
bot_standing oa_ledger_standing(const struct oa_ledger *ledger, int32_t slot);

#endif
