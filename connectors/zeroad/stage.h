// Resets a game to a built-in scenario.
#ifndef CONNECTORS_ZEROAD_STAGE_H
#define CONNECTORS_ZEROAD_STAGE_H

#include "connectors/zeroad/plan.h"
#include "connectors/zeroad/remote.h"

/// A game that is not our private one lacks our field, and gets the middle of its own empty map.
bot_status za_stage(const struct za_remote *remote, const struct za_plan *plan, bool is_private,
                    bot_error *error);

#endif
