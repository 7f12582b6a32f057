// The limits that the server holds a client to, which has no library to keep it honest.
#include "tests/connectors/http/rig.h"

#include "connectors/net/http_client.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/bot/client.h>

#include <signal.h>
#include <stdio.h>

#define FOREVER FSM_SECONDS(1000)

/// A client that has only HTTP and JSON.
struct raw {
    struct http_client *channel;
    char seat[64];
    json_t *reply;
};

static const json_t *ask(struct raw *raw, const char *path, const char *body)
{
    struct http_client_reply reply;
    bot_error error;
    struct http_client_request request = {body ? "POST" : "GET", path, body};
    if (http_client_ask(raw->channel, &request, &(bot_join_options){.timeout = FOREVER}, &reply,
                        &error) != BOT_OK ||
        reply.code >= 300) {
        ck_abort_msg("%s %s failed", request.method, path);
    }
    json_decref(raw->reply);
    return raw->reply = reply.body;
}

static struct raw raw_join(const struct rig *rig)
{
    struct raw raw = {http_client_create(&(struct address){"127.0.0.1", rig->port}, "the test")};
    snprintf(raw.seat, sizeof raw.seat, "/v1/seats/%s",
             json_string_value(json_object_get(ask(&raw, "/v1/seats", "{}"), "token")));
    return raw;
}

static const json_t *step(struct raw *raw, const char *command)
{
    ask(raw, raw->seat, command);
    return ask(raw, raw->seat, NULL);
}

static void raw_close(struct raw *raw)
{
    json_decref(raw->reply);
    http_client_destroy(raw->channel);
}

static bot_vec vec_at(const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    return (bot_vec){(float)json_number_value(json_array_get(array, 0)),
                     (float)json_number_value(json_array_get(array, 1))};
}

static float yaw_in(const json_t *tick)
{
    return vec_at(json_object_get(tick, "self"), "facing").x;
}

/// Seen from above, in degrees. What is within touch counts as straight ahead.
static float angle_off(const json_t *tick, const json_t *thing)
{
    bot_vec line =
        bot_vec_sub(vec_at(thing, "position"), vec_at(json_object_get(tick, "self"), "position"));
    return bot_vec_length(line) < 40
               ? 0
               : fabsf(bot_angle_wrap(bot_angles_along(line).yaw - yaw_in(tick)));
}

FSM_TEST(nothing_outside_the_cone_is_sent_in_a_whole_game)
{
    static const char *const lists[] = {"players", "items", "projectiles", "flags"};
    bot_game_options game = {.mode = BOT_MODE_CAPTURE_THE_FLAG,
                             .seed = 3,
                             .opponents = "fight,fight,fight,fight,fight,fight"};
    const char *map = scratch_write("m.map", "R.L..+..L.B\nr....#....b\nr.L..A..L.b\n");
    struct rig rig = rig_serve(map, game, (bot_server_options){0});
    struct raw raw = raw_join(&rig);
    int sightings[4] = {0};
    float widest = 0;
    for (int i = 0; i < 600; i++) {
        const json_t *tick = step(&raw, text_format("{\"yaw\": %d, \"move\": [0.3, 0]}", i * 11));
        for (size_t list = 0; list < 4; list++) {
            size_t n;
            const json_t *thing;
            json_array_foreach(json_object_get(tick, lists[list]), n, thing)
            {
                const char *state = json_string_value(json_object_get(thing, "state"));
                if (!state || (strcmp(state, "home") != 0 &&
                               json_is_true(json_object_get(thing, "located")))) {
                    widest = fmaxf(widest, angle_off(tick, thing));
                    sightings[list]++;
                }
            }
        }
    }
    ck_assert_msg(sightings[0] > 100 && sightings[1] > 100 && sightings[2] > 10 &&
                      sightings[3] > 10,
                  "%d %d %d %d", sightings[0], sightings[1], sightings[2], sightings[3]);
    ck_assert_float_gt(widest, 55);
    ck_assert_float_le(widest, 60.001F);
    raw_close(&raw);
    rig_stop(&rig);
}

