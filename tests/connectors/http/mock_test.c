// Our client against servers that misbehave.
#include "tests/connectors/http/rig.h"

#include "bot/errors.h"
#include "os/listener.h"
#include "tests/support/text.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define REPLY(code, body) "HTTP/1.0 " #code " X\r\n\r\n" body
#define TOKEN "\"token\":\"0123456789abcdef0123456789abcdef\""
#define LEVEL "\"map\":\"m\",\"mode\":\"deathmatch\""
#define WELCOME REPLY(201, "{" TOKEN "," LEVEL ",\"rows\":[\"S+\"]}")
#define SILENCE "" // In a script: never answer.

static const char good_tick[] =
    REPLY(200, "{\"time_ms\":50,\"over\":false,\"result\":\"unfinished\",\"team_scores\":[0,0,0],"
               "\"self\":{\"id\":[1,1],\"team\":\"none\",\"alive\":true,\"on_ground\":true,"
               "\"has_flag\":false,\"position\":[32,32,24],\"eye\":[32,32,50],\"velocity\":[0,0,0],"
               "\"facing\":[0,0],\"health\":100,\"armour\":0,\"weapon\":1,"
               "\"has_weapon\":[false,true,false],\"ammo\":[0,50,0],\"score\":0,"
               "\"crouching\":false},\"players\":[],\"sounds\":[],"
               "\"items\":[{\"id\":[1000,1],\"name\":\"health\",\"position\":[96,32,24]}],"
               "\"projectiles\":[],\"flags\":[],\"scores\":[],\"events\":[],\"weather\":\"fine\"}");

/// Answers one connection with each line of its script, then stops listening.
struct mock {
    struct listener listener;
    const char *const *script;
};

static void *run_mock(void *user)
{
    struct mock *mock = user;
    for (const char *const *reply = mock->script; *reply; reply++) {
        char request[1024];
        int fd = accept(mock->listener.socket, NULL, NULL);
        if (recv(fd, request, sizeof request, 0) > 0 && **reply) {
            send(fd, *reply, strlen(*reply), MSG_NOSIGNAL);
            shutdown(fd, SHUT_WR);
        }
        while (recv(fd, request, sizeof request, 0) > 0) {
        }
        close(fd);
    }
    shutdown(mock->listener.socket, SHUT_RDWR);
    return NULL;
}

/// Joins, and senses until something fails.
static void expect_failure(const char *const *script, bot_status expected, const char *words)
{
    struct mock mock = {.script = script};
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &mock.listener), NULL));
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%u", mock.listener.port);
    pthread_t thread;
    pthread_create(&thread, NULL, run_mock, &mock);

    bot_connector seat;
    bot_error error;
    bot_join_options options = {.timeout = expected == BOT_ERROR_TIMEOUT ? FSM_MS(300) : 0};
    bot_status status = bot_connect(url, &options, &seat, &error);
    while (status == BOT_OK) {
        status = seat.sense(seat.user, &(bot_observation){0}, &error);
    }
    if (seat.close) {
        seat.close(seat.user);
    }
    pthread_join(thread, NULL);
    close(mock.listener.socket);
    ASSERT_CONTAINS(error.message, words);
    ASSERT_CONTAINS(error.message, url);
    ck_assert(status == expected && error.status == expected);
}

static void expect_malformed(const char *const *script, const char *words)
{
    expect_failure(script, BOT_ERROR_PROTOCOL, words);
}

/// A sound tick, and then the same with one part changed.
static void expect_bad_tick(const char *part, const char *changed, const char *words)
{
    char tick[1024];
    const char *at = strstr(good_tick, part);
    ck_assert_ptr_nonnull(at);
    snprintf(tick, sizeof tick, "%.*s%s%s", (int)(at - good_tick), good_tick, changed,
             at + strlen(part));
    expect_malformed(ARGS(WELCOME, good_tick, tick), words);
}

