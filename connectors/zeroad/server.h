// A private game on loopback.
#ifndef CONNECTORS_ZEROAD_SERVER_H
#define CONNECTORS_ZEROAD_SERVER_H

#include "connectors/zeroad/setup.h"

/// Names the game's program, if that is not `pyrogenesis` in PATH or /usr/games.
#define ZA_PROGRAM_VARIABLE "BOTWRIGHT_ZEROAD"

/// The game gets this long to start or to load a map, or the options' timeout if that is longer.
#define ZA_LOAD_TIME FSM_SECONDS(60)

struct za_server;

/// Returns once the game listens. It runs the setup's map if that is one of its own, else the
/// field.
bot_status za_server_start(const struct za_setup *setup, const bot_join_options *options,
                           struct za_server **server, bot_error *error);

uint16_t za_server_port(const struct za_server *server);

/// Notes that what the game has printed so far did it no harm. NULL does nothing.
void za_server_mark_well(struct za_server *server);

/// Adds to a failure's message how the game ended, if it has, and the first error that it printed
/// since it was last well. Returns `status`, or BOT_ERROR_CLOSED if it is dead. NULL adds nothing.
bot_status za_server_explain(const struct za_server *server, bot_status status, bot_error *error);

/// NULL does nothing.
void za_server_stop(struct za_server *server);

#endif
