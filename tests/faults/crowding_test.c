// Our servers against clients that are too many, too slow, or say too much.
#include "bot/errors.h"
#include "connectors/net/http_server.h"
#include "tests/faults/wire.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/server.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_CROWD 300
#define OVERSIZE ((size_t)2 << 20)

/// An HTTP server that the command has started.
struct site {
    struct process process;
    char url[64];
    const char *line; ///< Of a request that it grants with an empty body.
    const char *post; ///< Of one that may have a body.
};

static struct site open_site(const char *const *args, const char *line, const char *post)
{
    struct site site = {process_start(args, NULL), .line = line, .post = post};
    ck_assert_int_eq(
        sscanf(process_await(&site.process, "http://127.0.0.1:"), "%63[htp:/.0-9]", site.url), 1);
    return site;
}

/// Lasts until the next call.
static const char *request(const struct site *site, const char *line, const char *rest)
{
    static char text[512];
    const char *host = site->url + strlen("http://");
    snprintf(text, sizeof text, "%s HTTP/1.1\r\nHost: %.*s\r\n%s", line, (int)strcspn(host, "/"),
             host, rest);
    return text;
}

static void expect_service(const struct site *site)
{
    int socket = wire_call(site->url, "");
    for (const char *byte = request(site, site->line, "Content-Length: 0\r\n\r\n"); *byte; byte++) {
        ck_assert(wire_send(socket, byte, 1));
    }
    wire_await(socket, "HTTP/1.1 200");
    close(socket);
}

/// Fills the server with requests that stop in their headers or their bodies, and a few more.
static void expect_room_among(const struct site *site, int limit)
{
    int crowd[MAX_CROWD], extra = 8;
    for (int i = 0; i < limit + extra; i++) {
        const char *rest = i % 2 ? "Content-Length: 9\r\n\r\n{" : "X-Slow: a";
        crowd[i] = wire_call(site->url, request(site, site->post, i < extra ? "X-Slow: a" : rest));
    }
    expect_service(site);
    for (int i = 0; i < limit + extra; i++) {
        if (i < extra) {
            ck_assert_str_eq(wire_await(crowd[i], NULL), "");
        }
        close(crowd[i]);
    }
}

static void expect_refusal(const struct site *site, const char *start)
{
    char *filler = memset(malloc(OVERSIZE), 'a', OVERSIZE);
    int socket = wire_call(site->url, start);
    wire_send(socket, filler, OVERSIZE);
    const char *reply = wire_await(socket, NULL);
    // Closing on unread bytes may take the refusal with it.
    ck_assert_msg(!*reply || strstr(reply, "HTTP/1.1 4") == reply, "%.200s", reply);
    close(socket);
    free(filler);
    expect_service(site);
}

static void withstand(struct site *site, int connections)
{
    expect_room_among(site, connections);
    expect_refusal(site, "POST /");
    expect_refusal(site, request(site, site->post, "X-Long: "));
    expect_refusal(site, request(site, site->post, "Content-Length: 99999999999\r\n\r\n"));
    expect_refusal(site,
                   request(site, site->post, "Transfer-Encoding: chunked\r\n\r\nfffffff\r\n"));
}

FSM_TEST(the_arenas_http_server_serves_on)
{
    struct site site =
        open_site(ARGS(BOTWRIGHT, "serve", "--http=0"), "GET /v1/game", "POST /v1/seats");
    withstand(&site, 256);
    process_finish(&site.process, SIGINT);
    ck_assert_int_eq(site.process.status, 0);
}

FSM_TEST(the_inspector_serves_on)
{
    struct site site = open_site(ARGS(BOTWRIGHT, "inspect", "tests/samples/version-1.rec"),
                                 "GET /status", "POST /control");
    withstand(&site, 32);
    process_finish(&site.process, SIGINT);
    ck_assert_int_eq(site.process.status, 0);
}

FSM_TEST(a_charts_http_processor_serves_on)
{
    const char *chart = scratch_write(
        "a.scxml", "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'><state>"
                   "<transition event='quit' target='z'/></state><final id='z'/></scxml>");
    struct site site =
        open_site(ARGS(BOTWRIGHT, "step", chart, "--finish", "--http"), "POST /1", "POST /1");
    withstand(&site, 32);
    int socket = wire_call(
        site.url, request(&site, "POST /1?_scxmleventname=quit", "Content-Length: 0\r\n\r\n"));
    process_finish(&site.process, 0);
    ck_assert_str_eq(site.process.out, "z\n");
    close(socket);
}

// All three have their patience from the daemon, which here has little.

#define PATIENCE FSM_MS(100)

