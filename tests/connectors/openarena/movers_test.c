// Doors and lifts, on the tiny map. The travels expected follow rules measured on the real server.
#include "connectors/openarena/map/level.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/text.h"

#include <stdlib.h>

#define FIRST_ENTITY 100

#define DOOR(keys) "{ classname func_door model *1 " keys " }"
#define BUTTON(keys) "{ classname func_button model *2 " keys " }"

static struct mock *mock;

static struct oa_entity *baseline(enum map_model model)
{
    return &mock->baselines[FIRST_ENTITY + model];
}

/// Prepares a game that has these entities, and a mover for each digit of `models`.
static void prepare(const char *entities, const char *models)
{
    mock = mock_create();
    map_install_room_with(entities);
    for (; *models; models++) {
        *baseline((enum map_model)(*models - '0')) =
            (struct oa_entity){.type = OA_TYPE_MOVER, .model = *models - '0'};
    }
}

static const bot_mover *join(void)
{
    return mock_join(mock)->seen.level->movers;
}

static const bot_mover *load(const char *entities, const char *models)
{
    prepare(entities, models);
    return join();
}

/// Puts a mover into the snapshots.
static struct oa_entity *show(enum map_model model)
{
    mock->entities[FIRST_ENTITY + model] = *baseline(model);
    return &mock->entities[FIRST_ENTITY + model];
}

static float trace(bot_vec from, bot_vec to)
{
    return mock->seen.level->trace(mock->seen.level->user, from, to);
}

static float look_through_door(void)
{
    return trace((bot_vec){0, 0, 50}, (bot_vec){48, 0, 50});
}

FSM_TEST(a_level_loads_without_a_server)
{
    static const struct oa_entity baselines[OA_ENTITY_NUMBERS] = {
        [FIRST_ENTITY] = {.type = OA_TYPE_MOVER, .model = MAP_DOOR}};
    struct oa_level_source source = {"\\mapname\\room", "", baselines};
    struct oa_level *level;
    bot_error error;
    map_install();
    map_install_room_with(DOOR("angle 90 lip 1.5e1"));
    ck_assert_msg(!oa_level_load(&source, NULL, &level, &error), "%s", error.message);
    ck_assert_uint_eq(level->shown.mover_count, 1);
    ASSERT_VEC(level->shown.movers->travel, 0, 67, 0);
    oa_level_destroy(level);
}

FSM_TEST(a_door_slides_by_its_length_less_its_lip_and_closes_the_link_through_it)
{
    const bot_mover *door = load(DOOR("angle 90"), "1");
    ck_assert(door->kind == BOT_MOVER_DOOR && door->opener == BOT_OPENER_APPROACH);
    ASSERT_VEC(door->min, 12, -40, 0);
    ASSERT_VEC(door->max, 20, 40, 100);
    ASSERT_VEC(door->travel, 0, 74, 0);
    ck_assert_uint_eq(mock->seen.level->links[0].mover, 1);
}

FSM_TEST(a_door_that_starts_open_travels_back_and_closes_no_link)
{
    prepare(DOOR("angle -1 lip 2 spawnflags 1"), "1");
    baseline(MAP_DOOR)->motion.base.z = 100;
    const bot_mover *door = join();
    ASSERT_VEC(door->min, 12, -40, 100);
    ASSERT_VEC(door->travel, 0, 0, -100);
    ck_assert_uint_eq(mock->seen.level->links[0].mover, 0);
}

FSM_TEST(only_what_the_server_has_and_the_map_has_a_model_for_is_a_mover)
{
    load(DOOR("gametype ctf"), "09");
    ck_assert_uint_eq(mock->seen.level->mover_count, 0);
    show((enum map_model)9);
    ck_assert_uint_eq(mock_tick(mock)->mover_count, 0);
    ck_assert(look_through_door() == 1);
}

FSM_TEST(a_door_with_health_is_shot)
{
    const bot_mover *door = load(DOOR("health 10"), "1");
    ck_assert_int_eq(door->opener, BOT_OPENER_SHOT);
    ASSERT_VEC(door->button, 16, 0, 50);
}

