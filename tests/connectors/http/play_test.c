// Our client against our server.
#include "tests/connectors/http/rig.h"

#include "base/random.h"
#include "bot/senses/hearing.h"
#include "bot/senses/perception.h"
#include "tests/support/scratch.h"

#include <float.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define FOREVER FSM_SECONDS(1000)

static const bot_join_options anyone = {0};

/// Mostly makes for a point ahead with awkward fractions, and now and then sends nonsense.
static bot_command any_command(struct rng *rng, const bot_observation *seen)
{
    static const float nonsense[] = {NAN, INFINITY, -FLT_MAX, FLT_MAX, FLT_TRUE_MIN, -0.0F};
    float values[4] = {(seen->self.team == BOT_TEAM_RED ? 0.7F : -0.7F) + rng_within(rng, 1),
                       rng_within(rng, 1), rng_within(rng, 400), rng_within(rng, 100)};
    if (rng_below(rng, 4) == 0) {
        values[rng_below(rng, 4)] = nonsense[rng_below(rng, 6)];
    }
    return (bot_command){.move = {values[0], values[1], NAN},
                         .facing = {values[2], values[3]},
                         .fire = rng_below(rng, 2),
                         .weapon = rng_below(rng, 5) - 1,
                         .walk = rng_below(rng, 8) == 0,
                         .crouch = rng_below(rng, 8) == 0,
                         .say = rng_below(rng, 20) ? NULL : "\"é\\\n\xff"};
}