static ssize_t go_on_for_ever(void *user, uint64_t position, char *bytes, size_t size)
{
    (void)user, (void)position;
    memset(bytes, 'a', size);
    return (ssize_t)size;
}

/// Takes in any body. Then "/late" is answered after a long think, and all else without end.
static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes,
                              size_t *size, void **state)
{
    (void)user, (void)method, (void)version, (void)bytes;
    if (!*state || *size) {
        *state = *state ? *state : malloc(1);
        *size = 0;
        return MHD_YES;
    }
    bool is_late = strcmp(path, "/late") == 0;
    nanosleep(&(struct timespec){.tv_nsec = is_late ? 3 * PATIENCE * 1000 : 0}, NULL);
    struct MHD_Response *response =
        is_late
            ? MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT)
            : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 4096, go_on_for_ever, NULL, NULL);
    enum MHD_Result result = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return result;
}

static void forget(void *user, void *state)
{
    (void)user;
    free(state);
}

static struct http_server *start_daemon(char url[static 64])
{
    struct listener listener;
    struct http_server *daemon;
    struct http_server_options options = {
        HTTP_SERVER_THREAD_EACH, 8, 1 << 20, PATIENCE, .on_call = answer, .on_end = forget};
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &listener), NULL));
    ck_assert(!http_server_start(&listener, &options, &daemon, NULL));
    snprintf(url, 64, "http://127.0.0.1:%u", listener.port);
    return daemon;
}

// These would go on for much longer than a test may, if they were let.
FSM_TEST(no_client_holds_a_connection_by_dribbling_idling_or_reading_for_ever)
{
    char url[64];
    struct http_server *daemon = start_daemon(url);
    int in_headers = wire_call(url, "GET / HTTP/1.1\r\nX-Slow: ");
    wire_dribble(in_headers, 'a');
    int in_body = wire_call(url, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\n");
    wire_dribble(in_body, 'a');
    int idle = wire_call(url, "");
    int reading = wire_call(url, "GET / HTTP/1.1\r\nHost: a\r\n\r\n");
    ck_assert_str_eq(wire_await(idle, NULL), "");
    wire_await(reading, NULL);
    http_server_stop(daemon);
}

FSM_TEST(the_time_that_the_server_takes_is_not_the_clients)
{
    char url[64];
    struct http_server *daemon = start_daemon(url);
    // A busy machine may use up so little patience, but not every time.
    const char *reply = "";
    while (!*reply) {
        int socket = wire_call(url, "GET /late HTTP/1.1\r\nHost: a\r\n\r\n");
        reply = wire_await(socket, NULL);
        close(socket);
    }
    ASSERT_CONTAINS(reply, "HTTP/1.1 200");
    http_server_stop(daemon);
}

static const char *serve_gamebots(bot_server **server, fsm_time drop_after)
{
    bot_server_options options = {.game.speed = 10, .drop_after = drop_after};
    ck_assert(!bot_server_create(scratch_write("cell.map", "SS\n"), &options, server, NULL));
    ck_assert(!bot_server_listen(*server, BOT_PROTOCOL_GAMEBOTS, 0, NULL));
    return bot_server_url(*server, BOT_PROTOCOL_GAMEBOTS);
}

FSM_TEST(gamebots_callers_without_a_seat_make_room_for_a_bot)
{
    bot_server *server;
    const char *url = serve_gamebots(&server, FSM_SECONDS(1000));
    int first = wire_call(url, "INI");
    for (int i = 1; i < 32; i++) {
        wire_call(url, "INI");
    }
    int bot = wire_call(url, "READY\r\nINIT\r\n");
    wire_await(bot, "INITED");
    ck_assert_str_eq(wire_await(first, NULL), "HELLO_BOT\r\n");
    bot_server_destroy(server);
}

FSM_TEST(a_gamebots_line_that_never_ends_costs_the_seat_but_silence_does_not)
{
    bot_server *server;
    const char *url = serve_gamebots(&server, FSM_SECONDS(1));
    int silent = wire_call(url, "READY\r\nINIT\r\nCONF {SynchronousOff True}\r\n");
    int dribbler = wire_call(url, "READY\r\nINIT\r\nMESSAGE {Text ");
    wire_await(dribbler, "INITED");
    static char overlong[1 << 15];
    wire_send(dribbler, memset(overlong, 'a', sizeof overlong), sizeof overlong);
    wire_dribble(dribbler, 'a');
    wire_await(silent, "LEFT {");
    ck_assert(wire_send(silent, "PING\r\n", strlen("PING\r\n")));
    wire_await(silent, "PONG");
    bot_server_destroy(server);
}
