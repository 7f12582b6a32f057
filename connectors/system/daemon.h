// libmicrohttpd as all our HTTP servers run it: with limits that no client can stretch. Its own
// timeout would begin anew with every byte.
#ifndef CONNECTORS_SYSTEM_DAEMON_H
#define CONNECTORS_SYSTEM_DAEMON_H

#include "connectors/system/listener.h"

#include <microhttpd.h>

/// Where the callbacks run.
enum daemon_threads {
    DAEMON_NO_THREAD, ///< In daemon_run().
    DAEMON_ONE_THREAD,
    DAEMON_THREAD_EACH, ///< On a thread for each connection, where they may wait.
};

struct daemon_options {
    enum daemon_threads threads;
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

struct daemon;

/// Takes the listener's socket over, also on failure.
bot_status daemon_start(const struct listener *listener, const struct daemon_options *options,
                        struct daemon **daemon, bot_error *error);
void daemon_stop(struct daemon *daemon);

// Without a thread: daemon_run() is due when the descriptor can be read, or there is work left.

int daemon_descriptor(const struct daemon *daemon);
bool daemon_has_work_left(const struct daemon *daemon);
void daemon_run(struct daemon *daemon);

#endif
