// Jump pads that a map has and its .aas file lacks.
#ifndef CONNECTORS_OPENARENA_PADS_H
#define CONNECTORS_OPENARENA_PADS_H

#include "connectors/openarena/aas.h"
#include "connectors/openarena/bsp.h"

/// Gives each such pad links to where its throw can end.
bot_status oa_pads_add_missing(struct oa_aas *aas, const struct oa_bsp *bsp, float gravity,
                               bot_error *error);

#endif
