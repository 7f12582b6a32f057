// The match's latest snapshot, in the terms that every game shares.
#ifndef CONNECTORS_OPENARENA_OBSERVE_H
#define CONNECTORS_OPENARENA_OBSERVE_H

#include "connectors/openarena/match.h"

#include <botwright/bot/connector.h>

/// What an observation points to.
struct oa_scene {
    bot_player players[OA_SLOTS];
    bot_item items[OA_SNAPSHOT_ENTITIES];
    bot_projectile projectiles[OA_SNAPSHOT_ENTITIES];
    bot_mover_state movers[OA_SNAPSHOT_ENTITIES];
    bot_flag flags[2];
    bot_score scores[OA_SLOTS];
};

void oa_observe(const struct oa_match *match, struct oa_scene *scene, bot_observation *observation);

/// The result that the scores in an observation would give, were the match to end now.
bot_result oa_judge(const struct oa_match *match, const bot_observation *seen);

#endif
