// <botwright/bot/toolbox.h>
#include "tests/bot/toolbox/world.h"

#include <botwright/connectors.h>

#include <limits.h>

FSM_TEST(it_knows_its_own_state)
{
    bot_rig *rig = rig_for(NULL, NULL);
    rig->self.armour = 50;
    bot_rig_step(rig);
    ck_assert_float_eq(bot_distance_to(rig->me, AT(30, 40, 0)), 50);
    ck_assert_float_eq_tol(bot_angle_to(rig->me, AT(0, -9, 26)), 90, 0.01);
    ck_assert_int_eq(bot_toughness(rig->me), 150);
    rig->self.health = 10;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_toughness(rig->me), 30);
}

FSM_TEST(toughness_holds_for_any_health_that_a_server_may_tell)
{
    bot_rig *rig = rig_for(NULL, NULL);
    rig->self.health = rig->self.armour = INT_MAX;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_toughness(rig->me), INT_MAX);
    rig->self.health = INT_MIN;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_toughness(rig->me), INT_MIN);
}

FSM_TEST(it_knows_its_weapons)
{
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &launcher, 0), hand = bot_rig_add_weapon(rig, &fist, -1);
    bot_rig_step(rig);
    ck_assert_int_eq(bot_find_weapon(rig->me, "launcher"), rockets);
    ck_assert_int_eq(bot_find_weapon(rig->me, "bow"), 0);
    ck_assert_int_eq(bot_shots_left(rig->me, 1), 100);
    ck_assert_int_eq(bot_shots_left(rig->me, hand), INT_MAX);
    ck_assert_int_eq(bot_shots_left(rig->me, 99), 0);
    ck_assert(bot_is_armed(rig->me));
    rig->self.ammo[1] = 0;
    bot_rig_step(rig);
    ck_assert(!bot_is_armed(rig->me));
}

FSM_TEST(one_in_sight_comes_before_a_nearer_one_that_is_remembered)
{
    bot_rig *rig = rig_for(NULL, NULL);
    rig->self.team = BOT_TEAM_RED;
    bot_player *far = bot_rig_add_player(rig, "Far", AT(900)),
               *near = bot_rig_add_player(rig, "Near", AT(200));
    bot_rig_add_player(rig, "Mate", AT(100))->team = BOT_TEAM_RED;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_enemy_in_sight(rig->me)->name, "Near");
    ck_assert_str_eq(bot_nearest_friend(rig->me)->name, "Mate");
    near->position.x = -200;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_nearest_enemy(rig->me)->name, "Far");
    far->position.x = -900;
    bot_rig_step(rig);
    ck_assert_ptr_null(bot_enemy_in_sight(rig->me));
    ck_assert_str_eq(bot_nearest_enemy(rig->me)->name, "Far");
    bot_avoid(rig->me, far->id, FSM_SECONDS(1));
    ck_assert_str_eq(bot_nearest_enemy(rig->me)->name, "Near");
}

FSM_TEST(ranks_count_team_mates_only)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_player(rig, "Mate", AT(-100))->team = rig->self.team = BOT_TEAM_BLUE;
    bot_rig_add_player(rig, "Foe", AT(-100))->team = BOT_TEAM_RED;
    bot_rig_add_flag(rig, BOT_TEAM_RED, AT(1));
    bot_rig_add_flag(rig, BOT_TEAM_BLUE, AT(2));
    rig->self.id.index = 9;
    bot_rig_step(rig);
    size_t size;
    ck_assert_uint_eq(bot_rank_in_team(rig->me, &size), 1);
    ck_assert_uint_eq(size, 2);
    ck_assert(bot_own_flag(rig->me)->base.x == 2 && bot_enemy_flag(rig->me)->base.x == 1);
}

