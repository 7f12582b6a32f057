// A private server: the game's own program, with a library preloaded that puts it in lockstep.
#ifndef CONNECTORS_OPENARENA_SERVER_H
#define CONNECTORS_OPENARENA_SERVER_H

#include "connectors/openarena/archives.h"
#include "connectors/openarena/lockstep.h"

#include <stdio.h>

/// Names the server's program, if that is not `openarena-server` in PATH or /usr/games.
#define OA_SERVER_VARIABLE "BOTWRIGHT_OPENARENA_SERVER"

/// A server gets this long to start, and again to load a map or players; or the options' timeout,
/// if that is longer.
#define OA_START_SECONDS 20

struct oa_server;

/// Returns once it is ready for commands. It has no map yet.
bot_status oa_server_start(const struct oa_archives *archives, const bot_join_options *options,
                           struct oa_server **server, bot_error *error);

/// It lasts as long as the server.
struct oa_lockstep *oa_server_lockstep(const struct oa_server *server);

/// Takes a step in which the server carries out the commands that it was given, and fails if it
/// reports an error.
bot_status oa_server_carry_out(struct oa_server *server, bot_error *error);

/// Adds to a failure's message the error that the server has printed, if it has, and returns
/// `status`. NULL adds nothing.
bot_status oa_server_explain(const struct oa_server *server, bot_status status, bot_error *error);

/// Opens its games.log to read. The caller closes it.
bot_status oa_server_open_log(const struct oa_server *server, FILE **log, bot_error *error);

/// Lets its log take the place of an earlier one at the options' `log_path`, as the game begins.
bot_status oa_server_commit_log(struct oa_server *server, bot_error *error);

/// NULL does nothing.
void oa_server_stop(struct oa_server *server);

#endif
