// Entities and the player, each coded as its changes from an earlier state.
#ifndef CONNECTORS_OPENARENA_DELTA_H
#define CONNECTORS_OPENARENA_DELTA_H

#include "connectors/openarena/bits.h"
#include "connectors/openarena/state.h"

#define OA_ENTITY_FIELDS 51
#define OA_PLAYER_FIELDS 48

/// In place of a width and of an offset.
#define OA_FLOAT 0
#define OA_UNUSED (-1)

struct oa_field {
    int offset; ///< Of a float or an int32_t in its struct.
    int width;  ///< Negative if the number has a sign.
};

/// In the order of the wire.
extern const struct oa_field oa_entity_fields[OA_ENTITY_FIELDS];
extern const struct oa_field oa_player_fields[OA_PLAYER_FIELDS];

/// Applies the changes to `entity`. Returns false if it has been removed.
bool oa_read_entity(struct oa_reader *reader, struct oa_entity *entity);

/// Applies the changes to `player`.
void oa_read_player(struct oa_reader *reader, struct oa_player *player);

#endif
