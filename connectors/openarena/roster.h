// Who is in the game: names, teams and scores, by slot.
#ifndef CONNECTORS_OPENARENA_ROSTER_H
#define CONNECTORS_OPENARENA_ROSTER_H

#include "connectors/openarena/stream.h"

#include <botwright/bot/world.h>

/// All zeros is an empty roster.
struct oa_roster {
    struct oa_member {
        bot_score line; ///< Outlasts the player, whose death may be told after they have left.
        bool present;
        bool spectator;
    } members[OA_SLOTS];
    int32_t own_slot;
};

/// Takes in the players of a gamestate.
void oa_roster_reload(struct oa_roster *roster, const struct oa_stream *stream);

/// Takes in a server command.
void oa_roster_hear(struct oa_roster *roster, const char *command);

/// Any number that is not a known player's slot gives a line with no id and no name.
const bot_score *oa_roster_line(const struct oa_roster *roster, int32_t slot);

#endif
