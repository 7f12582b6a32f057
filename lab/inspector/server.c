// The inspector's HTTP server: on loopback, on a thread of its own, and for its own page alone.
#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/net/http_server.h"
#include "lab/common/blob.h"
#include "lab/inspector/inspector.h"
#include "os/clock.h"

#include <inttypes.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

// What the inspector answers to each request. docs/architecture.md lists the routes.

#define MAX_BODY_BYTES 4096

#define TOKEN_SIZE (32 + 1)

/// What is known of the pages that read the feed.
struct readers {
    char run[TOKEN_SIZE];          ///< Tells this command from a later one on the same port.
    _Atomic fsm_time asked_at;     ///< When the feed was last asked for.
    _Atomic fsm_time caught_up_at; ///< When it was last asked for, and had nothing new.
};

struct request {
    struct feed *feed;
    struct control *control;
    struct readers *readers;
    struct MHD_Connection *connection;
    const char *method, *path;
    size_t size;
    char body[MAX_BODY_BYTES];
};

static const char *request_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

#define JSON_TYPE "application/json"
#define FEED_PIECE ((size_t)2 * 1024 * 1024)
#define MAX_DIGITS 18
#define POLICY                                                                         \
    "default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; img-src data:; " \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

struct header {
    const char *name, *value;
};

#define HEADERS(...) ((const struct header[]){__VA_ARGS__, {0}})

static bool add_headers(struct MHD_Response *response, const struct header *headers)
{
    while (headers->name && MHD_add_response_header(response, headers->name, headers->value)) {
        headers++;
    }
    return !headers->name;
}

/// Closes `body` and takes its bytes over.
static enum MHD_Result reply(struct MHD_Connection *connection, unsigned code,
                             struct blob_stream *body, const struct header *headers)
{
    struct MHD_Response *response =
        blob_stream_close(body)
            ? MHD_create_response_from_buffer(body->size, body->bytes, MHD_RESPMEM_MUST_FREE)
            : NULL;
    if (!response) {
        free(body->bytes);
        return MHD_NO;
    }
    bool is_queued =
        add_headers(response, headers) &&
        add_headers(response,
                    HEADERS({"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"},
                            {"Cross-Origin-Resource-Policy", "same-origin"})) &&
        MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return is_queued ? MHD_YES : MHD_NO;
}

/// Releases `json`. `allowed` is the method that should have been used, or NULL.
static enum MHD_Result reply_json(struct MHD_Connection *connection, unsigned code, json_t *json,
                                  const char *allowed)
{
    struct blob_stream body;
    if (blob_stream_open(&body)) {
        json_dumpf(json, body.out, JSON_COMPACT);
    }
    json_decref(json);
    return reply(connection, code, &body,
                 HEADERS({"Content-Type", JSON_TYPE}, {allowed ? "Allow" : NULL, allowed}));
}

/// Answers `{"error": reason}`.
static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *reason)
{
    char safe[FSM_MESSAGE_SIZE];
    bot_text_copy(safe, sizeof safe, reason);
    return reply_json(connection, code, json_pack("{ss}", "error", safe), NULL);
}

static bool make_token(char token[static TOKEN_SIZE])
{
    uint64_t random[2];
    return getrandom(random, sizeof random, 0) == sizeof random &&
           snprintf(token, TOKEN_SIZE, "%016" PRIx64 "%016" PRIx64, random[0], random[1]) > 0;
}

static enum MHD_Result get_page(const struct request *request)
{
    char nonce[TOKEN_SIZE];
    char policy[sizeof POLICY + 2 * sizeof nonce];
    struct blob_stream body;
    if (!make_token(nonce) || !blob_stream_open(&body)) {
        return MHD_NO;
    }
    snprintf(policy, sizeof policy, POLICY, nonce, nonce);
    page_write(nonce, request->readers->run, body.out);
    return reply(
        request->connection, MHD_HTTP_OK, &body,
        HEADERS({"Content-Type", "text/html; charset=utf-8"}, {"Content-Security-Policy", policy}));
}

static enum MHD_Result get_feed(const struct request *request)
{
    const char *from =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "from");
    if (from && (!*from || strlen(from) > MAX_DIGITS || from[strspn(from, "0123456789")])) {
        return refuse(request->connection, MHD_HTTP_BAD_REQUEST,
                      "\"from\" must be a line's number, from 0");
    }
    uint64_t first = from ? strtoull(from, NULL, 10) : 0, next = first;
    fsm_time now = clock_now();
    request->readers->asked_at = now;
    struct blob_stream body;
    bool has_more =
        blob_stream_open(&body) && feed_read(request->feed, &next, FEED_PIECE, body.out);
    if (next == first) {
        request->readers->caught_up_at = now;
    }
    char number[sizeof "18446744073709551615"];
    snprintf(number, sizeof number, "%" PRIu64, next);
    return reply(request->connection, MHD_HTTP_OK, &body,
                 HEADERS({"Content-Type", "application/x-ndjson"}, {"X-Next", number},
                         {has_more ? "X-More" : NULL, "1"}));
}

static enum MHD_Result get_status(const struct request *request)
{
    return reply_json(request->connection, MHD_HTTP_OK, control_status(request->control), NULL);
}

