// A served arena behind a line that breaks after so many bytes of its replies.
#include "bot/errors.h"
#include "os/listener.h"
#include "tests/faults/wire.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/server.h>

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FOREVER FSM_SECONDS(1000)
#define TICKS 3
#define CUTS 20

/// Takes calls one at a time.
struct line {
    const char *server;
    size_t limit;
    bool mends; ///< Or else it takes no call after the break.
    atomic_size_t passed;
    struct listener listener;
    pthread_t thread;
    char url[64];
};

/// Until an end hangs up or the next call comes. Returns whether the line broke.
static bool pass_on(struct line *line, int client, int server)
{
    struct pollfd ends[] = {{client, POLLIN}, {server, POLLIN}, {line->listener.socket, POLLIN}};
    while (poll(ends, 3, -1) > 0 && !ends[2].revents) {
        char bytes[4096];
        bool is_reply = ends[1].revents;
        size_t room = line->limit - line->passed;
        ssize_t count = recv(ends[is_reply].fd, bytes,
                             is_reply && room < sizeof bytes ? room : sizeof bytes, 0);
        line->passed += is_reply && count > 0 ? (size_t)count : 0;
        if (count <= 0 || !wire_send(ends[!is_reply].fd, bytes, (size_t)count) ||
            line->passed == line->limit) {
            break;
        }
    }
    return line->passed == line->limit;
}

static void *run_line(void *user)
{
    struct line *line = user;
    for (int client; (client = accept(line->listener.socket, NULL, NULL)) >= 0;) {
        int server = wire_call(line->server, "");
        if (pass_on(line, client, server)) {
            line->limit = SIZE_MAX;
            if (!line->mends) {
                shutdown(line->listener.socket, SHUT_RDWR);
            }
        }
        close(client);
        close(server);
    }
    return NULL;
}

static void line_open(struct line *line)
{
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &line->listener), NULL));
    snprintf(line->url, sizeof line->url, "%.*s:%u",
             (int)(strrchr(line->server, ':') - line->server), line->server, line->listener.port);
    ck_assert_int_eq(pthread_create(&line->thread, NULL, run_line, line), 0);
}

static void line_close(struct line *line)
{
    shutdown(line->listener.socket, SHUT_RDWR);
    pthread_join(line->thread, NULL);
    close(line->listener.socket);
}

struct outcome {
    bot_error error;
    size_t bytes; ///< That had passed by the last tick.
    uint32_t rounds;
};

/// Each game has a server of its own, so that the bytes are the same up to the break.
static struct outcome play(bot_protocol protocol, struct line line, int ticks)
{
    bot_server *server;
    bot_server_options options = {.game.opponents = "none", .patience = FSM_MS(10)};
    ck_assert(!bot_server_create(scratch_write("cell.map", "S+\n"), &options, &server, NULL));
    ck_assert(!bot_server_listen(server, protocol, 0, NULL));
    line.server = bot_server_url(server, protocol);
    line_open(&line);

    struct outcome outcome = {0};
    bot_connector seat;
    bot_join_options join = {.timeout = FOREVER, .reconnect = line.mends ? FOREVER : 0};
    bot_status status = bot_connect(line.url, &join, &seat, &outcome.error);
    bot_observation seen = {.time = -1};
    for (int tick = 0; !status && tick < ticks; tick++) {
        bot_observation before = seen;
        if (!(status = seat.sense(seat.user, &seen, &outcome.error))) {
            ck_assert(seen.time > before.time && seen.self.alive && seen.self.health == 100);
            outcome.rounds += tick == 0 || seen.round != before.round;
            outcome.bytes = line.passed;
            status = seat.act(seat.user, &(bot_command){0}, &outcome.error);
        }
    }
    if (seat.close) {
        seat.close(seat.user);
    }
    line_close(&line);
    bot_server_destroy(server);
    ck_assert_int_eq(status, outcome.error.status);
    ck_assert_msg(!status || strstr(outcome.error.message, line.url), "%s", outcome.error.message);
    return outcome;
}

static void cut_everywhere(bot_protocol protocol, const char *words)
{
    size_t size = play(protocol, (struct line){.limit = SIZE_MAX}, TICKS).bytes;
    // Closely at first, where the handshake or the headers are.
    for (size_t limit = 1; limit < size; limit += limit < 160 ? 11 : size / CUTS) {
        bot_error error = play(protocol, (struct line){.limit = limit}, 10 * TICKS).error;
        ck_assert_msg(error.status == BOT_ERROR_CLOSED && strstr(error.message, words),
                      "after %zu bytes: %s", limit, error.message);
    }
    struct outcome mended = play(protocol, (struct line){.limit = size - 9, true}, 10 * TICKS);
    ck_assert_msg(!mended.error.status, "%s", mended.error.message);
    ck_assert_uint_eq(mended.rounds, 2);
}

FSM_TEST(an_http_reply_that_is_cut_anywhere_is_a_lost_server_and_never_a_tick)
{
    cut_everywhere(BOT_PROTOCOL_HTTP, "the server went away");
}

FSM_TEST(so_is_a_gamebots_stream)
{
    cut_everywhere(BOT_PROTOCOL_GAMEBOTS, "the server closed the connection");
}
