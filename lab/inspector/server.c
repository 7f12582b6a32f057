#include "lab/inspector/server.h"

#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/net/http_server.h"
#include "lab/inspector/routes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define SCHEME "http://"
#define PATIENCE FSM_SECONDS(10)

enum {
    HTTP_PORT = 80,
    MAX_HEADER_BYTES = 64 * 1024, ///< A browser sends the cookies of every port on localhost.
    MAX_CONNECTIONS = 32,
};

struct inspector_server {
    struct feed *feed;
    struct control *control;
    struct listener listener;
    struct http_server *daemon;
    char url[sizeof SCHEME "127.0.0.1:65535/"];
    atomic_bool is_used;
};

static bool is_host(const char *host, const char *name, uint16_t port)
{
    char with_port[sizeof "127.0.0.1:65535"];
    snprintf(with_port, sizeof with_port, "%s:%u", name, port);
    return c_strcasecmp(host, with_port) == 0 ||
           (port == HTTP_PORT && c_strcasecmp(host, name) == 0);
}

/// Why a request may come from another site's page; or NULL. One that has had its own name pointed
/// at this machine is given away by Host, and any other by what the browser says of its origin.
static const char *objection(struct MHD_Connection *connection, uint16_t port)
{
    const char *host = request_header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = request_header(connection, MHD_HTTP_HEADER_ORIGIN);
    const char *site = request_header(connection, "Sec-Fetch-Site");
    if (!host || !(is_host(host, "127.0.0.1", port) || is_host(host, "localhost", port))) {
        return "the Host must be 127.0.0.1 or localhost, with the inspector's port";
    }
    if (origin && (strncmp(origin, SCHEME, strlen(SCHEME)) != 0 ||
                   c_strcasecmp(origin + strlen(SCHEME), host) != 0)) {
        return "the Origin must be the inspector's own page";
    }
    if (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0) {
        return "another site may not lead here; type or paste the address";
    }
    return NULL;
}

static enum MHD_Result admit(struct inspector_server *server, struct MHD_Connection *connection,
                             void **state)
{
    const char *reason = objection(connection, server->listener.port);
    const char *length = request_header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (reason) {
        return routes_refuse(connection, MHD_HTTP_FORBIDDEN, reason);
    }
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES) {
        return routes_refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE,
                             "a body may have at most 4 KiB");
    }
    struct request *request = *state = malloc(sizeof *request);
    if (!request) {
        return MHD_NO;
    }
    *request = (struct request){server->feed, server->control, connection};
    server->is_used = true;
    return MHD_YES;
}

/// A body in chunks cannot be answered before its end, so at the limit its connection is closed.
static enum MHD_Result take_bytes(struct request *request, const char *bytes, size_t *size)
{
    if (*size > sizeof request->body - request->size) {
        return MHD_NO;
    }
    memcpy(request->body + request->size, bytes, *size);
    request->size += *size;
    *size = 0;
    return MHD_YES;
}

static enum MHD_Result on_call(void *server, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *bytes,
                               size_t *size, void **state)
{
    (void)version;
    struct request *request = *state;
    if (!request) {
        return admit(server, connection, state);
    }
    request->method = method;
    request->path = path;
    locale_t process_wide = c_locale_enter(); // which a bot may set
    enum MHD_Result result = *size ? take_bytes(request, bytes, size) : routes_answer(request);
    c_locale_leave(process_wide);
    return result;
}

static void on_end(void *server, void *request)
{
    (void)server;
    free(request);
}

static bot_status start(struct inspector_server *server, uint16_t port, bot_error *error)
{
    bot_status status = from_os(listener_open("127.0.0.1", port, &server->listener), error);
    if (status != BOT_OK) {
        return status;
    }
    snprintf(server->url, sizeof server->url, SCHEME "127.0.0.1:%u/", server->listener.port);
    struct http_server_options options = {
        .threads = HTTP_SERVER_ONE_THREAD,
        .max_connections = MAX_CONNECTIONS,
        .max_header_bytes = MAX_HEADER_BYTES,
        .patience = PATIENCE,
        .on_call = on_call,
        .on_end = on_end,
        .user = server,
    };
    return http_server_start(&server->listener, &options, &server->daemon, error);
}

bot_status inspector_server_create(struct feed *feed, struct control *control, uint16_t port,
                                   struct inspector_server **server, bot_error *error)
{
    *server = calloc(1, sizeof **server);
    if (!*server) {
        return out_of_memory(error);
    }
    (*server)->feed = feed;
    (*server)->control = control;
    bot_status status = start(*server, port, error);
    if (status != BOT_OK) {
        free(*server);
        *server = NULL;
    }
    return status;
}

void inspector_server_destroy(struct inspector_server *server)
{
    if (server) {
        http_server_stop(server->daemon);
        free(server);
    }
}

const char *inspector_server_url(const struct inspector_server *server)
{
    return server->url;
}

bool inspector_server_is_used(const struct inspector_server *server)
{
    return server->is_used;
}
