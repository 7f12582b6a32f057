#include "lab/inspector/routes.h"

#include "lab/inspector/document.h"
#include "lab/inspector/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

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
static enum MHD_Result reply(struct MHD_Connection *connection, unsigned code, struct text *body,
                             const struct header *headers)
{
    struct MHD_Response *response =
        text_close(body)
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
    struct text body;
    if (text_open(&body)) {
        json_dumpf(json, body.out, JSON_COMPACT);
    }
    json_decref(json);
    return reply(connection, code, &body,
                 HEADERS({"Content-Type", JSON_TYPE}, {allowed ? "Allow" : NULL, allowed}));
}

enum MHD_Result routes_refuse(struct MHD_Connection *connection, unsigned code, const char *reason)
{
    char safe[FSM_MESSAGE_SIZE];
    bot_text_copy(safe, sizeof safe, reason);
    return reply_json(connection, code, json_pack("{ss}", "error", safe), NULL);
}

static enum MHD_Result get_page(const struct request *request)
{
    uint64_t random[2];
    char nonce[2 * sizeof random + 1];
    char policy[sizeof POLICY + 2 * sizeof nonce];
    struct text body;
    if (getrandom(random, sizeof random, 0) != sizeof random || !text_open(&body)) {
        return MHD_NO;
    }
    snprintf(nonce, sizeof nonce, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    snprintf(policy, sizeof policy, POLICY, nonce, nonce);
    document_write(nonce, body.out);
    return reply(
        request->connection, MHD_HTTP_OK, &body,
        HEADERS({"Content-Type", "text/html; charset=utf-8"}, {"Content-Security-Policy", policy}));
}

static enum MHD_Result get_feed(const struct request *request)
{
    const char *from =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "from");
    if (from && (!*from || strlen(from) > MAX_DIGITS || from[strspn(from, "0123456789")])) {
        return routes_refuse(request->connection, MHD_HTTP_BAD_REQUEST,
                             "\"from\" must be a line's number, from 0");
    }
    uint64_t next = from ? strtoull(from, NULL, 10) : 0;
    struct text body;
    bool has_more = text_open(&body) && feed_read(request->feed, &next, FEED_PIECE, body.out);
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

static bot_status obey(struct control *control, json_t *order, bot_error *error)
{
    static const char *const verbs[] = {
        [CONTROL_PAUSE] = "pause", [CONTROL_RESUME] = "resume", [CONTROL_STEP] = "step"};
    const char *verb = "";
    json_unpack(order, "{ss}", "do", &verb);
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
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
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "the body must be a JSON object whose \"do\" is \"pause\", \"resume\", "
                    "\"step\", or \"break\" with a \"state\" and a boolean \"on\"");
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
        return routes_refuse(request->connection, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                             "the Content-Type must be " JSON_TYPE);
    }
    json_t *order = json_loadb(request->body, request->size, 0, NULL);
    bot_error error;
    bot_status status = obey(request->control, order, &error);
    json_decref(order);
    if (status == BOT_OK) {
        return get_status(request);
    }
    return routes_refuse(request->connection,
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

enum MHD_Result routes_answer(const struct request *request)
{
    const struct route *route = routes;
    while (route->path && strcmp(route->path, request->path) != 0) {
        route++;
    }
    if (!route->path) {
        return routes_refuse(request->connection, MHD_HTTP_NOT_FOUND,
                             "there are only /, /feed, /status and /control");
    }
    bool is_head = strcmp(request->method, MHD_HTTP_METHOD_HEAD) == 0;
    if (strcmp(route->method, is_head ? MHD_HTTP_METHOD_GET : request->method) != 0) {
        return reply_json(request->connection, MHD_HTTP_METHOD_NOT_ALLOWED,
                          json_pack("{ss+}", "error", "this path takes only ", route->method),
                          route->method);
    }
    return route->answer(request);
}
