// The connector's end of a TCP connection. Every wait here can be cancelled, and has a limit.
#ifndef CONNECTORS_GAMEBOTS_SOCKET_H
#define CONNECTORS_GAMEBOTS_SOCKET_H

#include "connectors/gamebots/wire.h"
#include "connectors/net/address.h"

#include <botwright/connectors.h>

struct gb_socket {
    int fd; ///< -1 while it is closed.
    const bot_join_options *options;
    fsm_time heard_at;
    struct gb_reader in;
    struct gb_writer out;
};

/// Closes it first, if it is open.
bot_status gb_socket_open(struct gb_socket *socket, const struct address *address,
                          bot_error *error);

/// Sends what it can of `out`, and reads what comes within `wait`, or within 50 ms if that is less.
/// Fails with BOT_ERROR_TIMEOUT once nothing has come for the options' timeout.
bot_status gb_socket_exchange(struct gb_socket *socket, fsm_time wait, bool *has_read,
                              bot_error *error);

/// Sends what it can of `out` without waiting. A broken connection is left for reading to find,
/// since the server's last words may explain it.
bot_status gb_socket_flush(struct gb_socket *socket, bot_error *error);

/// Waits, with or without a connection.
bot_status gb_socket_rest(const struct gb_socket *socket, fsm_time wait, bot_error *error);

void gb_socket_close(struct gb_socket *socket);

#endif