FSM_TEST(a_button_is_found_through_relays_and_touched_from_the_floor)
{
    const bot_mover *door =
        load(DOOR("targetname gate") "{ classname target_delay targetname late target GATE }"
                                     "{ classname target_relay targetname first target late }" //
             BUTTON("target first"),
             "12");
    ck_assert(door->opener == BOT_OPENER_TOUCH && door[1].kind == BOT_MOVER_OTHER);
    ASSERT_VEC(door->button, 77, 116, 24);
}

FSM_TEST(a_button_that_slides_out_of_a_wall_is_touched_on_its_open_side)
{
    const bot_mover *door = load(DOOR("targetname gate") BUTTON("target gate angle 180"), "12");
    ASSERT_VEC(door->button, 77, 116, 24);
}

FSM_TEST(a_button_with_health_is_shot_on_its_face)
{
    const bot_mover *door = load(DOOR("targetname gate") BUTTON("target gate health 1"), "12");
    ck_assert_int_eq(door->opener, BOT_OPENER_SHOT);
    ASSERT_VEC(door->button, 92, 116, 56);
}

FSM_TEST(a_trigger_round_a_door_opens_it_on_approach)
{
    const bot_mover *door = load(DOOR("targetname gate") BUTTON("target gate") //
                                 "{ classname trigger_multiple model *4 target gate }",
                                 "12");
    ck_assert_int_eq(door->opener, BOT_OPENER_APPROACH);
}

FSM_TEST(a_trigger_elsewhere_is_touched)
{
    const bot_mover *door =
        load(DOOR("targetname gate") "{ classname trigger_multiple model *3 target gate }", "1");
    ck_assert_int_eq(door->opener, BOT_OPENER_TOUCH);
    ASSERT_VEC(door->button, -118, 132, 24);
}

FSM_TEST(a_trigger_on_a_lift_is_touched_standing_on_the_lift)
{
    prepare("{ classname func_plat model *3 targetname up }"
            "{ classname trigger_multiple model *5 origin \"-130 120 20\" target up }",
            "3");
    ASSERT_VEC(join()->button, -105, 120, 40);
}

FSM_TEST(a_door_behind_a_ring_of_relays_has_no_opener)
{
    const bot_mover *door =
        load(DOOR("targetname a") "{ targetname a target b } { targetname b target a }", "1");
    ck_assert_int_eq(door->opener, BOT_OPENER_NONE);
}

FSM_TEST(a_team_of_doors_shares_its_opener)
{
    const bot_mover *door = load(DOOR("team pair") BUTTON("target gate") //
                                 "{ classname func_door model *3 team pair targetname gate }",
                                 "123");
    ck_assert(door[0].opener == BOT_OPENER_TOUCH && door[2].opener == BOT_OPENER_TOUCH);
}

FSM_TEST(a_wide_door_that_rises_is_a_lift_and_a_thin_one_is_not)
{
    const bot_mover *movers =
        load(DOOR("angle -1") "{ classname func_door model *3 angle -1 lip -100 }", "13");
    ck_assert(movers[0].kind == BOT_MOVER_DOOR && movers[1].kind == BOT_MOVER_LIFT);
    ASSERT_VEC(movers[1].travel, 0, 0, 118);
}

FSM_TEST(a_lift_link_rides_the_mover_whose_path_joins_its_ends)
{
    prepare("{ classname func_plat model *3 height 200 } { classname func_bobbing model *4 }",
            "34");
    baseline(MAP_SLAB)->motion.base.z = -200;
    baseline(MAP_DOORWAY)->motion = (struct oa_motion){OA_MOTION_SWINGING, .delta = {0, 300, 0}};
    const bot_mover *movers = join();
    ck_assert(movers[0].kind == BOT_MOVER_LIFT && movers[1].kind == BOT_MOVER_PLATFORM);
    ASSERT_VEC(movers[0].travel, 0, 0, 200);
    bot_link links[] = {
        {.kind = BOT_LINK_LIFT, .start = {-70, 130, -160}, .end = {-70, 130, 40}},
        {.kind = BOT_LINK_LIFT, .start = {0, -360, 88}, .end = {0, 360, 88}},
        {.kind = BOT_LINK_LIFT, .start = {900, 0, 24}, .end = {900, 0, 200}},
    };
    oa_movers_mark_links(&((const struct oa_level *)mock->seen.level->user)->movers, links, 3);
    ck_assert(links[0].mover == 1 && links[1].mover == 2 && links[2].mover == 0);
}

