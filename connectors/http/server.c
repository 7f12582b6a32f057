// Serving a session with libmicrohttpd: a thread to each connection, which may wait for a tick.
#include "bot/errors.h"
#include "connectors/arena_server.h"
#include "connectors/http/routes.h"
#include "connectors/net/http_server.h"
#include "os/clock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE FSM_SECONDS(30)
#define MAX_BODY_BYTES 4096
#define TOO_LARGE "a body may have at most 4096 bytes"

enum {
    MAX_CONNECTIONS = 2 * ARENA_MAX_PLAYERS,
    MAX_HEADER_BYTES = 16 * 1024,
};

struct arena_server {
    struct session *session;
    struct listener listener;
    struct http_server *daemon;
    atomic_int open_requests;
};

/// A request's body, as it comes in.
struct upload {
    size_t size; ///< Of all that came, which may be more than was kept.
    char bytes[MAX_BODY_BYTES];
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct http_reply reply)
{
    char *text = reply.body;
    size_t size = text ? strlen(text) + 1 : 0;
    if (text) {
        text[size - 1] = '\n';
    }
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, text, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        free(text);
        return MHD_NO;
    }
    if (text) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    } else if (reply.code != HTTP_NO_CONTENT) {
        reply.code = HTTP_SERVER_ERROR;
    }
    if (reply.allow) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, reply.allow);
    }
    enum MHD_Result result = MHD_queue_response(connection, reply.code, response);
    MHD_destroy_response(response);
    return result;
}

/// Refuses at once what the headers rule out, so that no body need be read for it.
static enum MHD_Result begin(struct arena_server *server, struct MHD_Connection *connection,
                             void **state)
{
    const char *objection =
        http_server_objection(&server->listener, header(connection, MHD_HTTP_HEADER_ORIGIN),
                              header(connection, MHD_HTTP_HEADER_HOST));
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (objection) {
        return send_reply(connection, http_refusal(HTTP_FORBIDDEN, objection));
    }
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES) {
        return send_reply(connection, http_refusal(HTTP_TOO_LARGE, TOO_LARGE));
    }
    *state = calloc(1, sizeof(struct upload));
    server->open_requests += *state != NULL;
    return *state ? MHD_YES : MHD_NO;
}

/// A body in chunks shows its size only as it comes, and can be answered only at its end. One that
/// goes on far past the limit has its connection closed.
static enum MHD_Result receive(struct upload *upload, const char *bytes, size_t *size)
{
    if (upload->size + *size <= MAX_BODY_BYTES) {
        memcpy(upload->bytes + upload->size, bytes, *size);
    }
    upload->size += *size;
    *size = 0;
    return upload->size / MAX_BODY_BYTES < 16 ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *size, void **state)
{
    (void)version;
    struct arena_server *server = user;
    struct upload *upload = *state;
    if (!upload) {
        return begin(server, connection, state);
    }
    if (*size > 0) {
        return receive(upload, bytes, size);
    }
    if (upload->size > MAX_BODY_BYTES) {
        return send_reply(connection, http_refusal(HTTP_TOO_LARGE, TOO_LARGE));
    }
    struct http_request request = {
        .method = method,
        .path = path,
        .wait_ms = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "wait_ms"),
        .events = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "events"),
        .body = upload->bytes,
        .body_size = upload->size,
    };
    return send_reply(connection, http_route(server->session, &request));
}

static void on_completed(void *user, void *upload)
{
    struct arena_server *server = user;
    server->open_requests--;
    free(upload);
}

static bot_status start_daemon(struct arena_server *server, bot_error *error)
{
    struct http_server_options options = {
        .threads = HTTP_SERVER_THREAD_EACH,
        .max_connections = MAX_CONNECTIONS,
        .max_header_bytes = MAX_HEADER_BYTES,
        .patience = PATIENCE,
        .on_call = on_request,
        .on_end = on_completed,
        .user = server,
    };
    return http_server_start(&server->listener, &options, &server->daemon, error);
}

bot_status http_service_start(const bot_server *served, struct listener listener, void **service,
                              bot_error *error)
{
    struct arena_server *server = calloc(1, sizeof *server);
    if (!server) {
        close(listener.socket);
        return out_of_memory(error);
    }
    server->session = served->session;
    server->listener = listener;
    bot_status status = start_daemon(server, error);
    if (status != BOT_OK) {
        free(server);
        return status;
    }
    *service = server;
    return BOT_OK;
}

/// Gives the last replies a second to get out, since stopping the daemon cuts them off.
static void drain(const struct arena_server *server)
{
    fsm_time deadline = clock_now() + FSM_SECONDS(1);
    while (server->open_requests > 0 && clock_now() < deadline) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

void http_service_stop(void *service)
{
    struct arena_server *server = service;
    session_stop(server->session);
    drain(server);
    http_server_stop(server->daemon);
    free(server);
}
