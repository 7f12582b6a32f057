// A private game's home folder, with the mod that gives it our field.
#ifndef CONNECTORS_ZEROAD_HOME_H
#define CONNECTORS_ZEROAD_HOME_H

#include "connectors/zeroad/plan.h"
#include "os/subprocess.h"

/// Within the subprocess's folder, which is the game's working folder.
#define ZA_HOME "home"

#define ZA_MOD "botwright"

/// That mod's one map, with the plan's built-in scenario on it.
#define ZA_FIELD_MAP "botwright_field"

/// The user and group as which root runs the game.
#define ZA_NOBODY 65534

bot_status za_home_furnish(const struct subprocess *subprocess, const struct za_plan *plan,
                           bot_error *error);

#endif
