// What a recorder writes, of a game that the test makes up.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/bot.h>
#include <botwright/bot/client.h>
#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <string.h>

static bool is_hurt(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return me->view->self.health < 20;
}

static void cry(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_log(tick->context, BOT_LOG_DEBUG, "unwanted");
    bot_log(tick->context, BOT_LOG_WARNING, "\"ouch\"");
    bot_say(tick->context, "help");
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour crying = {.init = cry};
    static const fsm_condition hurt = {"hurt", is_hurt};
    fsm_builder_add_state(builder, &(fsm_state_def){"stand"});
    fsm_builder_add_state(builder, &(fsm_state_def){"flee", .behaviour = &crying});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"stand", "flee", .when.test = &hurt});
    fsm_builder_set_initial(builder, "stand");
}

static void build_idler(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"stand"});
    fsm_builder_set_initial(builder, "stand");
}

static const bot_def coward = {"coward", .build = build};
static const bot_def chief = {"chief", .units = &(bot_unit_def){build_idler}};

static bot_level level = {"void"};
static bot_observation next = {
    .level = &level,
    .features = BOT_FEATURE_BODY | BOT_FEATURE_UNITS,
    .self = {.alive = true, .health = 100},
};
static bot_recorder *recorder;
static bot_client *client;
static bot_line last;
static char text[4096]; ///< Of the last line.

static void keep(const bot_line *line, void *user)
{
    (void)user;
    ck_assert_uint_eq(strlen(line->text), line->size);
    last = *line;
    bot_text_copy(text, sizeof text, line->text);
}

static void start(const bot_def *bot, const char *path)
{
    ck_assert(!bot_recorder_open(&(bot_recorder_options){path, keep}, &recorder, NULL));
    ck_assert(!bot_client_create(bot, &(bot_client_options){.recorder = recorder}, &client, NULL));
}

static const bot_command *tick(void)
{
    next.time += FSM_MS(250);
    ck_assert(!bot_client_observe(client, &next, NULL));
    return bot_client_decide(client);
}

static bot_status finish(bot_error *error)
{
    bot_client_destroy(client);
    return bot_recorder_close(recorder, error);
}

/// Finishes the recording, and plays it to the same bot.
static void expect_replay(const bot_def *bot, const char *path)
{
    ck_assert(!finish(NULL));
    bot_connector replay;
    bot_error error;
    start(bot, scratch_path("again.rec"));
    ck_assert(!bot_connect(replay_url(path), NULL, &replay, NULL));
    ck_assert_msg(!bot_client_play(client, &replay, 0, &error), "%s", error.message);
    ck_assert(!finish(NULL));
    replay.close(replay.user);
    expect_same_game(path, scratch_path("again.rec"));
}

FSM_TEST(a_tick_tells_only_what_has_changed_and_why)
{
    start(&coward, NULL);
    tick();
    ck_assert(last.kind == BOT_LINE_TICK && last.is_key && last.time == FSM_MS(250));
    tick();
    tick();
    ck_assert_str_eq(text, "{\"type\":\"tick\",\"t\":0.75}");
    next.self.health = 5;
    tick();
    ASSERT_CONTAINS(text, "\"health\":5");
    ASSERT_CONTAINS(text, "\"say\":\"help\"");
    ASSERT_CONTAINS(text, "\"log\":[{\"level\":\"warning\",\"state\":\"flee\","
                          "\"text\":\"\\\"ouch\\\"\"}]");
    ASSERT_CONTAINS(text, "\"states\":[[2,\"running\"]],\"entered\":[1],\"why\":[[1,\"chosen\",");
    ASSERT_CONTAINS(text, "\"fired\":[{\"transition\":1,\"from\":1,\"to\":2,\"reason\":\"hurt\"}]");
    ck_assert(!finish(NULL));
    ck_assert_str_eq(text, "{\"type\":\"end\",\"t\":1,\"result\":\"unfinished\"}");
}

FSM_TEST(a_key_tick_comes_within_ten_seconds_and_after_a_reload)
{
    start(&coward, scratch_path("game.rec"));
    for (fsm_time key_at = 0; next.time < FSM_SECONDS(35);) {
        tick();
        ck_assert_int_le(next.time - key_at, FSM_SECONDS(10));
        ck_assert(!last.is_key || strstr(text, "\"states\":[[1,"));
        key_at = last.is_key ? next.time : key_at;
    }
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_machine *machine;
    build(builder, NULL);
    ck_assert(!fsm_builder_finish(builder, &machine, NULL));
    fsm_builder_destroy(builder);
    ck_assert(!bot_client_reload(client, machine, NULL));
    fsm_machine_release(machine);
    ck_assert_int_eq(last.kind, BOT_LINE_MACHINE);
    next.self.health = 5;
    tick();
    ck_assert(last.is_key);
    ASSERT_CONTAINS(text, "\"fired\":[{\"transition\":1,");
    ck_assert(!finish(NULL));
}

FSM_TEST(rounds_new_items_and_odd_numbers_come_back_in_a_replay)
{
    const char *path = scratch_path("game.rec");
    start(&coward, path);
    tick();
    level.items = &(bot_item){{7, 1}, "pâté", BOT_ITEM_HEALTH, .respawn = 1234567};
    level.item_count = 1;
    next.self.velocity = (bot_vec){NAN, -INFINITY, -0.0F};
    tick();
    ASSERT_CONTAINS(text, "\"known_items\":[{\"name\":\"pâté\"");
    next.level = &(bot_level){"other"};
    next.round++;
    tick();
    ck_assert(last.is_key);
    expect_replay(&coward, path);
}

