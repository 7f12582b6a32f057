// The entities from which a level's movers are worked out, kept while it loads.
#ifndef CONNECTORS_OPENARENA_MOVERS_PLAN_H
#define CONNECTORS_OPENARENA_MOVERS_PLAN_H

#include "connectors/openarena/blocks.h"
#include "connectors/openarena/movers.h"

/// An entity that has a shape or acts on another.
struct oa_part {
    const char *block;
    uint32_t model; ///< Or 0.
    char class[OA_VALUE_SIZE], name[OA_VALUE_SIZE], target[OA_VALUE_SIZE], team[OA_VALUE_SIZE];
};

struct oa_plan {
    struct oa_movers *movers;
    struct oa_part *parts;
    size_t count;
};

/// Reads the parts from the movers' map. The caller frees them, also after a failure.
bot_status oa_plan_read(struct oa_plan *plan, bot_error *error);

/// Works out what sets a mover going. All the movers must have been described.
void oa_plan_add_opener(const struct oa_plan *plan, size_t index);

/// Whether there is a `name`, and `other` is the same but for case.
bool oa_is_named(const char *name, const char *other);

/// The way a door or a button slides.
bot_vec oa_sliding_way(const char *block);

#endif
