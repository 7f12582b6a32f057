// A private server on loopback.
#ifndef CONNECTORS_OPENARENA_SERVER_H
#define CONNECTORS_OPENARENA_SERVER_H

#include <botwright/connectors.h>

#include <stdio.h>

/// Names the server's program, if that is not `openarena-server` in PATH or /usr/games.
#define OA_SERVER_VARIABLE "BOTWRIGHT_OPENARENA_SERVER"

/// A server gets this long to start, or the options' timeout if that is longer.
#define OA_START_SECONDS 20

struct oa_server;

/// Returns once the map runs. An empty `map` is the default one.
bot_status oa_server_start(const char *map, const bot_join_options *options,
                           struct oa_server **server, bot_error *error);

uint16_t oa_server_port(const struct oa_server *server);

/// Adds to a failure's message the error that the server has printed, if it has, and returns
/// `status`. NULL adds nothing.
bot_status oa_server_explain(const struct oa_server *server, bot_status status, bot_error *error);

/// Opens its games.log to read. The caller closes it.
bot_status oa_server_open_log(const struct oa_server *server, FILE **log, bot_error *error);

/// Types a line at its console.
void oa_server_command(struct oa_server *server, const char *line);

/// Takes a second at most. NULL does nothing.
void oa_server_stop(struct oa_server *server);

#endif