/// The first to join starts on the left, facing right, and the second faces it.
static struct rig serve_hall(bot_server_options options)
{
    options.patience = FOREVER;
    return rig_serve(scratch_write("m.map", "+r........b."),
                     (bot_game_options){.mode = BOT_MODE_TEAM_DEATHMATCH, .opponents = "none"},
                     options);
}

FSM_TEST(a_body_turns_by_the_limit_however_often_it_is_told)
{
    struct rig rig = serve_hall((bot_server_options){0});
    struct raw raw = raw_join(&rig), other = raw_join(&rig);
    for (int tick = 1; tick <= 6; tick++) {
        for (int i = 0; i < 5; i++) {
            ask(&raw, raw.seat, tick == 1 ? "{\"yaw\": 180}" : "{}");
        }
        step(&other, "{}");
        ck_assert_float_eq_tol(fabsf(yaw_in(ask(&raw, raw.seat, NULL))),
                               fminf(36.0F * (float)tick, 180), 0.001F);
    }
    raw_close(&raw);
    raw_close(&other);
    rig_stop(&rig);
}

FSM_TEST(the_aim_wanders_by_the_error_even_for_a_client_that_sends_its_facing_back)
{
    for (int echoes = 0; echoes < 2; echoes++) {
        struct rig rig = serve_hall((bot_server_options){.aim_error = 5});
        struct raw raw = raw_join(&rig);
        float yaw = 0, squares = 0;
        for (int i = 0; i < 400; i++) {
            yaw = yaw_in(step(&raw, text_format("{\"yaw\": %f}", echoes ? yaw : 0)));
            squares += yaw * yaw;
        }
        ck_assert_float_eq_tol(sqrtf(squares / 400), 5, 1.5F);
        raw_close(&raw);
        rig_stop(&rig);
    }
}

static const json_t *first_of(const json_t *tick, const char *list)
{
    return json_array_get(json_object_get(tick, list), 0);
}

FSM_TEST(players_and_sounds_come_late_by_the_reaction_even_if_ticks_go_unfetched)
{
    struct rig rig = serve_hall((bot_server_options){.wait_for = 2, .reaction = FSM_MS(200)});
    struct raw still = raw_join(&rig), runner = raw_join(&rig);
    for (int tick = 1; tick <= 20; tick++) {
        ask(&runner, runner.seat,
            tick == 10 ? "{\"move\": [-1, 0], \"fire\": true, \"walk\": true}"
                       : "{\"move\": [-1, 0], \"walk\": true}");
        ask(&still, still.seat, "{}");
        if (tick > 14 && tick < 20) {
            continue;
        }
        const json_t *told = ask(&still, still.seat, NULL), *player = first_of(told, "players");
        const char *sound = json_string_value(json_object_get(first_of(told, "sounds"), "kind"));
        ck_assert_int_eq(player != NULL, tick >= 4);
        ck_assert(!player || vec_at(player, "position").x == (float)(672 - 8 * (tick - 4)));
        ck_assert_int_eq(sound && strcmp(sound, "shot") == 0, tick == 14);
    }
    raw_close(&still);
    raw_close(&runner);
    rig_stop(&rig);
}

FSM_TEST(the_game_tells_its_limits_and_the_deaf_are_sent_no_sounds)
{
    struct rig rig =
        serve_hall((bot_server_options){.wait_for = 2, .field_of_view = 90, .is_deaf = true});
    struct raw raw = raw_join(&rig), noisy = raw_join(&rig);
    json_t *limits = json_pack("{sf sf si sf sb}", "view", 90.0, "turn", 720.0, "reaction_ms", 0,
                               "aim_error", 0.0, "deaf", true);
    ck_assert(json_equal(json_object_get(raw.reply, "limits"), limits));
    ck_assert(json_equal(json_object_get(ask(&raw, "/v1/game", NULL), "limits"), limits));
    for (int tick = 0; tick < 10; tick++) {
        ask(&noisy, noisy.seat, "{\"move\": [-1, 0], \"fire\": true}");
        ck_assert_ptr_null(first_of(step(&raw, "{}"), "sounds"));
    }
    json_decref(limits);
    raw_close(&raw);
    raw_close(&noisy);
    rig_stop(&rig);
}

static void build_idler(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"idle"});
    fsm_builder_set_initial(builder, "idle");
}

