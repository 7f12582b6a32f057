// Requests to the served arena, as libmicrohttpd hands them over. Each has four lines:
//
//     METHOD PATH?WAIT_MS
//     ORIGIN
//     HOST
//     BODY
//
// A path of one digit stands for that of a seat which has been taken.
#include "connectors/http/routes.h"
#include "connectors/net/http_server.h"
#include "tests/fuzz/arena_server.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEATS = 4
};

struct visit {
    bot_server *server;
    char seats[SEATS][64];
    size_t seat_count;
};

static void check_headers(struct fuzz_input *input)
{
    char *origin = fuzz_string(fuzz_take_until(input, "\n"));
    char *host = fuzz_string(fuzz_take_until(input, "\n"));
    http_server_objection(&(struct listener){.port = 80, .is_loopback = true},
                          *origin ? origin : NULL, *host ? host : NULL);
    free(origin);
    free(host);
}

/// Nobody else is going to move, so a wait that would be granted is cut to nothing.
static const char *without_waiting(const char *wait_ms)
{
    long wait = strtol(wait_ms, NULL, 10);
    return wait > 0 && wait <= HTTP_MAX_WAIT_MS ? "0" : wait_ms;
}

static void ask(struct visit *visit, struct fuzz_input *input)
{
    struct fuzz_input line = fuzz_take_until(input, "\n");
    char *method = fuzz_string(fuzz_take_until(&line, " "));
    char *path = fuzz_string(fuzz_take_until(&line, "?"));
    char *wait_ms = fuzz_string(line);
    check_headers(input);
    struct fuzz_input body = fuzz_take_until(input, "\n");
    bool is_seat = *path >= '0' && *path < '0' + SEATS && !path[1];
    struct http_request request = {method, is_seat ? visit->seats[*path - '0'] : path,
                                   without_waiting(wait_ms), (const char *)body.bytes, body.size};
    struct http_reply reply = http_route(visit->server->session, &request);
    FUZZ_REQUIRE(reply.code != HTTP_SERVER_ERROR);
    json_t *json = json_loads(reply.body, 0, NULL);
    FUZZ_REQUIRE(reply.code == HTTP_NO_CONTENT || json);
    if (reply.code == HTTP_CREATED) {
        snprintf(visit->seats[visit->seat_count++ % SEATS], sizeof *visit->seats,
                 HTTP_SEATS_PATH "/%s", json_string_value(json_object_get(json, "token")));
    }
    json_decref(json);
    free(reply.body);
    free(method);
    free(path);
    free(wait_ms);
}

static bool run(struct fuzz_input input)
{
    struct visit visit = {arena_server_create()};
    while (input.size) {
        ask(&visit, &input);
    }
    bool has_played = session_status(visit.server->session).tick > 0;
    bot_server_destroy(visit.server);
    return has_played;
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(fuzz_text("GET /v1/game\nhttp://localhost:80\n[::1]:80\n\n"
                   "POST /v1/seats\n\n127.0.0.1:80\n{\"name\":\"Ad\\u00e9\",\"team\":\"red\"}\n"
                   "GET 0?0\n\nlocalhost\n\n"
                   "POST /v1/seats\n\n\n\n"
                   "POST 0\n\n\n{\"move\":[1,0.5],\"yaw\":90,\"pitch\":-5,\"fire\":true}\n"
                   "GET 1?10\n\n\n\n"
                   "POST 1\n\n\n{\"weapon\":2,\"say\":\"hello\"}\n"
                   "GET 0?0\n\n\n\n"
                   "DELETE 1\n\n\n\n"
                   "POST 0\n\n\n{\"move\":[-1,0]}\n"
                   "GET 0?0\n\n\n\n"));
}

FUZZ_TARGET(http_server, run, sow, .words = "\\u0000 \\ud800 \\n \xC3\xA9 \"blue\" \"none\" false")
