// Running into things. The game does not tell of it, so it is inferred from the body's speed.
#ifndef CONNECTORS_OPENARENA_BUMPS_H
#define CONNECTORS_OPENARENA_BUMPS_H

#include "connectors/openarena/map/bsp.h"
#include "connectors/openarena/protocol/client.h"

/// All zeros is the start of a round.
struct oa_bumps {
    struct oa_move moves[16]; ///< The last ones sent. A distant server carries them out late.
    size_t move_count;
    int64_t quiet_until; ///< On the server's clock.
};

struct oa_bump {
    int32_t entity; ///< A player's number, or OA_ENTITY_WORLD.
    bot_vec direction;
};

void oa_bumps_note_move(struct oa_bumps *bumps, const struct oa_move *move);

/// Whether our player has run into something between `before` and `next`. It says so at most twice
/// a second.
bool oa_bumps_find(struct oa_bumps *bumps, const struct oa_bsp *bsp, const struct oa_player *before,
                   const struct oa_snapshot *next, struct oa_bump *bump);

#endif
