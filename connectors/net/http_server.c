// Running libmicrohttpd, with a deadline for each connection.
#include "connectors/net/http_server.h"

#include "connectors/net/address.h"
#include "os/clock.h"

#include <botwright/bot/base.h>

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

// Keeps slow and idle callers from holding a server's connections. Any thread may call it.
//
// The watchdog only shuts a socket down. The server then finds it ended, and closes it.

struct watchdog;
struct deadline;

#define CHECKS 10 // that the watchdog makes within one `patience`

struct deadline {
    LIST_ENTRY(deadline) link;
    struct watchdog *watchdog;
    int socket;
    fsm_time due_at;
    fsm_time paused_at; ///< Zero unless it is paused.
    bool is_shut_down;
};

struct watchdog {
    size_t max_connections;
    fsm_time patience;
    pthread_t thread;

    pthread_mutex_t lock; ///< Over the deadlines and all below.
    pthread_cond_t stop;
    bool is_stopping;
    LIST_HEAD(, deadline) deadlines;
    size_t count; ///< Of those not shut down.
};

static bool is_running(const struct deadline *deadline)
{
    return !deadline->paused_at && !deadline->is_shut_down;
}

static void shut_down(struct deadline *deadline)
{
    shutdown(deadline->socket, SHUT_RDWR);
    deadline->is_shut_down = true;
    deadline->watchdog->count--;
}

static void *watch(void *user)
{
    struct watchdog *watchdog = user;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->is_stopping) {
        fsm_time now = clock_now();
        for (struct deadline *each = LIST_FIRST(&watchdog->deadlines); each;
             each = LIST_NEXT(each, link)) {
            if (is_running(each) && each->due_at <= now) {
                shut_down(each);
            }
        }
        clock_wait_until(&watchdog->stop, &watchdog->lock, now + watchdog->patience / CHECKS);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

static void free_watchdog(struct watchdog *watchdog)
{
    pthread_cond_destroy(&watchdog->stop);
    pthread_mutex_destroy(&watchdog->lock);
    free(watchdog);
}

/// Starts a thread that shuts down each connection that has used up `patience`. NULL if it cannot.
static struct watchdog *watchdog_create(size_t max_connections, fsm_time patience)
{
    struct watchdog *watchdog = calloc(1, sizeof *watchdog);
    if (!watchdog) {
        return NULL;
    }
    watchdog->max_connections = max_connections;
    watchdog->patience = patience;
    pthread_mutex_init(&watchdog->lock, NULL);
    clock_init_condition(&watchdog->stop);
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog) != 0) {
        free_watchdog(watchdog);
        return NULL;
    }
    return watchdog;
}

/// Once every deadline has ended. Accepts NULL.
static void watchdog_destroy(struct watchdog *watchdog)
{
    if (watchdog) {
        pthread_mutex_lock(&watchdog->lock);
        watchdog->is_stopping = true;
        pthread_cond_signal(&watchdog->stop);
        pthread_mutex_unlock(&watchdog->lock);
        pthread_join(watchdog->thread, NULL);
        free_watchdog(watchdog);
    }
}

/// The newcomer heads the list, and so loses only if all the others are paused.
static struct deadline *first_due(struct deadline *newcomer)
{
    struct deadline *first = newcomer;
    for (struct deadline *each = newcomer; each; each = LIST_NEXT(each, link)) {
        first = is_running(each) && each->due_at <= first->due_at ? each : first;
    }
    return first;
}

/// Starts a caller's clock. If that makes one too many, the one with the least time left is shut
/// down. NULL if memory is short, and then it is this one.
static struct deadline *deadline_start(struct watchdog *watchdog, int socket)
{
    struct deadline *deadline = malloc(sizeof *deadline);
    if (!deadline) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    pthread_mutex_lock(&watchdog->lock);
    *deadline = (struct deadline){
        .watchdog = watchdog, .socket = socket, .due_at = clock_now() + watchdog->patience};
    LIST_INSERT_HEAD(&watchdog->deadlines, deadline, link);
    if (++watchdog->count > watchdog->max_connections) {
        shut_down(first_due(deadline));
    }
    pthread_mutex_unlock(&watchdog->lock);
    return deadline;
}

/// Before its socket is closed.
static void deadline_end(struct deadline *deadline)
{
    struct watchdog *watchdog = deadline->watchdog;
    pthread_mutex_lock(&watchdog->lock);
    LIST_REMOVE(deadline, link);
    watchdog->count -= !deadline->is_shut_down;
    pthread_mutex_unlock(&watchdog->lock);
    free(deadline);
}

/// Gives it the whole of the patience anew.
static void deadline_renew(struct deadline *deadline)
{
    pthread_mutex_lock(&deadline->watchdog->lock);
    deadline->due_at = clock_now() + deadline->watchdog->patience;
    pthread_mutex_unlock(&deadline->watchdog->lock);
}

/// From the one call to the other the caller waits for the server: its clock stands still, and it
/// is not shut down.
static void deadline_pause(struct deadline *deadline)
{
    pthread_mutex_lock(&deadline->watchdog->lock);
    deadline->paused_at = clock_now();
    pthread_mutex_unlock(&deadline->watchdog->lock);
}

static void deadline_resume(struct deadline *deadline)
{
    pthread_mutex_lock(&deadline->watchdog->lock);
    deadline->due_at += clock_now() - deadline->paused_at;
    deadline->paused_at = 0;
    pthread_mutex_unlock(&deadline->watchdog->lock);
}

struct http_server {
    struct http_server_options options;
    struct watchdog *watchdog;
    struct MHD_Daemon *mhd;
};

/// What is kept about a connection.
struct caller {
    struct deadline *deadline;
    bool has_sent_headers; ///< Of the request under way.
};

static struct caller *admit(struct http_server *http_server, struct MHD_Connection *connection)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct caller *caller = calloc(1, sizeof *caller);
    if (!caller || !(caller->deadline = deadline_start(http_server->watchdog, socket))) {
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
        deadline_end(caller->deadline);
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
        deadline_renew(caller->deadline);
    }
    deadline_pause(caller->deadline);
    enum MHD_Result result = http_server->options.on_call(
        http_server->options.user, connection, path, method, version, bytes, size, state);
    deadline_resume(caller->deadline);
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
        deadline_renew(caller->deadline);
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
    // Its own limit leaves room for those that are shut down and not yet closed.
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
    struct watchdog *watchdog = watchdog_create(options->max_connections, options->patience);
    struct http_server *made = watchdog ? malloc(sizeof *made) : NULL;
    if (made) {
        *made = (struct http_server){*options, watchdog};
        made->mhd = start_mhd(made, listener->socket);
    } else {
        close(listener->socket);
    }
    if (!made || !made->mhd) {
        watchdog_destroy(watchdog);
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
    watchdog_destroy(http_server->watchdog);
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
