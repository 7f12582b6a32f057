// The connector's inner door, for a caller who must send the game's own commands, as a test does
// that places a player with `setviewpos`.
#ifndef CONNECTORS_OPENARENA_CONNECTOR_H
#define CONNECTORS_OPENARENA_CONNECTOR_H

#include "connectors/openarena/client.h"

/// `connector` must be one that joined OpenArena.
struct oa_client *oa_connector_client(const bot_connector *connector);

#endif
