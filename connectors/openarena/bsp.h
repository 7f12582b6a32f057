// A map's .bsp file: the brushes that block sight, and the list of what stands where.
//
// Doors and lifts lie outside its tree and curved surfaces are not brushes, so neither is met.
#ifndef CONNECTORS_OPENARENA_BSP_H
#define CONNECTORS_OPENARENA_BSP_H

#include "connectors/openarena/archives.h"

#include <botwright/bot/geometry.h>

#define OA_MAX_TREE_DEPTH 1000

/// Never changes once loaded, so threads may share it.
struct oa_bsp;

bot_status oa_bsp_load(const struct oa_file *file, struct oa_bsp **bsp, bot_error *error);
void oa_bsp_destroy(struct oa_bsp *bsp);

/// How far along the line, from 0 to 1, the first solid brush lies.
float oa_bsp_trace(const struct oa_bsp *bsp, bot_vec from, bot_vec to);

/// Whether a point lies in water, slime or lava.
bool oa_bsp_is_liquid(const struct oa_bsp *bsp, bot_vec point);

/// The map's entities, as blocks of `{ "key" "value" ... }`.
const char *oa_bsp_entities(const struct oa_bsp *bsp);

#endif
