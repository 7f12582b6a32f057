// The built-in scenarios: who stands where on an empty field.
#ifndef CONNECTORS_ZEROAD_SCENARIO_H
#define CONNECTORS_ZEROAD_SCENARIO_H

#include <botwright/bot/base.h>

#include <jansson.h>

#define ZA_DEFAULT_SCENARIO "archers"
#define ZA_SCENARIO_NAMES "archers, cavalry, mixed and village"

/// A row of like things, across the line between the two sides.
struct za_row {
    const char *type;
    int count;
    float depth; ///< From the middle of the field back towards its own side.
    float shift; ///< Of the row's centre, sideways.
};

struct za_scenario {
    const char *name;
    const struct za_row *ours, *theirs; ///< Each ends with a row that has no type.
    bool is_fight;                      ///< Armies alone: it is lost with the last unit.
};

/// NULL if none has that name.
const struct za_scenario *za_scenario_find(const char *name);

/// Returns a new array of [type, owner, x, z] in the middle of a map that is `size` metres wide,
/// for a bot that is `player`. NULL if memory is short.
json_t *za_scenario_lay_out(const struct za_scenario *scenario, int player, uint64_t seed,
                            int size);

#endif