static bot_status run_control_order(struct control *control, json_t *order, bot_error *error)
{
    static const char *const verbs[] = {
        [CONTROL_PAUSE] = "pause", [CONTROL_RESUME] = "resume", [CONTROL_STEP] = "step"};
    const char *verb = "";
    json_unpack(order, "{ss}", "do", &verb);
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strcmp(verb, verbs[i]) == 0) {
            return control_give(control, (enum control_order)i, error);
        }
    }
    const char *state;
    int on;
    if (strcmp(verb, "break") == 0 &&
        json_unpack(order, "{ss sb}", "state", &state, "on", &on) == 0) {
        return control_set_break(control, state, on, error);
    }
    bot_setting setting;
    if (strcmp(verb, "set") == 0 &&
        json_unpack(order, "{ss sF}", "name", &setting.name, "value", &setting.value) == 0) {
        return control_ask_to_set(control, setting, error);
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "the body must be a JSON object whose \"do\" is \"pause\", \"resume\", "
                    "\"step\", \"break\" with a \"state\" and a boolean \"on\", or \"set\" with a "
                    "\"name\" and a number \"value\"");
}

/// Another site's form can post a few types without asking first, and this is none of them.
static bool is_json(const char *type)
{
    size_t length = strlen(JSON_TYPE);
    return type && strcspn(type, "; ") == length && strncasecmp(type, JSON_TYPE, length) == 0;
}

static enum MHD_Result post_control(const struct request *request)
{
    if (!is_json(request_header(request->connection, MHD_HTTP_HEADER_CONTENT_TYPE))) {
        return refuse(request->connection, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                      "the Content-Type must be " JSON_TYPE);
    }
    json_t *order = json_loadb(request->body, request->size, 0, NULL);
    bot_error error;
    bot_status status = run_control_order(request->control, order, &error);
    json_decref(order);
    if (status == BOT_OK) {
        return get_status(request);
    }
    return refuse(request->connection,
                  status == BOT_ERROR_UNSUPPORTED ? MHD_HTTP_CONFLICT : MHD_HTTP_BAD_REQUEST,
                  error.message);
}

static const struct route {
    const char *method, *path;
    enum MHD_Result (*answer)(const struct request *request);
} routes[] = {
    {"GET", "/", get_page},
    {"GET", "/feed", get_feed},
    {"GET", "/status", get_status},
    {"POST", "/control", post_control},
    {0},
};

/// For a request that has come in whole.
static enum MHD_Result answer_request(const struct request *request)
{
    const struct route *route = routes;
    while (route->path && strcmp(route->path, request->path) != 0) {
        route++;
    }
    if (!route->path) {
        return refuse(request->connection, MHD_HTTP_NOT_FOUND,
                      "there are only /, /feed, /status and /control");
    }
    bool is_head = strcmp(request->method, MHD_HTTP_METHOD_HEAD) == 0;
    if (strcmp(route->method, is_head ? MHD_HTTP_METHOD_GET : request->method) != 0) {
        return reply_json(request->connection, MHD_HTTP_METHOD_NOT_ALLOWED,
                          json_pack("{ss+}", "error", "this path takes only ", route->method),
                          route->method);
    }
    const char *run =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "run");
    if (run && strcmp(run, request->readers->run) != 0) {
        return refuse(request->connection, MHD_HTTP_GONE, "another command has this address now");
    }
    return route->answer(request);
}

// Accepting requests

#define SCHEME "http://"
#define PATIENCE FSM_SECONDS(10)
#define READER_SILENCE FSM_SECONDS(2) // after which a page counts as closed
#define LEAST_DRAIN FSM_MS(250)       // for any other page than the first to catch up
#define MOST_DRAIN FSM_MS(1500)

enum {
    HTTP_PORT = 80,
    MAX_HEADER_BYTES = 64 * 1024, ///< A browser sends the cookies of every port on localhost.
    MAX_CONNECTIONS = 32,
};

struct inspector_server {
    struct feed *feed;
    struct control *control;
    struct readers readers;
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
static const char *cross_site_reason(struct MHD_Connection *connection, uint16_t port)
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

static enum MHD_Result begin_request(struct inspector_server *server,
                                     struct MHD_Connection *connection, void **state)
{
    const char *reason = cross_site_reason(connection, server->listener.port);
    const char *length = request_header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (reason) {
        return refuse(connection, MHD_HTTP_FORBIDDEN, reason);
    }
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES) {
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, "a body may have at most 4 KiB");
    }
    struct request *request = *state = malloc(sizeof *request);
    if (!request) {
        return MHD_NO;
    }
    *request = (struct request){server->feed, server->control, &server->readers, connection};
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
        return begin_request(server, connection, state);
    }
    request->method = method;
    request->path = path;
    locale_t process_wide = c_locale_enter(); // A bot may have set the process's locale.
    enum MHD_Result result = *size ? take_bytes(request, bytes, size) : answer_request(request);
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
    if (!make_token(server->readers.run)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "the system gives no random numbers");
    }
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

void inspector_server_drain(struct inspector_server *server)
{
    const struct readers *readers = &server->readers;
    fsm_time start = clock_now();
    if (!readers->asked_at || start - readers->asked_at > READER_SILENCE) {
        return;
    }
    clock_sleep_until(start + LEAST_DRAIN, NULL, NULL);
    while (readers->caught_up_at < start && clock_now() < start + MOST_DRAIN) {
        clock_sleep_until(clock_now() + FSM_MS(20), NULL, NULL);
    }
}

bool inspector_server_is_used(const struct inspector_server *server)
{
    return server->is_used;
}