FSM_TEST(a_projectile_behind_the_bot_is_observed_but_not_known)
{
    start(&coward, scratch_path("game.rec"));
    next.projectiles = (bot_projectile[]){{{1}, .position = {-300, 0, 0}, .velocity = {900, 0, 0}},
                                          {{2}, .position = {400, 0, 0}, .velocity = {-900, 0, 0}}};
    next.projectile_count = 2;
    tick();
    ASSERT_CONTAINS(text, "[-300,0,0]");
    ASSERT_CONTAINS(text,
                    "\"known_projectiles\":[{\"position\":[400,0,0],\"velocity\":[-900,0,0]}]");
    ck_assert(!finish(NULL));
}

FSM_TEST(a_flag_behind_the_bot_is_observed_but_not_known)
{
    start(&coward, scratch_path("game.rec"));
    next.flags =
        (bot_flag[]){{BOT_TEAM_RED, BOT_FLAG_DROPPED, .located = true, .position = {-300, 0, 0}},
                     {BOT_TEAM_BLUE, BOT_FLAG_DROPPED, .located = true, .position = {400, 0, 0}}};
    next.flag_count = 2;
    tick();
    ASSERT_CONTAINS(text, "[-300,0,0]");
    ASSERT_CONTAINS(
        text, "\"known_flags\":[{\"team\":\"blue\",\"position\":[400,0,0],\"visible\":true}]");
    ck_assert(!finish(NULL));
}

FSM_TEST(each_unit_has_a_mind_until_it_leaves)
{
    const char *path = scratch_path("game.rec");
    start(&chief, path);
    next.units = (bot_unit[]){{{3}, "scout", BOT_UNIT_MOBILE, BOT_SIDE_OWN},
                              {{8}, "scout", BOT_UNIT_MOBILE, BOT_SIDE_OWN}};
    next.unit_count = 2;
    tick();
    ASSERT_CONTAINS(text, "\"8\":{\"states\":[[1,\"running\"]]");
    next.unit_count = 1;
    tick();
    ASSERT_CONTAINS(text, "\"minds\":{\"8\":null}");
    next.round++; // The unit leaves and joins again.
    tick();
    ASSERT_CONTAINS(text, "\"minds\":{\"3\":{\"states\"");
    expect_replay(&chief, path);
}

FSM_TEST(on_a_full_disk_the_bot_plays_on_unrecorded)
{
    start(&coward, "/dev/full");
    next.self.health = 5;
    tick();
    ck_assert(fsm_exec_is_active(bot_client_agent(client)->exec, (fsm_state_id){2}));
    ck_assert_uint_eq(last.kind, BOT_LINE_MACHINE);
    ck_assert_int_eq(bot_recorder_check(recorder, NULL), BOT_ERROR_SYSTEM);
    bot_error error;
    ck_assert_int_eq(finish(&error), BOT_ERROR_SYSTEM);
    ck_assert_str_eq(error.message,
                     "cannot write the recording /dev/full: No space left on device");
}

FSM_TEST(a_recorder_serves_one_client)
{
    start(&coward, NULL);
    bot_client *other;
    ck_assert_int_eq(
        bot_client_create(&coward, &(bot_client_options){.recorder = recorder}, &other, NULL),
        BOT_ERROR_ARGUMENT);
    ck_assert(!finish(NULL));
}

// A bot that asks the way only in a condition, which only the recorder gets to ask.

static bool is_far(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return bot_travel_seconds(me, me->view->items[0].position) > 5;
}

static double seconds_told;

static fsm_outcome creep(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    if (me->view->time % FSM_MS(350) == 0) {
        seconds_told += bot_travel_seconds(me, me->view->items[1].position);
    }
    return FSM_CONTINUE;
}

static void build_surveyor(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour creeping = {.run = creep};
    static const fsm_condition far = {"far", is_far};
    static const fsm_condition hurt = {"hurt", is_hurt};
    fsm_builder_add_state(builder, &(fsm_state_def){"creep", .behaviour = &creeping});
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"creep", "creep", .when.unless = &hurt});
    fsm_builder_add_transition(
        builder, &(fsm_transition_def){"creep", "creep", .priority = 1, .when.test = &far});
    fsm_builder_set_initial(builder, "creep");
}

static double survey(bot_recorder *with)
{
    static const bot_def surveyor = {"surveyor", .build = build_surveyor};
    bot_connector arena;
    bot_error error;
    ck_assert_msg(
        !bot_client_create(&surveyor, &(bot_client_options){.recorder = with}, &client, &error),
        "%s", error.message);
    ck_assert(!bot_connect("arena:", NULL, &arena, NULL));
    seconds_told = 0;
    for (int i = 0; i < 100; i++) {
        ck_assert(!arena.sense(arena.user, &next, NULL));
        ck_assert(!bot_client_observe(client, &next, NULL));
        bot_client_decide(client);
        bot_command circle = {.move = {cosf((float)i / 8), sinf((float)i / 8)}};
        ck_assert(!arena.act(arena.user, &circle, NULL));
    }
    bot_client_destroy(client);
    arena.close(arena.user);
    return seconds_told;
}

FSM_TEST(asking_a_condition_for_the_record_does_not_change_later_answers)
{
    ck_assert(!bot_recorder_open(&(bot_recorder_options){0}, &recorder, NULL));
    double unrecorded = survey(NULL);
    double recorded = survey(recorder);
    ck_assert(!bot_recorder_close(recorder, NULL));
    ck_assert_msg(isfinite(unrecorded) && unrecorded > 0 && recorded == unrecorded, "%f, not %f",
                  recorded, unrecorded);
}
