// A served arena's replies to a bot, as libcurl hands them over.
#include "connectors/http/routes.h"
#include "tests/fuzz/arena_server.h"
#include "tests/fuzz/wire.h"

#include <stdlib.h>
#include <string.h>

static bool run(struct fuzz_input input)
{
    return wire_play_replies("http://127.0.0.1:1", input, 8);
}

/// The caller releases the reply's body. With `out`, the reply is written there too.
static json_t *ask(bot_server *server, const char *method, const char *path, const char *body,
                   FILE *out)
{
    struct http_request request = {method, path, "0", body, strlen(body)};
    struct http_reply reply = http_route(server->session, &request);
    if (out) {
        fprintf(out, "%d %s %.*s\n", reply.code, method, (int)sizeof HTTP_SEATS_PATH, path);
        fputs(reply.body ? reply.body : "", out);
        fputs(REPLY_SEPARATOR, out);
    }
    json_t *json = json_loads(reply.body, 0, NULL);
    free(reply.body);
    return json;
}

/// The first ticks of a game and its last, which have the events.
static void sow(void (*keep)(struct fuzz_input seed))
{
    char *text, seat[64];
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bot_server *server = arena_server_create();
    json_t *welcome = ask(server, "POST", HTTP_SEATS_PATH, "", out);
    snprintf(seat, sizeof seat, HTTP_SEATS_PATH "/%s",
             json_string_value(json_object_get(welcome, "token")));
    json_decref(welcome);
    fputs("202 GET \n{\"waiting_for\":\"Ada\"}" REPLY_SEPARATOR, out);
    for (int tick = 0; tick <= 40; tick++) {
        FILE *kept = tick % 10 == 0 ? out : NULL;
        json_decref(ask(server, "GET", seat, "", kept));
        json_decref(ask(server, "POST", seat, "{\"move\":[1,0],\"fire\":true}", kept));
    }
    bot_server_destroy(server);
    fclose(out);
    keep(fuzz_text(text));
    free(text);
}

FUZZ_TARGET(http_client, run, sow,
            .words =
                "{\"error\":\"no\"} 503 404 true false null \\u0000 \"deathmatch\" \"carried\" "
                "\"dropped\" \"damaged\" \"died\" \"killed\" \"picked_up\" \"chat\" "
                "{\"id\":[2000,1],\"weapon\":2,\"position\":[99,99,24],\"velocity\":[900,0,0]}")
