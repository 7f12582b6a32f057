// Resets a game to a built-in scenario.
#ifndef CONNECTORS_ZEROAD_STAGE_H
#define CONNECTORS_ZEROAD_STAGE_H

#include "connectors/zeroad/plan.h"
#include "connectors/zeroad/remote.h"

/// For a private game, whose mod has the scenario as a map.
bot_status za_stage_at_home(const struct za_remote *remote, const struct za_plan *plan,
                            bot_error *error);

/// For any other: the units are made by script, in the middle of the game's own empty map. That is
/// too late for Petra, which studies a map as it loads.
bot_status za_stage_as_guest(const struct za_remote *remote, const struct za_plan *plan,
                             bot_error *error);

#endif