FSM_TEST(our_bot_infers_nothing_false_from_the_servers_cone_or_delay)
{
    static const bot_def idler = {"idler", .build = build_idler};
    struct rig rig = serve_hall((bot_server_options){.wait_for = 2, .reaction = FSM_MS(200)});
    bot_connector seat = rig_join(&rig, (bot_join_options){0});
    struct raw other = raw_join(&rig);
    bot_client *client;
    ck_assert(
        !bot_client_create(&idler, &(bot_client_options){.field_of_view = 360}, &client, NULL));
    for (int tick = 0; tick <= 6; tick++) {
        ck_assert(!bot_client_tick(client, &seat, NULL));
        ask(&other, other.seat, tick == 1 ? "{\"fire\": true}" : "{}");
    }
    const bot_view *view = bot_client_agent(client)->view;
    ck_assert_float_eq(view->field_of_view, 120);
    ck_assert(view->items[0].available && !view->items[0].visible);
    ck_assert(view->player_count == 1 && view->players[0].visible);
    ck_assert_int_eq(view->players[0].seen_at, FSM_MS(100));
    ck_assert(view->sound_count == 1 && view->sounds[0].kind == BOT_SOUND_SHOT);
    ck_assert_int_eq(view->sounds[0].made_at, FSM_MS(100));
    bot_client_destroy(client);
    seat.close(seat.user);
    raw_close(&other);
    rig_stop(&rig);
}

// The command

#define GAME "--opponents=fight,fight,fight", "--seed=5", "--seconds=30"

/// Has `bot` play on a server with one setting, and returns its recording.
static const char *record_served(const char *bot, const char *setting)
{
    char url[64];
    const char *file = scratch_path("served.rec");
    struct process server =
        process_start(ARGS(BOTWRIGHT, "serve", "yard", "--http=0", GAME, "--set", setting), NULL);
    process_await(&server, "Serving");
    ck_assert_int_eq(sscanf(process_await(&server, "http://"), "%63s", url), 1);
    struct process run = process_run(
        ARGS(BOTWRIGHT, "run", bot, "--server", url, "--seed=5", "-q", "--record", file), NULL);
    process_finish(&server, SIGINT);
    ck_assert_msg(run.status == 0, "%.800s", run.err);
    return file;
}

static const char *commands_in(const char *file)
{
    return process_run(ARGS("zgrep", "-o", "\"command\":{[^}]*}", file), NULL).out;
}

FSM_TEST_WITHIN(with_default_limits_a_bot_plays_the_same_game_as_in_process, 30)
{
    const char *file = scratch_path("near.rec");
    process_run(
        ARGS(BOTWRIGHT, "run", "hunter", "--server=arena:yard", GAME, "-q", "--record", file),
        NULL);
    const char *near = commands_in(file);
    ASSERT_CONTAINS(near, "\"fire\":true");
    ck_assert(strcmp(commands_in(record_served("hunter", "limit.deaf=0")), near) == 0);
}

FSM_TEST_WITHIN(a_game_under_the_servers_limits_replays_as_it_was_played, 30)
{
    const char *file = record_served("hunter:limit.view=360", "limit.reaction=0.2");
    ASSERT_CONTAINS(process_run(ARGS("zgrep", "-om1", "\"seen_at\":-0.2", file), NULL).out, "-0.2");
    struct process diff = process_run(ARGS(BOTWRIGHT, "diff", file, "hunter"), NULL);
    ck_assert_msg(diff.status == 0, "%.800s%.800s", diff.out, diff.err);
}

FSM_TEST(a_setting_that_is_no_limit_or_out_of_range_is_wrong_usage)
{
    static const char *const cases[][2] = {{"caution=1", "only limits"},
                                           {"limit.speed=1", "the limits are limit.view"},
                                           {"limit.view=361", "from 1 to 360"}};
    for (size_t i = 0; i < 3; i++) {
        struct process server =
            process_run(ARGS(BOTWRIGHT, "serve", "--http=0", "--set", cases[i][0]), NULL);
        ck_assert_int_eq(server.status, 2);
        ASSERT_CONTAINS(server.err, cases[i][1]);
    }
}
