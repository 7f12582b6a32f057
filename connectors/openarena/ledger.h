// The server's own account of a game, read from its games.log.
#ifndef CONNECTORS_OPENARENA_LEDGER_H
#define CONNECTORS_OPENARENA_LEDGER_H

#include "connectors/openarena/state.h"

#include <botwright/game.h>

#include <stdio.h>

struct oa_account {
    bool is_present;
    bot_team team;
    int score, kills, deaths;
};

/// All zeros is one that has read nothing.
struct oa_ledger {
    bool is_closed; ///< The game has been won, and nothing counts any more.
    struct oa_account accounts[OA_SLOTS];
    int team_scores[BOT_TEAM_BLUE + 1];
};

/// Takes in the whole lines that the log has gained since the last call.
void oa_ledger_read(struct oa_ledger *ledger, FILE *log);

/// How the player in `slot` stands against the best of its enemies, were the game to end now.
bot_standing oa_ledger_standing(const struct oa_ledger *ledger, int32_t slot);

#endif
