// The protocol as the curl command sees it.
#include "tests/connectors/http/rig.h"

#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>

/// Returns the body of the reply, and after it its status in angle brackets.
static const char *curl(const struct rig *rig, const char *path, const char *const *options)
{
    char url[256];
    snprintf(url, sizeof url, "%s%s", rig->url, path);
    const char *args[16] = {"curl", "-qsS", "--noproxy", "*", "-w", "<%{http_code}>", url};
    for (int i = 0; options && options[i]; i++) {
        args[7 + i] = options[i];
    }
    return process_run(args, NULL).out;
}

static void expect(const char *reply, const char *status, const char *words)
{
    ASSERT_CONTAINS(reply, status);
    ASSERT_CONTAINS(reply, words);
}

static void take_seat(const struct rig *rig, char path[64])
{
    const char *welcome = curl(rig, "/v1/seats", ARGS("-X", "POST"));
    expect(welcome, "<201>", "\"token\":\"");
    snprintf(path, 64, "/v1/seats/%.32s", strstr(welcome, "\"token\":\"") + strlen("\"token\":\""));
}

FSM_TEST(the_dialogue_in_the_manual_plays)
{
    char *script = strstr(scratch_read("docs/http.md", NULL), "```sh\nseat=");
    ck_assert_ptr_nonnull(script);
    script += strlen("```sh\n");
    *strstr(script, "```") = '\0';
    setenv("no_proxy", "*", 1);
    struct rig rig = rig_serve(scratch_write("m.map", "S..+"),
                               (bot_game_options){.opponents = "none"}, (bot_server_options){0});
    char start[128];
    snprintf(start, sizeof start, "server=%s; eval \"$0\"", rig.url);
    struct process shell = process_run(ARGS("sh", "-ec", start, script), NULL);
    ck_assert_msg(shell.status == 0, "%s", shell.err);
    ASSERT_CONTAINS(shell.out, "{\"time_ms\":0,");
    ASSERT_CONTAINS(shell.out, "\"kind\":\"spawned\"");
    ASSERT_CONTAINS(shell.out, "{\"time_ms\":50,");
    ASSERT_CONTAINS(shell.out, "\"position\":[48.0,32.0,24.0]");
    ASSERT_CONTAINS(shell.out, "\"ammo\":[0,49,0]");
    ASSERT_CONTAINS(shell.out, "\"tick\":1,\"players\":0");
    rig_stop(&rig);
}

FSM_TEST(a_wait_that_runs_out_says_what_for)
{
    struct rig rig = rig_serve_yard((bot_server_options){.wait_for = 2});
    char seat[64];
    take_seat(&rig, seat);
    expect(curl(&rig, seat, ARGS("-Gd", "wait_ms=1")), "<202>", "more bots to join");
    expect(curl(&rig, "/v1/game", NULL), "<200>", "\"awaited\":1");
    expect(curl(&rig, seat, ARGS("-Gd", "wait_ms=10001")), "<400>", "from 0 to 10000");
    expect(curl(&rig, seat, ARGS("-Gd", "wait_ms=soon")), "<400>", "wait_ms must be");
    take_seat(&rig, seat);
    expect(curl(&rig, seat, ARGS("-Gd", "wait_ms=10000")), "<200>", "time_ms");
    rig_stop(&rig);
}

FSM_TEST(a_bad_body_names_its_fault)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    char seat[64];
    take_seat(&rig, seat);
    expect(curl(&rig, seat, ARGS("-d", "{\"fire\": yes}")), "<400>", "line 1, column 12");
    expect(curl(&rig, seat, ARGS("-d", "{\"say\": \"\xff\"}")), "<400>", "bad JSON");
    expect(curl(&rig, seat, ARGS("-d", "[]")), "<400>", "expected a JSON object");
    expect(curl(&rig, seat, ARGS("-d", "{\"mvoe\": 1}")), "<400>", "there are move, yaw");
    expect(curl(&rig, seat, ARGS("-d", "{\"move\": [1]}")), "<400>", "an array of 2");
    expect(curl(&rig, seat, ARGS("-d", "{\"yaw\": 1e300}")), "<400>", "a number from");
    expect(curl(&rig, seat, ARGS("-d", "{\"weapon\": 1.5}")), "<400>", "a whole number");
    expect(curl(&rig, "/v1/seats", ARGS("-d", "{\"team\": \"green\"}")), "<400>",
           "none, red, blue");
    expect(curl(&rig, "/v1/game", NULL), "<200>", "\"tick\":0,\"players\":1");
    rig_stop(&rig);
}

FSM_TEST(unknown_paths_tokens_and_methods_are_refused)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    char seat[64];
    take_seat(&rig, seat);
    expect(curl(&rig, "/", NULL), "<404>", "/v1/game");
    expect(curl(&rig, "/v1/seats/", NULL), "<404>", "no seat has this token");
    expect(curl(&rig, "/v1/seats", ARGS("-i")), "<405>", "Allow: POST");
    expect(curl(&rig, seat, ARGS("-X", "PUT")), "<405>", "GET, POST, DELETE");
    seat[strlen(seat) - 1] = 'x';
    expect(curl(&rig, seat, ARGS("-X", "DELETE")), "<404>", "no seat has this token");
    rig_stop(&rig);
}