FSM_TEST(an_items_worth_depends_on_what_the_bot_has)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_item *health = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(100));
    bot_item *gun = bot_rig_add_item(rig, BOT_ITEM_WEAPON, AT(100)),
             *ammo = bot_rig_add_item(rig, BOT_ITEM_AMMO, AT(100));
    gun->weapon = ammo->weapon = bot_rig_add_weapon(rig, &railgun, 0);
    rig->self.has_weapon[gun->weapon] = false;
    bot_rig_step(rig);
    ck_assert(bot_item_worth(rig->me, health) == 0 && bot_item_worth(rig->me, ammo) == 0);
    float first = bot_item_worth(rig->me, gun);

    rig->self.health = 50;
    rig->self.has_weapon[gun->weapon] = true;
    rig->self.ammo[gun->weapon] = 3;
    bot_rig_step(rig);
    ck_assert_float_eq(bot_item_worth(rig->me, health), 50);
    ck_assert(bot_item_worth(rig->me, ammo) > 0 && bot_item_worth(rig->me, gun) < first);
}

FSM_TEST(items_are_chosen_by_kind_time_and_worth)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_item *shard = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(320)),
             *suit = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(1600));
    shard->amount = 5;
    suit->amount = 100;
    bot_rig_step(rig);
    ck_assert(bot_id_equal(bot_nearest_item(rig->me, BOT_ANY_ITEM)->id, shard->id));
    ck_assert(
        bot_id_equal(bot_best_item(rig->me, BOT_ITEMS(BOT_ITEM_ARMOUR), INFINITY)->id, suit->id));
    ck_assert(bot_id_equal(bot_best_item(rig->me, BOT_ANY_ITEM, 2)->id, shard->id));
    ck_assert_ptr_null(bot_nearest_item(rig->me, BOT_ITEMS(BOT_ITEM_HEALTH)));
}

FSM_TEST(an_item_is_timed_to_be_back_on_arrival)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_item *suit = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(1600));
    suit->available = false;
    bot_rig_run(rig, FSM_SECONDS(21));
    ck_assert_float_eq_tol(bot_item_due_in(rig->me, bot_view_item(rig->me->view, suit->id)), 9.05,
                           0.01);
    ck_assert_ptr_null(bot_nearest_item(rig->me, BOT_ANY_ITEM));
    bot_rig_run(rig, FSM_SECONDS(2));
    ck_assert_ptr_nonnull(bot_nearest_item(rig->me, BOT_ANY_ITEM));
}

FSM_TEST(a_ray_meets_walls_and_players_in_sight)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(500, -999, -99), AT(510, 999, 99));
    bot_rig_add_player(rig, "Seen", AT(200));
    bot_rig_add_player(rig, "Behind", AT(-200));
    bot_rig_step(rig);
    bot_ray ray = bot_cast_ray(rig->me, AT(5), 1000);
    ck_assert(ray.hit && ray.player && ray.distance == 185);
    ray = bot_cast_ray(rig->me, AT(1, 1), 1000);
    ck_assert(ray.hit && !ray.player);
    EXPECT_NEAR(ray.point, AT(500, 500, 26), 0.1);
    ray = bot_cast_ray(rig->me, AT(-1), 1000);
    ck_assert(!ray.hit && ray.distance == 1000);
    ck_assert(!bot_cast_ray(rig->me, AT(1, 0, 0.1F), 400).hit);
}

FSM_TEST(cover_hides_the_whole_body)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(100, -50, -99), AT(110, 50, 99));
    bot_rig_add_wall(rig, AT(100, 500, -99), AT(110, 900, 10));
    bot_rig_step(rig);
    ck_assert(!bot_line_is_clear(rig->me, AT(0), AT(200)) &&
              bot_line_is_clear(rig->me, AT(0), AT(99)));
    ck_assert(bot_is_covered(rig->me, AT(50), AT(1000)));
    ck_assert(!bot_is_covered(rig->me, AT(50, 45), AT(1000, 45)));
    ck_assert(!bot_is_covered(rig->me, AT(50, 700), AT(1000, 700)));
}

