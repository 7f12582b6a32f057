#include "connectors/net/http_server.h"

#include "connectors/net/address.h"
#include "connectors/net/connection_limits.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct http_server {
    struct http_server_options options;
    struct doorman *doorman;
    struct MHD_Daemon *mhd;
};

/// What is kept about a connection.
struct caller {
    struct visit *visit;
    bool has_sent_headers; ///< Of the request under way.
};

static struct caller *admit(struct http_server *http_server, struct MHD_Connection *connection)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct caller *caller = calloc(1, sizeof *caller);
    if (!caller || !(caller->visit = visit_begin(http_server->doorman, socket))) {
        shutdown(socket, SHUT_RDWR);
        free(caller);
        return NULL;
    }
    return caller;
}

static void on_connection(void *http_server, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code)
{
    struct caller *caller = *context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = admit(http_server, connection);
    } else if (caller) {
        visit_end(caller->visit);
        free(caller);
    }
}

static struct caller *caller_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static enum MHD_Result on_call(void *user, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *bytes,
                               size_t *size, void **state)
{
    const struct http_server *http_server = user;
    struct caller *caller = caller_of(connection);
    if (!caller) {
        return MHD_NO;
    }
    if (!caller->has_sent_headers) {
        caller->has_sent_headers = true;
        visit_renew(caller->visit);
    }
    visit_hold(caller->visit);
    enum MHD_Result result = http_server->options.on_call(
        http_server->options.user, connection, path, method, version, bytes, size, state);
    visit_resume(caller->visit);
    return result;
}

static void on_end(void *user, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode code)
{
    (void)code;
    const struct http_server *http_server = user;
    struct caller *caller = caller_of(connection);
    if (*state) {
        http_server->options.on_end(http_server->options.user, *state);
        *state = NULL;
    }
    if (caller) {
        caller->has_sent_headers = false;
        visit_renew(caller->visit);
    }
}

static struct MHD_Daemon *start_mhd(struct http_server *http_server, int socket)
{
    static const unsigned flags[] = {
        [HTTP_SERVER_NO_THREAD] = MHD_USE_EPOLL,
        [HTTP_SERVER_ONE_THREAD] = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        [HTTP_SERVER_THREAD_EACH] =
            MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | MHD_USE_THREAD_PER_CONNECTION,
    };
    const struct http_server_options *options = &http_server->options;
    // Its own limit leaves room for those that are shown out and not yet closed.
    return MHD_start_daemon(flags[options->threads], 0, NULL, NULL, on_call, http_server,   //
                            MHD_OPTION_LISTEN_SOCKET, socket,                               //
                            MHD_OPTION_CONNECTION_LIMIT, 2 * options->max_connections,      //
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, options->max_header_bytes,  //
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, http_server,       //
                            MHD_OPTION_URI_LOG_CALLBACK, options->on_target, options->user, //
                            MHD_OPTION_NOTIFY_COMPLETED, on_end, http_server, MHD_OPTION_END);
}

bot_status http_server_start(const struct listener *listener,
                             const struct http_server_options *options,
                             struct http_server **http_server, bot_error *error)
{
    struct doorman *doorman = doorman_create(options->max_connections, options->patience);
    struct http_server *made = doorman ? malloc(sizeof *made) : NULL;
    if (made) {
        *made = (struct http_server){*options, doorman};
        made->mhd = start_mhd(made, listener->socket);
    } else {
        close(listener->socket);
    }
    if (!made || !made->mhd) {
        doorman_destroy(doorman);
        free(made);
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot start an HTTP server on port %u",
                        listener->port);
    }
    *http_server = made;
    return BOT_OK;
}

void http_server_stop(struct http_server *http_server)
{
    MHD_stop_daemon(http_server->mhd);
    doorman_destroy(http_server->doorman);
    free(http_server);
}

int http_server_descriptor(const struct http_server *http_server)
{
    return MHD_get_daemon_info(http_server->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

bool http_server_has_work_left(const struct http_server *http_server)
{
    MHD_UNSIGNED_LONG_LONG due_ms;
    return MHD_get_timeout(http_server->mhd, &due_ms) == MHD_YES && due_ms == 0;
}

void http_server_run(struct http_server *http_server)
{
    MHD_run(http_server->mhd);
}

/// A browser names the page's origin whenever it posts, and we serve no pages of our own. A page
/// that has had its own name pointed at this machine is still given away by that name.
const char *http_server_objection(const struct listener *listener, const char *origin,
                                  const char *host)
{
    struct address address;
    if (origin) {
        return "web pages may not use this server, and so no request may have an Origin header";
    }
    if (listener->is_loopback && host &&
        (address_parse(host, 0, &address, NULL) != BOT_OK || !host_is_loopback(address.host))) {
        return "this server is on loopback, and so the Host header must be too";
    }
    return NULL;
}
