// Doors, lifts and the other solid parts of a map that lie outside its tree.
//
// The server's baselines tell which of them this kind of game has and where they rest, and the
// map's entities tell how far they go and what sets them going.
#ifndef CONNECTORS_OPENARENA_MAP_MOVERS_H
#define CONNECTORS_OPENARENA_MAP_MOVERS_H

#include "connectors/openarena/common/snapshot.h"
#include "connectors/openarena/map/bsp.h"

#include <botwright/bot/level.h>

/// The protocol names a mover's model in one byte.
#define OA_MODELS 256

/// Where a model's own origin is, and how it is turned about that.
struct oa_pose {
    bot_vec origin;
    bot_vec angles; ///< Pitch, yaw and roll.
};

struct oa_solid {
    uint32_t model;
    struct oa_pose rest, last_seen;
};

struct oa_movers {
    const struct oa_bsp *bsp;
    size_t count;
    bot_mover shown[OA_MODELS];
    struct oa_solid solids[OA_MODELS];
    uint32_t by_model[OA_MODELS]; ///< A mover's place, from 1; or 0.
};

/// Fills in `movers`, which must be all zeros. `bsp` must outlast them.
bot_status oa_movers_load(struct oa_movers *movers, const struct oa_bsp *bsp,
                          const struct oa_entity baselines[static OA_ENTITY_NUMBERS],
                          bot_error *error);

/// Gives each link the lift that it rides or the door that closes it.
void oa_movers_mark_links(const struct oa_movers *movers, bot_link *links, size_t count);

/// Puts every mover back at rest, as a new round does.
void oa_movers_reset(struct oa_movers *movers);

/// Notes where the movers in a snapshot are.
void oa_movers_follow(struct oa_movers *movers, const struct oa_snapshot *snapshot);

/// Describes an entity. Returns false if it is not one of the movers.
bool oa_movers_observe(const struct oa_movers *movers, const struct oa_entity *entity, int32_t time,
                       bot_mover_state *state);

/// How far along the line, from 0 to 1, the first mover lies, each being where it was last seen.
float oa_movers_trace(const struct oa_movers *movers, bot_vec from, bot_vec to);

#endif