FSM_TEST(a_train_between_two_corners_is_a_platform)
{
    const bot_mover *train = load("{ classname func_train model *3 target a }"
                                  "{ targetname a target b origin \"0 0 0\" }"
                                  "{ targetname b target a origin \"0 300 0\" }",
                                  "3");
    ck_assert_int_eq(train->kind, BOT_MOVER_PLATFORM);
    ASSERT_VEC(train->travel, 0, 300, 0);
}

FSM_TEST(a_map_may_have_4096_relays)
{
    load(text_repeat("{ targetname a target b }", 4096), "");
    ck_assert_str_eq(mock->seen.level->name, "room");
}

FSM_TEST(a_map_with_too_many_relays_is_refused)
{
    prepare(text_repeat("{ targetname a target a }", 4097), "");
    ASSERT_FAILS(mock_admit(mock), mock->error, BOT_ERROR_FORMAT, "more than 4096 movers");
}

FSM_TEST(a_door_is_observed_on_its_way_and_stops_at_its_end)
{
    load(DOOR("angle -1"), "1");
    show(MAP_DOOR)->motion =
        (struct oa_motion){OA_MOTION_STOPPING, mock->time, 75, .delta = {0, 0, 1000}};
    const bot_observation *seen = mock_tick(mock);
    ck_assert(seen->mover_count == 1 && seen->movers[0].mover == 1);
    ASSERT_VEC(seen->movers[0].offset, 0, 0, 50);
    ASSERT_VEC(seen->movers[0].velocity, 0, 0, 1000);
    seen = mock_tick(mock);
    ASSERT_VEC(seen->movers[0].offset, 0, 0, 75);
    ASSERT_VEC(seen->movers[0].velocity, 0, 0, 0);
}

FSM_TEST(a_swing_follows_a_sine_and_one_without_a_period_stays)
{
    struct oa_motion swing = {OA_MOTION_SWINGING, 500, 4000, {0, 0, 10}, {0, 0, 100}};
    ASSERT_VEC(oa_motion_position(&swing, 400001500), 0, 0, 110);
    ASSERT_VEC(oa_motion_position(&swing, -500), 0, 0, -90);
    ASSERT_VEC(oa_motion_velocity(&swing, 2500), 0, 0, -157.08F);
    swing.duration = 0;
    ASSERT_VEC(oa_motion_position(&swing, 1500), 0, 0, 10);
}

FSM_TEST(a_door_blocks_sight_where_it_was_last_seen_until_the_round_ends)
{
    load(DOOR("angle -1"), "1");
    ASSERT_NEAR(look_through_door(), 0.25F);
    struct oa_entity *door = show(MAP_DOOR);
    door->motion.base.z = 94;
    mock_tick(mock);
    ck_assert(look_through_door() == 1);
    door->type = 0;
    ck_assert_uint_eq(mock_tick(mock)->mover_count, 0);
    ck_assert(look_through_door() == 1);
    mock->flags ^= OA_SNAPSHOT_ROUND;
    mock_tick(mock);
    ASSERT_NEAR(look_through_door(), 0.25F);
}

FSM_TEST(a_mover_blocks_sight_as_it_is_turned)
{
    prepare("{ classname func_rotating model *5 }", "5");
    baseline(MAP_BLADE)->motion.base.z = 200;
    join();
    struct oa_entity *blade = show(MAP_BLADE);
    blade->turning = (struct oa_motion){OA_MOTION_LINEAR, mock->time, .delta = {0, 1800, 0}};
    mock_tick(mock);
    ASSERT_NEAR(trace((bot_vec){0, 100, 200}, (bot_vec){0, 0, 200}), 0.5F);
    blade->turning = (struct oa_motion){.base = {90, 0, 0}}; // Positive pitch is down.
    mock_tick(mock);
    ASSERT_NEAR(trace((bot_vec){0, 0, 100}, (bot_vec){0, 0, 200}), 0.5F);
}

FSM_TEST(the_bot_is_under_water_when_its_eyes_are)
{
    mock = mock_create();
    ck_assert(!mock_join(mock)->seen.self.under_water);
    mock->player.origin.y = 600;
    ck_assert(mock_tick(mock)->self.under_water);
}