static bool is_same_place(bot_vec a, bot_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_in_line(const bot_observation *seen, bot_vec point)
{
    return seen->self.alive && seen->level->trace(seen->level->user, seen->self.eye, point) >= 1;
}

/// What came over the wire must be what no wall hides of the whole, no more and no less.
#define EXPECT_THOSE_IN_LINE(whole, told, list, count)                                            \
    do {                                                                                          \
        size_t next = 0;                                                                          \
        for (size_t i = 0; i < (whole)->count; i++) {                                             \
            if (is_in_line(whole, (whole)->list[i].position)) {                                   \
                ck_assert(next < (told)->count &&                                                 \
                          bot_id_equal((told)->list[next].id, (whole)->list[i].id) &&             \
                          is_same_place((told)->list[next].position, (whole)->list[i].position)); \
                next++;                                                                           \
            }                                                                                     \
        }                                                                                         \
        ck_assert_uint_eq((told)->count, next);                                                   \
    } while (0)

/// A sound comes over the wire as it is heard, and hearing that once more changes nothing.
static void expect_same_sounds(const bot_observation *whole, const bot_observation *told)
{
    ck_assert_uint_eq(told->sound_count, whole->sound_count);
    for (size_t i = 0; i < whole->sound_count; i++) {
        bot_sound once, twice;
        bool is_gone =
            player_is_gone(&(bot_view){.events = whole->events, .event_count = whole->event_count},
                           whole->sounds[i].source);
        ck_assert(hear(whole, &whole->sounds[i], &once) && hear(told, &told->sounds[i], &twice) &&
                  is_same_place(told->sounds[i].position, once.position) &&
                  bot_distance(twice.position, once.position) == 0 &&
                  twice.uncertainty == once.uncertainty && twice.kind == once.kind &&
                  twice.weapon == once.weapon &&
                  (bot_id_equal(twice.source, once.source) || is_gone) &&
                  !strcmp(twice.name, once.name));
    }
}

static void expect_same_news(const bot_observation *whole, const bot_observation *told)
{
    ck_assert(told->time == whole->time && told->over == whole->over &&
              told->result == whole->result && told->features == whole->features &&
              told->self.health == whole->self.health &&
              told->self.crouching == whole->self.crouching &&
              told->self.ammo[1] == whole->self.ammo[1] &&
              told->self.facing.yaw == whole->self.facing.yaw &&
              is_same_place(told->self.position, whole->self.position) &&
              told->score_count == whole->score_count && told->event_count == whole->event_count);
    for (size_t i = 0; i < whole->event_count; i++) {
        const bot_event *a = &whole->events[i], *b = &told->events[i];
        ck_assert(a->kind == b->kind && a->amount == b->amount &&
                  bot_id_equal(a->other, b->other) && !strcmp(a->name, b->name) &&
                  !strcmp(a->text, b->text) && bot_id_equal(a->by, b->by));
    }
    expect_same_sounds(whole, told);
    EXPECT_THOSE_IN_LINE(whole, told, players, player_count);
    EXPECT_THOSE_IN_LINE(whole, told, items, item_count);
    EXPECT_THOSE_IN_LINE(whole, told, projectiles, projectile_count);
}

FSM_TEST(with_no_limits_a_game_over_http_is_the_game_in_process_less_what_walls_hide)
{
    bot_game_options game = {.mode = BOT_MODE_CAPTURE_THE_FLAG,
                             .seed = 7,
                             .opponents = "fight,fight,wander,fight",
                             .time_limit = FSM_SECONDS(25)};
    struct rig rig =
        rig_serve("forts", game,
                  (bot_server_options){
                      .wait_for = 2, .patience = FOREVER, .field_of_view = 360, .turn_rate = 1e6F});
    struct host *local;
    ck_assert(!host_create("forts", &game, &local, NULL));
    bot_connector near[2], far[2];
    for (int i = 0; i < 2; i++) {
        ck_assert(!host_join(local, NULL, &near[i], NULL));
        far[i] = rig_join(&rig, anyone);
    }
    struct rng rng = {1};
    size_t projectiles = 0, sounds = 0;
    for (bool over = false; !over;) {
        for (int i = 0; i < 2; i++) {
            bot_observation whole = rig_sense(&near[i]);
            bot_observation told = rig_sense(&far[i]);
            expect_same_news(&whole, &told);
            bot_command command = any_command(&rng, &whole);
            rig_act(&near[i], command);
            rig_act(&far[i], command);
            projectiles += whole.projectile_count - told.projectile_count;
            sounds += told.sound_count;
            over = whole.over;
        }
    }
    ck_assert_uint_gt(projectiles, 0);
    ck_assert_uint_gt(sounds, 100);
    // The game is over, so the server no longer changes it.
    ck_assert_uint_eq(arena_hash(rig.server->host->game), arena_hash(local->game));
    for (int i = 0; i < 2; i++) {
        near[i].close(near[i].user);
        far[i].close(far[i].user);
    }
    host_destroy(local);
    rig_stop(&rig);
}

FSM_TEST(the_client_builds_the_servers_level)
{
    const char *map = scratch_write("cañon v1.2.map", "; caf\xe9\n  S + L\n  #.#\n  A.S..=\n");
    struct rig rig = rig_serve(map, (bot_game_options){0}, (bot_server_options){0});
    struct host *local;
    bot_connector near, far = rig_join(&rig, anyone);
    ck_assert(!host_create(map, NULL, &local, NULL) && !host_join(local, NULL, &near, NULL));
    const bot_level *ours = rig_sense(&near).level, *told = rig_sense(&far).level;
    ck_assert_str_eq(told->name, "cañon v1.2");
    ck_assert(told->node_count == ours->node_count && told->link_count == ours->link_count);
    ck_assert_mem_eq(told->links, ours->links, ours->link_count * sizeof *ours->links);
    ck_assert_uint_eq(told->item_count, 4);
    for (size_t i = 0; i < ours->item_count; i++) {
        ck_assert(is_same_place(told->items[i].position, ours->items[i].position));
    }
    near.close(near.user);
    far.close(far.user);
    host_destroy(local);
    rig_stop(&rig);
}

FSM_TEST(a_flag_carried_behind_a_wall_is_announced_but_not_placed)
{
    const char *map = scratch_write("m.map", "RrB...\n#####.\nb.....\n");
    bot_game_options game = {.mode = BOT_MODE_CAPTURE_THE_FLAG, .opponents = "none"};
    struct rig rig = rig_serve(map, game, (bot_server_options){.patience = FOREVER});
    bot_connector red = rig_join(&rig, anyone), blue = rig_join(&rig, anyone);
    while (!rig_sense(&red).self.has_flag) {
        rig_act(&red, (bot_command){.move = {1, 0, 0}});
        rig_act(&blue, (bot_command){0});
    }
    ck_assert(rig_sense(&red).flags[1].located);
    bot_flag flag = rig_sense(&blue).flags[1];
    ck_assert(flag.state == BOT_FLAG_CARRIED && !flag.located);
    ck_assert(flag.position.x == 0 && flag.position.y == 0 && flag.carrier.index == 0);
    red.close(red.user);
    blue.close(blue.user);
    rig_stop(&rig);
}

FSM_TEST(a_stalled_bot_holds_nobody_up_and_misses_no_event)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    bot_connector busy = rig_join(&rig, anyone), stalled = rig_join(&rig, anyone);
    // Were it waited for every time, this would outlast the test's limit.
    for (int tick = 0; tick < 200; tick++) {
        char line[16];
        snprintf(line, sizeof line, "%d", tick);
        ck_assert_uint_eq(rig_sense(&busy).missed_ticks, 0);
        rig_act(&busy, (bot_command){.say = line});
    }
    bot_observation seen = rig_sense(&stalled);
    ck_assert_int_eq(seen.time, 200 * FSM_MS(50));
    ck_assert_uint_eq(seen.missed_ticks, 200);
    ck_assert_uint_eq(seen.event_count, 1 + 200);
    ck_assert_str_eq(seen.events[1].text, "0");
    ck_assert_str_eq(seen.events[200].text, "199");

    // Having answered again, it is waited for again.
    rig_act(&stalled, (bot_command){0});
    rig_act(&busy, (bot_command){0});
    rig_act(&busy, (bot_command){0});
    ck_assert_int_eq(rig_sense(&stalled).time, 201 * FSM_MS(50));
    busy.close(busy.user);
    stalled.close(stalled.user);
    rig_stop(&rig);
}

