// libmicrohttpd as all our HTTP servers run it: with limits that no client can stretch. Its own
// timeout would begin anew with every byte.
#ifndef CONNECTORS_NET_HTTP_SERVER_H
#define CONNECTORS_NET_HTTP_SERVER_H

#include "os/listener.h"

#include <botwright/bot/base.h>

#include <microhttpd.h>

/// Where the callbacks run.
enum http_server_threads {
    HTTP_SERVER_NO_THREAD, ///< In http_server_run().
    HTTP_SERVER_ONE_THREAD,
    HTTP_SERVER_THREAD_EACH, ///< On a thread for each connection, where they may wait.
};

struct http_server_options {
    enum http_server_threads threads;
    /// One more closes the connection that has kept the server waiting for longest.
    unsigned max_connections;
    size_t max_header_bytes;
    /// A client has this long to send a request's headers, counted from its arrival or its last
    /// reply, and as long again to send the body and read the reply.
    fsm_time patience;

    /// May be NULL. Is told a request's target before its headers, and returns its state.
    void *(*on_target)(void *user, const char *target, struct MHD_Connection *connection);
    MHD_AccessHandlerCallback on_call;
    /// For each request that was given a state, however it has ended.
    void (*on_end)(void *user, void *state);
    void *user;
};

struct http_server;

/// Takes the listener's socket over, also on failure.
bot_status http_server_start(const struct listener *listener,
                             const struct http_server_options *options,
                             struct http_server **http_server, bot_error *error);
void http_server_stop(struct http_server *http_server);

/// Why a request with these Origin and Host headers, each of which may be NULL, must be refused; or
/// NULL.
const char *http_server_objection(const struct listener *listener, const char *origin,
                                  const char *host);

// Without a thread: http_server_run() is due when the descriptor can be read, or there is work
// left.

int http_server_descriptor(const struct http_server *http_server);
bool http_server_has_work_left(const struct http_server *http_server);
void http_server_run(struct http_server *http_server);

#endif
