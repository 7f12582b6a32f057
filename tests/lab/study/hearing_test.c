// A bot that acts on what it hears, recorded and then studied.
#include "lab/study/decision.h"
#include "tests/lab/study/recorded.h"

#include <botwright/bot/moment.h>
#include <botwright/connectors.h>

static fsm_outcome follow_ears(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    bot_set_gait(me, BOT_GAIT_WALK);
    if (me->view->heard_count) {
        bot_go_to(me, me->view->heard->position);
    }
    return FSM_CONTINUE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour listening = {"listen", .run = follow_ears};
    fsm_builder_add_state(builder, &(fsm_state_def){"listen", .behaviour = &listening});
    fsm_builder_set_initial(builder, "listen");
}

static const bot_def listener = {"listener", .build = build};

/// Ada's step is heard at 0.1 s, an item is taken at 0.2 s, and then a wall comes in the way.
static const char *record_listener(void)
{
    bot_recorder *recorder;
    const char *path = scratch_path("game.rec");
    ck_assert(!bot_recorder_open(&(bot_recorder_options){path}, &recorder, NULL));
    bot_rig *rig = bot_rig_create_with(&(bot_rig_options){&listener, .client.recorder = recorder});
    bot_player *ada = bot_rig_add_player(rig, "Ada", (bot_vec){0, 500, 0});
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, (bot_vec){0, -500, 0});
    bot_rig_step(rig);
    bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_STEP, ada->id, .position = ada->position});
    bot_rig_run(rig, FSM_MS(100));
    bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_PICKUP, .position = item->position});
    bot_rig_step(rig);
    bot_rig_add_wall(rig, (bot_vec){-50, 200, -99}, (bot_vec){50, 210, 99});
    bot_rig_run(rig, FSM_MS(400));
    bot_rig_destroy(rig);
    ck_assert(!bot_recorder_close(recorder, NULL));
    return path;
}

FSM_TEST(a_recording_tells_what_was_heard_and_learnt_and_who_ordered_what)
{
    const char *game = record_listener();
    const char *why = COMMAND("why", game, "--at=0.5").out;
    ASSERT_CONTAINS(why, "Ada, steps, about 460 away ahead to the right, 0.4 s ago");
    ASSERT_CONTAINS(why, "item at (0, -500, 0), back in 29.7 s, exact");
    ASSERT_CONTAINS(why, "moving [by listen]\n              walk [by listen]");
    struct tick_cursor cursor;
    ck_assert(!tick_cursor_open(&cursor, game, NULL));
    while (tick_cursor_next(&cursor)) {
        size_t count = cursor.time == FSM_MS(100) || cursor.time == FSM_MS(200);
        ck_assert_uint_eq(json_array_size(json_object_get(cursor.tick, "sounds")), count);
        ck_assert_uint_eq(json_array_size(json_object_get(cursor.tick, "heard")), count);
    }
    tick_cursor_close(&cursor);
}

FSM_TEST(a_moment_has_the_sounds_to_change_and_outlives_a_new_wall)
{
    char url[4096];
    bot_connector game;
    ck_assert(
        !bot_connect(bot_moment_url("", record_listener(), url, sizeof url), NULL, &game, NULL));
    bot_moment *moment = bot_moment_create(&listener, NULL, &game);
    bot_moment_reach(moment, FSM_MS(100));
    ck_assert_uint_eq(moment->seen.sound_count, 1);
    moment->sounds[0].position = (bot_vec){100, 0, 0};
    bot_moment_reach(moment, FSM_MS(500));
    ck_assert_uint_eq(moment->seen.sound_count, 0);
    bot_assert_going_to(moment, (bot_vec){100, 0, 0});
    bot_moment_destroy(moment);
}

FSM_TEST(diff_and_extract_keep_a_bot_as_deaf_as_it_was)
{
    const char *game = RECORD("follower", "--seconds=30", "--set=limit.deaf=1");
    ASSERT_CONTAINS(COMMAND("diff", game, "follower").out, "No difference");
    ASSERT_CONTAINS(COMMAND("extract", game, "--at=1").out, ".is_deaf = true");
    ck_assert(!strstr(COMMAND("why", game, "--at=20").out, "Heard"));
    game = RECORD("follower", "--seconds=30");
    ASSERT_CONTAINS(COMMAND("diff", game, "follower").out, "No difference");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=20").out, "Heard       Wanderer, steps");
}

FSM_TEST(run_tells_of_others_deaths_and_only_a_trace_of_hits)
{
#define BRAWL "run", "hunter", "--seconds=90", "--opponents=fight,wander,fight"
    const char *told = COMMAND(BRAWL).err;
    ASSERT_CONTAINS(told, " was killed by Fighter");
    ck_assert(!strstr(told, "  hit "));
    ASSERT_CONTAINS(COMMAND(BRAWL, "--trace").err, "  hit Fighter");
}