static void keep_notice(const char *line, void *user)
{
    char *notices = user;
    snprintf(notices + strlen(notices), 64, "%s; ", line);
}

FSM_TEST(a_silent_bot_loses_its_seat_but_one_that_waits_does_not)
{
    char notices[512] = "";
    struct rig rig = rig_serve_yard((bot_server_options){
        .patience = FOREVER, .drop_after = FSM_MS(700), .notice = keep_notice, .user = notices});
    bot_connector ann = rig_join(&rig, (bot_join_options){.name = "Ann"});
    rig_sense(&ann);
    bot_connector bob = rig_join(&rig, (bot_join_options){.name = "Bob"});
    rig_act(&ann, (bot_command){0});
    ck_assert_uint_eq(rig_sense(&ann).score_count, 1);
    ann.close(ann.user);

    bot_error error;
    ck_assert_int_eq(bob.act(bob.user, &(bot_command){0}, &error), BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(error.message, "silent for 0.7 s loses its seat");
    bob.close(bob.user);
    rig_stop(&rig);
    ck_assert_str_eq(notices,
                     "Ann joined; Bob joined; Bob fell silent and was dropped; Ann left; ");
}

FSM_TEST(in_real_time_the_game_goes_on_and_a_last_command_holds_for_a_second)
{
    char row[100] = "S";
    memset(row + 1, '.', 90);
    struct rig rig = rig_serve(scratch_write("m.map", row), (bot_game_options){.opponents = "none"},
                               (bot_server_options){.game.speed = 50});
    bot_connector seat = rig_join(&rig, anyone);
    rig_act(&seat, (bot_command){.move = {1, 0, 0}});
    fsm_time until = rig_sense(&seat).time + FSM_SECONDS(2);
    while (rig_sense(&seat).time < until) {
        rig_sleep_ms(10);
    }
    ck_assert_float_eq(rig_sense(&seat).self.position.x, 32 + 320);
    seat.close(seat.user);
    rig_stop(&rig);
}

static void *join_late(void *user)
{
    rig_sleep_ms(900);
    bot_connector seat = rig_join(user, anyone);
    seat.close(seat.user);
    return NULL;
}

FSM_TEST(waiting_for_others_to_join_is_not_silence)
{
    struct rig rig = rig_serve_yard((bot_server_options){.wait_for = 2});
    bot_connector seat = rig_join(&rig, (bot_join_options){.timeout = FSM_MS(600)});
    pthread_t thread;
    pthread_create(&thread, NULL, join_late, &rig);
    ck_assert(rig_sense(&seat).self.alive);
    pthread_join(thread, NULL);
    seat.close(seat.user);
    rig_stop(&rig);
}

static bool is_tenth_asking(void *user)
{
    return ++*(int *)user >= 10;
}

FSM_TEST(a_cancelled_wait_ends_and_frees_the_seat)
{
    char notices[512] = "";
    int askings = -1000;
    struct rig rig =
        rig_serve_yard((bot_server_options){.wait_for = 2, .notice = keep_notice, .user = notices});
    bot_connector seat =
        rig_join(&rig, (bot_join_options){.cancelled = is_tenth_asking, .user = &askings});
    askings = 0;
    ck_assert_int_eq(seat.sense(seat.user, &(bot_observation){0}, NULL), BOT_ERROR_CANCELLED);
    seat.close(seat.user);
    rig_stop(&rig);
    ck_assert_str_eq(notices, "Botwright joined; Botwright left; ");
}

static void *stop_soon(void *user)
{
    rig_sleep_ms(300);
    rig_stop(user);
    return NULL;
}

FSM_TEST(a_server_that_stops_tells_those_who_wait)
{
    struct rig rig = rig_serve_yard((bot_server_options){.wait_for = 2});
    bot_connector seat = rig_join(&rig, anyone);
    pthread_t thread;
    pthread_create(&thread, NULL, stop_soon, &rig);
    bot_error error;
    ck_assert_int_eq(seat.sense(seat.user, &(bot_observation){0}, &error), BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(error.message, "the server is stopping");
    pthread_join(thread, NULL);
    seat.close(seat.user);
}

FSM_TEST(a_server_that_is_gone_ends_the_game_and_then_refuses)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    bot_connector seat = rig_join(&rig, anyone);
    rig_stop(&rig);
    bot_error error;
    ck_assert_int_eq(seat.sense(seat.user, &(bot_observation){0}, &error), BOT_ERROR_CLOSED);
    ASSERT_CONTAINS(error.message, rig.url);
    seat.close(seat.user);
    ck_assert_int_eq(bot_connect(rig.url, NULL, &seat, &error), BOT_ERROR_REFUSED);
    ASSERT_CONTAINS(error.message, "nothing is listening");
}

static void *play_ten_ticks(void *user)
{
    bot_connector seat = rig_join(user, (bot_join_options){.timeout = FSM_SECONDS(20)});
    for (int tick = 0; tick < 10; tick++) {
        ck_assert_int_eq(rig_sense(&seat).time, tick * FSM_MS(50));
        rig_act(&seat, (bot_command){.move = {1, 1, 0}, .fire = true});
    }
    seat.close(seat.user);
    return NULL;
}

FSM_TEST_WITHIN(sixty_four_bots_on_threads_each_get_every_tick, 60)
{
    struct rig rig = rig_serve_yard((bot_server_options){.wait_for = 64, .patience = FOREVER});
    pthread_t threads[64];
    for (int i = 0; i < 64; i++) {
        ck_assert(!pthread_create(&threads[i], NULL, play_ten_ticks, &rig));
    }
    for (int i = 0; i < 64; i++) {
        pthread_join(threads[i], NULL);
    }
    rig_stop(&rig);
}

FSM_TEST(a_proxy_in_the_environment_is_not_used)
{
    struct rig proxy = rig_serve_yard((bot_server_options){0});
    rig_stop(&proxy);
    setenv("http_proxy", proxy.url, 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    struct rig rig = rig_serve_yard((bot_server_options){0});
    bot_connector seat = rig_join(&rig, anyone);
    ck_assert(rig_sense(&seat).self.alive);
    seat.close(seat.user);
    rig_stop(&rig);
}

static void expect_no_server(bot_server_options options, uint16_t port, bot_status status,
                             const char *words)
{
    bot_server *server;
    bot_error error = {0};
    if (bot_server_create(NULL, &options, &server, &error) == BOT_OK) {
        bot_server_listen(server, BOT_PROTOCOL_HTTP, port, &error);
    }
    ck_assert_int_eq(error.status, status);
    ASSERT_CONTAINS(error.message, words);
    bot_server_destroy(server);
}

FSM_TEST(a_server_that_cannot_start_says_why)
{
    struct rig rig = rig_serve_yard((bot_server_options){0});
    expect_no_server((bot_server_options){0}, rig.port, BOT_ERROR_SYSTEM, "the port is in use");
    expect_no_server((bot_server_options){.game.speed = NAN}, 0, BOT_ERROR_ARGUMENT, "speed");
    expect_no_server((bot_server_options){.wait_for = 128}, 0, BOT_ERROR_ARGUMENT, "127 seats");
    expect_no_server((bot_server_options){.turn_rate = NAN}, 0, BOT_ERROR_ARGUMENT, "turn rate");
    expect_no_server((bot_server_options){.reaction = FSM_SECONDS(3)}, 0, BOT_ERROR_ARGUMENT,
                     "reaction");
    expect_no_server((bot_server_options){.password = "x"}, 0, BOT_ERROR_ARGUMENT, "no password");
    rig_stop(&rig);
}