FSM_TEST(cover_is_found_on_a_real_level)
{
    static const bot_def idler = {"idler"};
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder, &(fsm_state_def){"idle"});
    fsm_builder_set_initial(builder, "idle");
    bot_client_options options = {0};
    fsm_builder_finish(builder, &options.machine, NULL);
    fsm_builder_destroy(builder);
    bot_client *client;
    bot_connector arena;
    ck_assert(!bot_client_create(&idler, &options, &client, NULL) &&
              !bot_connect("arena:yard", NULL, &arena, NULL));
    ck_assert_int_eq(bot_client_tick(client, &arena, NULL), BOT_OK);

    const bot_agent *me = bot_client_agent(client);
    bot_vec threat = me->view->self.position, place;
    ck_assert(bot_find_cover(me, threat, 5, &place) && !bot_line_is_clear(me, threat, place));
    ck_assert(!bot_find_cover(me, threat, bot_travel_seconds(me, place) - 0.01F, &place));
    bot_client_destroy(client);
    arena.close(arena.user);
    fsm_machine_release(options.machine);
}

FSM_TEST(it_will_not_walk_into_a_wall_or_lava_or_off_an_edge)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(-999, 70, -99), AT(999, 80, 99));
    bot_rig_add_wall(rig, AT(-999, -999, -99), AT(999, -40, -10)); // a step up
    add_gravity(rig, 50);
    ck_assert(bot_can_walk(rig->me, AT(-1), 500) && bot_can_walk(rig->me, AT(1), 30));
    ck_assert(!bot_can_walk(rig->me, AT(1), 64));
    ck_assert(bot_can_walk(rig->me, AT(-1, -1), 200));
    ck_assert(bot_can_walk(rig->me, AT(0, 1), 50) && !bot_can_walk(rig->me, AT(0, 1), 60));
    bot_rig_add_lava(rig, AT(-300, -20), AT(-200, 20));
    bot_rig_step(rig);
    ck_assert(bot_can_walk(rig->me, AT(-1), 180) && !bot_can_walk(rig->me, AT(-1), 200));
}

FSM_TEST(a_ray_may_be_endless_and_come_from_above)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(500, -999, -99), AT(510, 999, 99));
    bot_rig_add_player(rig, "Below", AT(5, 0, -300));
    rig->self.facing.pitch = -80;
    bot_rig_step(rig);
    ck_assert_float_eq_tol(bot_cast_ray(rig->me, AT(1), INFINITY).distance, 500, 0.1);
    ck_assert_float_eq(bot_cast_ray(rig->me, AT(0, 0, -1), INFINITY).distance, 26 + 300 - 32);
}

FSM_TEST(an_enemy_is_located_by_the_latest_news_but_a_fresh_sighting_beats_a_sound)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_whereabouts found;
    bot_rig_step(rig);
    ck_assert(!bot_locate_enemy(rig->me, &found));
    bot_player *enemy = bot_rig_add_player(rig, "Sarge", AT(500));
    bot_rig_step(rig);
    enemy->position = AT(-500);
    for (int tick = 1; tick <= 12; tick++) {
        bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_STEP, enemy->id, .position = AT(-500)});
        bot_rig_step(rig);
        ck_assert(bot_locate_enemy(rig->me, &found) && bot_id_equal(found.id, enemy->id));
        ck_assert_int_eq(found.uncertainty > 0, tick > 8);
        EXPECT_NEAR(found.position, AT(tick > 8 ? -500 : 500), found.uncertainty);
    }
}

FSM_TEST(the_approach_of_a_hidden_point_is_the_corner_on_the_way_there)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(200, -1100, -100), AT(260, 300, 200));
    bot_rig_step(rig);
    EXPECT_NEAR(bot_find_approach(rig->me, AT(-400)), AT(-400), 0);
    bot_vec corner = bot_find_approach(rig->me, AT(500));
    ck_assert(bot_line_is_clear(rig->me, rig->self.eye, corner));
    EXPECT_NEAR(corner, AT(200, 300), 150);
}