FSM_TEST(a_server_of_another_kind_is_told_from_an_arena)
{
    expect_malformed(ARGS("SSH-2.0-OpenSSH\r\n"), "not sound HTTP");
    expect_malformed(ARGS(REPLY(404, "<html>")), "status 404 where an arena would give 201");
    expect_malformed(ARGS(REPLY(201, "<html>")), "not JSON");
    expect_malformed(ARGS(REPLY(201, "")), "it is empty");
    expect_malformed(ARGS("HTTP/1.0 307 X\r\nLocation: /elsewhere\r\n\r\n"), "status 307");
}

FSM_TEST(a_malformed_welcome_names_its_fault)
{
    expect_malformed(ARGS(REPLY(201, "{\"token\":\"../game\"}")), "32 hexadecimal digits");
    expect_malformed(ARGS(REPLY(201, "{" TOKEN "}")), "\"map\" is missing");
    expect_malformed(ARGS(REPLY(201, "{" TOKEN "," LEVEL ",\"rows\":[7]}")), "\"rows\" must be");
    expect_malformed(ARGS(REPLY(201, "{" TOKEN "," LEVEL ",\"rows\":[\"S?\"]}")), "rows:1:2:");
}

FSM_TEST(a_malformed_tick_names_its_fault)
{
    expect_bad_tick("\"time_ms\":50", "\"time_ms\":0", "time runs backwards");
    expect_bad_tick("\"weapon\":1", "\"weapon\":99", "self: \"weapon\" must be a whole number");
    expect_bad_tick("[32,32,24]", "[32,1e30,24]", "self: \"position\" must be an array of 3");
    expect_bad_tick("[1000,1]", "[1001,1]", "items[0]: the map has no such item");
    expect_bad_tick("\"players\":[]", "\"players\":[null]", "players[0]: expected a JSON object");
    expect_bad_tick("\"flags\":[]", "\"flags\":[1,2,3]", "an array of at most 2");
    expect_bad_tick("\"events\":[],", "", "\"events\" must be an array");
    expect_bad_tick("\"fine\"}", "\"fi", "not JSON");
    expect_bad_tick("200", "202", "\"waiting_for\" is missing");
}

FSM_TEST(a_reply_of_more_than_eight_megabytes_is_refused)
{
    size_t size = (8 << 20) + 100;
    char *reply = malloc(size);
    snprintf(reply, size, REPLY(201, "%*s"), (8 << 20) + 1, "{}");
    expect_malformed(ARGS(reply), "more than 8 MB");
    free(reply);
}

FSM_TEST(a_refusal_is_quoted_without_its_control_characters)
{
    expect_failure(ARGS(REPLY(409, "{\"error\":\"go\\u001b\\naway\"}")), BOT_ERROR_REFUSED,
                   "refused with status 409: go  away");
}

FSM_TEST(a_server_that_dies_is_reported)
{
    expect_failure(ARGS(WELCOME, good_tick), BOT_ERROR_CLOSED, "the server went away");
    expect_failure(ARGS(WELCOME, "HTTP/1.1 200 X\r\nContent-Length: 900\r\n\r\n{\"ti"),
                   BOT_ERROR_CLOSED, "without a whole reply");
}

FSM_TEST(a_server_that_falls_silent_is_given_up)
{
    expect_failure(ARGS(SILENCE), BOT_ERROR_TIMEOUT, "silent for 0.3 s");
    expect_failure(ARGS(WELCOME, good_tick, SILENCE), BOT_ERROR_TIMEOUT, "silent for 0.3 s");
}

FSM_TEST(a_reply_has_8_mib_at_most)
{
    const char *tick = text_pad(good_tick, ' ', strlen(REPLY(200, "")) + 8 * MIB);
    expect_malformed(ARGS(WELCOME, tick, REPLY(200, "{}")), "time_ms");
    expect_malformed(ARGS(WELCOME, text_format("%s ", tick)), "more than 8 MB");
}
