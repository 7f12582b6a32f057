// From a bot's command to the keys and the mouse.
#ifndef CONNECTORS_OPENARENA_CONTROLS_H
#define CONNECTORS_OPENARENA_CONTROLS_H

#include "connectors/openarena/client.h"

/// The move that answers the snapshot from which `self` was observed, and follows `last`.
struct oa_move oa_controls_move(const bot_command *command, const bot_self *self,
                                const struct oa_snapshot *snapshot, const struct oa_move *last);

#endif