FSM_TEST(a_body_may_have_4096_bytes_and_no_more)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    char body[4098];
    snprintf(body, sizeof body, "%4096s", "{}");
    expect(curl(&rig, "/v1/seats", ARGS("-d", body)), "<201>", "token");
    snprintf(body, sizeof body, "%4097s", "{}");
    expect(curl(&rig, "/v1/seats", ARGS("-d", body)), "<413>", "at most 4096 bytes");
    expect(curl(&rig, "/v1/seats", ARGS("-d", body, "-H", "Transfer-Encoding: chunked")), "<413>",
           "at most 4096 bytes");
    rig_stop(&rig);
}

FSM_TEST(oversized_headers_are_refused_and_the_server_goes_on)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    ASSERT_CONTAINS(curl(&rig, "/v1/game", ARGS("-H", text_pad("X:", 'x', 15 * KIB))), "<200>");
    ASSERT_CONTAINS(curl(&rig, "/v1/game", ARGS("-H", text_pad("X:", 'x', 16 * KIB))), "<431>");
    expect(curl(&rig, "/v1/game", NULL), "<200>", "yard");
    rig_stop(&rig);
}

FSM_TEST(a_web_page_cannot_play)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    expect(curl(&rig, "/v1/seats", ARGS("-d", "{}", "-H", "Origin: null")), "<403>", "Origin");
    expect(curl(&rig, "/v1/game", ARGS("-H", "Host: 127.0.0.1.example")), "<403>", "Host");
    expect(curl(&rig, "/v1/game", ARGS("-H", "Host: LocalHost:1")), "<200>", "\"players\":0");
    expect(curl(&rig, "/v1/game", ARGS("-H", "Host: [::1]")), "<200>", "\"map\":\"yard\"");
    rig_stop(&rig);
}

FSM_TEST(a_full_server_says_so_to_curl_and_to_our_client)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    ASSERT_CONTAINS(curl(&rig, "/v1/seats?[1-128]", ARGS("-d", "{}")), "<201>");
    expect(curl(&rig, "/v1/game", NULL), "<200>", "\"players\":128");
    expect(curl(&rig, "/v1/seats", ARGS("-d", "{}")), "<409>", "full");
    bot_connector seat;
    bot_error error;
    ck_assert_int_eq(bot_connect(rig.url, NULL, &seat, &error), BOT_ERROR_REFUSED);
    expect(error.message, rig.url, "the arena is full");
    rig_stop(&rig);
}

FSM_TEST(a_finished_game_takes_nobody_in)
{
    struct rig rig =
        rig_serve("yard", (bot_game_options){.time_limit = 1}, (bot_server_options){0});
    char seat[64];
    take_seat(&rig, seat);
    ck_assert_str_eq(curl(&rig, seat, ARGS("-d", "{}")), "<204>");
    expect(curl(&rig, seat, NULL), "<200>", "\"over\":true,\"result\":\"draw\"");
    expect(curl(&rig, "/v1/seats", ARGS("-d", "{}")), "<409>", "the game is over");
    rig_stop(&rig);
}

FSM_TEST(a_served_arena_runs_from_a_thousandth_to_1000_times_real_time)
{
    const double speeds[] = {0.001, 1000, 0.00099, 1000.1};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        bot_server *server = NULL;
        bot_status status =
            bot_server_create("", &(bot_server_options){.game.speed = speeds[i]}, &server, NULL);
        ck_assert_int_eq(status, i < 2 ? BOT_OK : BOT_ERROR_ARGUMENT);
        bot_server_destroy(server);
    }
}

FSM_TEST(events_beyond_the_basic_six_come_only_to_a_client_that_asks_for_all)
{
    struct rig rig = rig_serve(scratch_write("m.map", "S"), (bot_game_options){.opponents = "idle"},
                               (bot_server_options){0});
    char seat[64];
    take_seat(&rig, seat);
    curl(&rig, seat, ARGS("-d", "{\"fire\": true, \"crouch\": true}"));
    const char *tick = curl(&rig, seat, NULL);
    expect(tick, "\"crouching\":true", "\"sounds\":[{\"kind\":\"arrival\"");
    expect(tick, "\"kind\":\"spawned\"", "{\"kind\":\"pain\"");
    ck_assert_ptr_null(strstr(tick, "\"kind\":\"hit\""));
    for (int i = 0; i < 3; i++) {
        curl(&rig, seat, ARGS("-d", "{\"fire\": true}"));
    }
    expect(curl(&rig, seat, ARGS("-Gd", "events=some")), "<400>", "basic or all");
    expect(curl(&rig, seat, ARGS("-Gd", "events=all")), "<200>", "\"kind\":\"hit\"");
    rig_stop(&rig);
}
