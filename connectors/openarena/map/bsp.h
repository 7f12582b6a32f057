// A map's .bsp file: the brushes and curves that block sight, and the list of what stands where.
#ifndef CONNECTORS_OPENARENA_MAP_BSP_H
#define CONNECTORS_OPENARENA_MAP_BSP_H

#include "connectors/openarena/map/archives.h"
#include "connectors/openarena/map/box.h"

#define OA_MAX_TREE_DEPTH 1000

/// Never changes once loaded, so threads may share it.
struct oa_bsp;

bot_status oa_bsp_load(const struct oa_file *file, struct oa_bsp **bsp, bot_error *error);
void oa_bsp_destroy(struct oa_bsp *bsp);

/// The number by which an .aas file names the .bsp file that it was made for.
uint32_t oa_bsp_checksum(const struct oa_file *file);

/// How far along the line, from 0 to 1, the first solid of the world lies. No mover is met.
float oa_bsp_trace(const struct oa_bsp *bsp, bot_vec from, bot_vec to);

/// Models are the shapes of movers and triggers, each about its own origin. Model 0 is the world.
size_t oa_bsp_model_count(const struct oa_bsp *bsp);
struct oa_box oa_bsp_model_box(const struct oa_bsp *bsp, uint32_t model);
float oa_bsp_trace_model(const struct oa_bsp *bsp, uint32_t model, bot_vec from, bot_vec to);

/// Whether the eye is in open space that belongs to none of the map's areas, as within some
/// doorways. From there the server shows a player nothing.
bool oa_bsp_is_blind_spot(const struct oa_bsp *bsp, bot_vec eye);

/// Whether a point lies in water, slime or lava.
bool oa_bsp_is_liquid(const struct oa_bsp *bsp, bot_vec point);

/// The map's entities, as blocks of `{ "key" "value" ... }`.
const char *oa_bsp_entities(const struct oa_bsp *bsp);

#endif
