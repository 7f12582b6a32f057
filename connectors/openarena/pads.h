// Jump pads that a map's .aas file lacks, or is wrong about because gravity has changed.
#ifndef CONNECTORS_OPENARENA_PADS_H
#define CONNECTORS_OPENARENA_PADS_H

#include "connectors/openarena/aas.h"
#include "connectors/openarena/bsp.h"
#include "connectors/openarena/state.h"

/// The server aims its pads as a round begins, and they throw no differently if gravity changes.
struct oa_gravity {
    float now;
    float at_start;
};

/// The gravity that the pads among the baselines are aimed for; the usual if there are none.
float oa_pads_gravity(const struct oa_bsp *bsp, const struct oa_entity *baselines);

/// Gives each such pad links to where its throw can end.
bot_status oa_pads_link(struct oa_aas *aas, const struct oa_bsp *bsp, struct oa_gravity gravity,
                        bot_error *error);

#endif
