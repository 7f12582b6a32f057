#include "connectors/system/daemon.h"

#include "connectors/system/doorman.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct daemon {
    struct daemon_options options;
    struct doorman *doorman;
    struct MHD_Daemon *mhd;
};

/// What is kept about a connection.
struct caller {
    struct visit *visit;
    bool has_sent_headers; ///< Of the request under way.
};

static struct caller *admit(struct daemon *daemon, struct MHD_Connection *connection)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct caller *caller = calloc(1, sizeof *caller);
    if (!caller || !(caller->visit = visit_begin(daemon->doorman, socket))) {
        shutdown(socket, SHUT_RDWR);
        free(caller);
        return NULL;
    }
    return caller;
}

static void on_connection(void *daemon, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code)
{
    struct caller *caller = *context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = admit(daemon, connection);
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
    const struct daemon *daemon = user;
    struct caller *caller = caller_of(connection);
    if (!caller) {
        return MHD_NO;
    }
    if (!caller->has_sent_headers) {
        caller->has_sent_headers = true;
        visit_renew(caller->visit);
    }
    visit_hold(caller->visit);
    enum MHD_Result result = daemon->options.on_call(daemon->options.user, connection, path, method,
                                                     version, bytes, size, state);
    visit_resume(caller->visit);
    return result;
}

static void on_end(void *user, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode code)
{
    (void)code;
    const struct daemon *daemon = user;
    struct caller *caller = caller_of(connection);
    if (*state) {
        daemon->options.on_end(daemon->options.user, *state);
        *state = NULL;
    }
    if (caller) {
        caller->has_sent_headers = false;
        visit_renew(caller->visit);
    }
}

static struct MHD_Daemon *start_mhd(struct daemon *daemon, int socket)
{
    static const unsigned flags[] = {
        [DAEMON_NO_THREAD] = MHD_USE_EPOLL,
        [DAEMON_ONE_THREAD] = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        [DAEMON_THREAD_EACH] =
            MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | MHD_USE_THREAD_PER_CONNECTION,
    };
    const struct daemon_options *options = &daemon->options;
    // Its own limit leaves room for those that are shown out and not yet closed.
    return MHD_start_daemon(flags[options->threads], 0, NULL, NULL, on_call, daemon,        //
                            MHD_OPTION_LISTEN_SOCKET, socket,                               //
                            MHD_OPTION_CONNECTION_LIMIT, 2 * options->max_connections,      //
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, options->max_header_bytes,  //
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, daemon,            //
                            MHD_OPTION_URI_LOG_CALLBACK, options->on_target, options->user, //
                            MHD_OPTION_NOTIFY_COMPLETED, on_end, daemon, MHD_OPTION_END);
}

bot_status daemon_start(const struct listener *listener, const struct daemon_options *options,
                        struct daemon **daemon, bot_error *error)
{
    struct doorman *doorman = doorman_create(options->max_connections, options->patience);
    struct daemon *made = doorman ? malloc(sizeof *made) : NULL;
    if (made) {
        *made = (struct daemon){*options, doorman};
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
    *daemon = made;
    return BOT_OK;
}

void daemon_stop(struct daemon *daemon)
{
    MHD_stop_daemon(daemon->mhd);
    doorman_destroy(daemon->doorman);
    free(daemon);
}

int daemon_descriptor(const struct daemon *daemon)
{
    return MHD_get_daemon_info(daemon->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

bool daemon_has_work_left(const struct daemon *daemon)
{
    MHD_UNSIGNED_LONG_LONG due_ms;
    return MHD_get_timeout(daemon->mhd, &due_ms) == MHD_YES && due_ms == 0;
}

void daemon_run(struct daemon *daemon)
{
    MHD_run(daemon->mhd);
}
