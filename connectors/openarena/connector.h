// The connector as a private game uses it, and as tests do.
#ifndef CONNECTORS_OPENARENA_CONNECTOR_H
#define CONNECTORS_OPENARENA_CONNECTOR_H

#include "connectors/openarena/protocol/client.h"
#include "connectors/openarena/server/server.h"

#include <stdatomic.h>

/// A game on a private server, as its seats know it.
struct oa_shared_game {
    struct oa_server *server;
    fsm_time ends_at;                         ///< On the lockstep's clock. Zero is never.
    const char *opponents[OA_PLAYER_NUMBERS]; ///< By player number, the game's own players who must
                                              ///< be there.
    bool has_begun;                           ///< Until then the seats take no notice of snapshots.
    atomic_bool has_ended;                    ///< A seat has seen it end.
};

/// A connector's `user`.
struct oa_seat;

/// Connects a bot and loads the map. If the game has begun, the bot also enters it. `shared`
/// must outlive the connector.
bot_status oa_connector_join(struct oa_shared_game *shared, const bot_join_options *options,
                             bot_connector *connector, bot_error *error);

/// Before the game has begun: answers the last step, and does nothing else.
bot_status oa_seat_stand_by(struct oa_seat *seat, bot_error *error);

/// Before the game has begun: appears in the level, in its team, in the next step.
bot_status oa_seat_enter(struct oa_seat *seat, bot_error *error);

/// As the game has begun: takes in the first tick, and fails unless everyone is in it.
bot_status oa_seat_confirm(struct oa_seat *seat, bot_error *error);

/// Has `call` called last of all when the connector is closed.
void oa_seat_on_leaving(struct oa_seat *seat, void (*call)(void *user), void *user);

/// For sending the game's own commands, as a test does that places a player with `setviewpos`.
/// `connector` must be one that joined OpenArena.
struct oa_client *oa_connector_client(const bot_connector *connector);

#endif
