// A map's .aas file, made for the game's own bots, as a graph: a node for each of its convex areas
// and a link for each way between two that needs neither a weapon nor a trick.
#ifndef CONNECTORS_OPENARENA_MAP_AAS_H
#define CONNECTORS_OPENARENA_MAP_AAS_H

#include "connectors/openarena/map/archives.h"

#include <botwright/bot/level.h>

struct oa_aas {
    uint32_t bsp_checksum; ///< Of the .bsp file that it was made for.
    bot_node *nodes;
    size_t node_count;
    bot_link *links;
    size_t link_count, link_capacity;
    struct oa_split *splits; ///< The tree that sorts points into areas.
};

bot_status oa_aas_load(const struct oa_file *file, struct oa_aas **aas, bot_error *error);
void oa_aas_destroy(struct oa_aas *aas);

/// The area that holds the very point, or 0 if no player's position can be there.
uint32_t oa_aas_area_at(const struct oa_aas *aas, bot_vec point);

/// Adds a link that leaves the node `from`. False when out of memory.
bool oa_aas_add_link(struct oa_aas *aas, uint32_t from, bot_link link);

/// Takes out the links for which `is_lost` holds.
void oa_aas_drop_links(struct oa_aas *aas, bool (*is_lost)(const bot_link *link, const void *user),
                       const void *user);

/// Gives each walk and ledge its `left`, `right` and `brink`.
void oa_aas_measure_links(struct oa_aas *aas);

/// As bot_level's `locate`.
uint32_t oa_aas_locate(const struct oa_aas *aas, bot_vec point);

#endif
