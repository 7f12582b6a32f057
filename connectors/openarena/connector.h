// The connector's inner doors: for a game of several bots, and for tests.
#ifndef CONNECTORS_OPENARENA_CONNECTOR_H
#define CONNECTORS_OPENARENA_CONNECTOR_H

#include "connectors/openarena/client.h"
#include "connectors/openarena/server.h"

#include <stdatomic.h>

/// A game that several seats share, and that begins when its server's map is restarted.
struct oa_fixture {
    struct oa_server *server;
    fsm_time began_at;     ///< By the server's clock. This and the next are set before any tick.
    fsm_time time_limit;   ///< Zero is none.
    atomic_bool has_ended; ///< A seat has seen it end.
};

/// Seats a bot whose first tick will be the game's first, and tells the server's number for it.
/// The fixture must outlive the connector.
bot_status oa_connector_join(struct oa_fixture *fixture, const bot_join_options *options,
                             bot_connector *connector, int32_t *slot, bot_error *error);

/// For sending the game's own commands, as a test does that places a player with `setviewpos`.
/// `connector` must be one that joined OpenArena.
struct oa_client *oa_connector_client(const bot_connector *connector);

#endif
