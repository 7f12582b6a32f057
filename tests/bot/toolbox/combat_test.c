// <botwright/bot/combat.h>
#include "tests/bot/toolbox/world.h"

static const bot_player *enemy_of(bot_rig *rig)
{
    return bot_nearest_enemy(rig->me);
}

FSM_TEST(each_weapon_has_its_distance)
{
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &launcher, 9),
        pellets = bot_rig_add_weapon(rig, &shotgun, 9);
    int slugs = bot_rig_add_weapon(rig, &railgun, 9), hand = bot_rig_add_weapon(rig, &fist, -1);
    rig->self.has_weapon[1] = false;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 100), pellets);
    ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 280), rockets);
    ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 1500), slugs);

    rig->self.weapon = slugs;
    bot_rig_step(rig);
    ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 280), slugs); // not worth the change
    ck_assert_float_eq(bot_fighting_range(rig->me), 500);
    rig->self.weapon = pellets;
    rig->self.ammo[rockets] = rig->self.ammo[slugs] = rig->self.ammo[pellets] = 0;
    bot_rig_step(rig);
    ck_assert_float_le(bot_fighting_range(rig->me), 200);
    ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 1500), hand);
}

FSM_TEST(preferences_come_first_where_they_apply)
{
    static const bot_weapon_preference wanted[] = {
        {"bow"}, {"launcher", 500, 900}, {"shotgun", 800}, {0}};
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &launcher, 1),
        pellets = bot_rig_add_weapon(rig, &shotgun, 1);
    bot_rig_step(rig);
    ck_assert_int_eq(bot_best_weapon(rig->me, wanted, 850), rockets);
    ck_assert_int_eq(bot_best_weapon(rig->me, wanted, 5000), pellets);
    ck_assert_int_eq(bot_best_weapon(rig->me, wanted, 400), 1);
}

FSM_TEST(a_projectile_is_aimed_to_meet_a_runner)
{
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &launcher, 9);
    bot_rig_add_player(rig, "Runner", AT(300))->velocity = AT(0, 320);
    bot_rig_step(rig);
    EXPECT_NEAR(bot_aim_point(rig->me, enemy_of(rig), 1), AT(300), 5);
    bot_vec aim = bot_aim_point(rig->me, enemy_of(rig), rockets);
    ck_assert_float_eq_tol(aim.y / 320, bot_distance(rig->self.eye, aim) / 900, 0.01);

    bot_rig_add_wall(rig, AT(250, 60, -99), AT(350, 70, 99));
    ck_assert_float_eq_tol(bot_aim_point(rig->me, enemy_of(rig), rockets).y, 45, 0.1);
}

FSM_TEST(gravity_is_allowed_for)
{
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &launcher, 9);
    bot_player *target = bot_rig_add_player(rig, "Target", AT(700));
    add_gravity(rig, 1e4F);
    ck_assert_float_eq(bot_aim_point(rig->me, enemy_of(rig), rockets).z, -18);
    *target = (bot_player){target->id, .position = AT(700, 0, 100), .velocity = AT(0, 0, -50)};
    bot_rig_step(rig);
    ck_assert_float_eq_tol(bot_aim_point(rig->me, enemy_of(rig), rockets).z, 0,
                           5); // it will have landed
}

/// How near to `target` a shot comes that is fired while facing `aim`.
static float miss_of(const bot_weapon *weapon, float gravity, bot_vec eye, bot_vec aim,
                     bot_vec target)
{
    bot_vec view = bot_vec_unit(bot_vec_sub(aim, eye));
    bot_vec start = bot_vec_add(eye, bot_vec_scale(view, weapon->muzzle));
    bot_vec way = bot_vec_unit(bot_vec_add(view, AT(0, 0, weapon->loft)));
    float least = INFINITY;
    for (int ms = 0; ms < 2500; ms++) {
        float seconds = (float)ms / 1000;
        bot_vec place = bot_vec_add(start, bot_vec_scale(way, weapon->speed * seconds));
        place.z -= gravity * seconds * seconds / 2;
        least = fminf(least, bot_distance(place, target));
    }
    return least;
}

FSM_TEST(a_throw_meets_its_target_whatever_the_loft_and_the_gravity)
{
    const bot_weapon kinds[] = {
        {BOT_WEAPON_PROJECTILE, "plain", .speed = 700, .falls = true},
        {BOT_WEAPON_PROJECTILE, "lofted", .speed = 700, .falls = true, .loft = 0.2F, .muzzle = 14},
        {BOT_WEAPON_PROJECTILE, "light", .speed = 700, .falls = true, .gravity = 300},
        {BOT_WEAPON_PROJECTILE, "weightless", .speed = 700, .loft = 0.2F},
    };
    const float gravities[] = {800, 800, 300, 0};
    const bot_vec places[] = {{100}, {450}, {0, -600}, {300, 100, 200}, {0, 0, 200}, {40, 0, 9}};
    bot_rig *rig = rig_for(NULL, NULL);
    add_gravity(rig, 1e4F);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        int number = bot_rig_add_weapon(rig, &kinds[i], 9);
        for (const bot_vec *place = places; place < places + sizeof places / sizeof *places;
             place++) {
            bot_vec aim = bot_aim_point(rig->me, &(bot_player){.position = *place}, number);
            bot_vec middle = bot_vec_add(*place, AT(0, 0, 4));
            ck_assert_float_lt(miss_of(&kinds[i], gravities[i], rig->self.eye, aim, middle), 1);
        }
    }
}

FSM_TEST(a_muzzle_and_a_head_start_shorten_the_lead)
{
    bot_weapon eager = launcher;
    eager.muzzle = 14;
    eager.head_start = FSM_MS(50);
    bot_rig *rig = rig_for(NULL, NULL);
    int rockets = bot_rig_add_weapon(rig, &eager, 9);
    bot_rig_add_player(rig, "Runner", AT(300))->velocity = AT(0, 320);
    bot_rig_step(rig);
    bot_vec aim = bot_aim_point(rig->me, enemy_of(rig), rockets);
    ck_assert_float_eq_tol(aim.y / 320, (bot_distance(rig->self.eye, aim) - 14) / 900 - 0.05,
                           0.005);
}

FSM_TEST(it_aims_at_the_part_that_shows)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_add_wall(rig, AT(480, -99, -99), AT(490, 99, 15));
    bot_rig_add_player(rig, "Sniper", AT(520));
    bot_rig_step(rig);
    ck_assert_float_eq(bot_aim_point(rig->me, enemy_of(rig), 1).z, 26);
}

static fsm_outcome shoot_and_sidle(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_shoot_at(tick->context, bot_nearest_enemy(tick->context));
    bot_move(tick->context, AT(0, -7));
    return FSM_CONTINUE;
}

static const fsm_behaviour sidling = {.run = shoot_and_sidle};

FSM_TEST(it_fires_once_it_has_turned_and_allows_for_its_own_step)
{
    bot_rig *rig = rig_for(&sidling, NULL);
    bot_rig_add_player(rig, "Aside", AT(200, 300));
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing && rig->orders.moving);
    bot_rig_step(rig);
    ck_assert(rig->orders.firing);
    EXPECT_NEAR(rig->self.position, AT(0, -32), 0.01);
    ck_assert_float_eq_tol(rig->self.facing.yaw, bot_angles_along(AT(200, 332)).yaw, 0.01);
}

FSM_TEST(it_holds_fire_at_a_memory_and_within_its_own_splash)
{
    bot_rig *rig = rig_for(&sidling, NULL);
    rig->pinned = true;
    rig->self.weapon = bot_rig_add_weapon(rig, &launcher, 9);
    bot_player *enemy = bot_rig_add_player(rig, "Close", AT(60));
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(!rig->orders.firing);
    enemy->position.x = 300;
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(rig->orders.firing);
    enemy->position.x = -300;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing);
}

FSM_TEST(it_holds_a_grenade_that_would_fall_short_or_strike_the_ceiling)
{
    bot_rig *rig = rig_for(&sidling, NULL);
    rig->pinned = true;
    rig->self.weapon = bot_rig_add_weapon(rig, &grenades, 9);
    bot_player *enemy = bot_rig_add_player(rig, "Target", AT(600));
    add_gravity(rig, 1e4F);
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(rig->orders.firing);
    enemy->position.x = 700;
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(enemy_of(rig)->visible && !rig->orders.firing);
    enemy->position.x = 600;
    bot_rig_add_wall(rig, AT(-999, -999, 80), AT(999, 999, 90));
    bot_rig_run(rig, FSM_MS(200));
    ck_assert(enemy_of(rig)->visible && !rig->orders.firing);
}

FSM_TEST(a_grenade_is_worth_nothing_beyond_its_throw)
{
    bot_weapon heavy = grenades;
    heavy.gravity = 800;
    ck_assert(bot_weapon_worth(&heavy, 600) > 0 && bot_weapon_worth(&heavy, 650) == 0);
}

static fsm_outcome circle(const fsm_tick *tick, void *data)
{
    (void)data;
    return bot_dodge(tick->context) || bot_strafe(tick->context, AT(1000), 400) ? FSM_CONTINUE
                                                                                : FSM_FAILED;
}

static const fsm_behaviour circling = {.run = circle};

FSM_TEST(strafing_changes_sides_and_closes_to_its_range)
{
    bot_rig *rig = rig_for(&circling, NULL);
    int changes = 0;
    for (int tick = 0; tick < 200; tick++) {
        bot_vec before = rig->self.velocity;
        bot_rig_step(rig);
        changes += bot_vec_dot(before, rig->self.velocity) < 0;
    }
    ck_assert(changes >= 8 && changes <= 33);
    ck_assert_float_eq_tol(bot_distance(rig->self.position, AT(1000)), 400, 20);
}

FSM_TEST(strafing_keeps_off_an_edge_and_fails_without_room)
{
    bot_rig *rig = rig_for(&circling, NULL);
    add_gravity(rig, 100);
    bot_rig_run(rig, FSM_SECONDS(10));
    ck_assert_float_le(rig->self.position.x, 100);

    rig = rig_for(&circling, NULL);
    bot_rig_add_wall(rig, AT(-99, 30, -99), AT(999, 40, 99));
    bot_rig_add_wall(rig, AT(-99, -40, -99), AT(999, -30, 99));
    bot_rig_step(rig);
    ck_assert_int_eq(bot_rig_outcome(rig), FSM_FAILED);
}

FSM_TEST(it_dodges_away_from_the_line_unless_a_wall_is_there)
{
    bot_rig *rig = rig_for(&circling, NULL);
    bot_projectile *rocket = bot_rig_add_projectile(rig, AT(600, 10), AT(-900));
    rig->pinned = true;
    bot_rig_step(rig);
    EXPECT_NEAR(rig->orders.direction, AT(0, -1), 0.01);
    bot_rig_add_wall(rig, AT(-99, -40, -99), AT(99, -30, 99));
    bot_rig_step(rig);
    EXPECT_NEAR(rig->orders.direction, AT(0, 1), 0.01);

    rig->self.facing = (bot_angles){0};
    rocket->position.y = 100;
    bot_rig_holds(rig, &bot_armed);
    ck_assert_ptr_null(bot_incoming(rig->me));
    rocket->weapon = bot_rig_add_weapon(rig, &launcher, 0);
    bot_rig_holds(rig, &bot_armed);
    ck_assert_ptr_nonnull(bot_incoming(rig->me));
    rocket->owner = rig->self.id;
    bot_rig_holds(rig, &bot_armed);
    ck_assert_ptr_null(bot_incoming(rig->me));
}

FSM_TEST(it_holds_a_rocket_beside_a_corner_and_any_shot_without_ammo_or_a_target)
{
    bot_rig *rig = rig_for(&sidling, NULL);
    rig->pinned = true;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing);
    int rockets = bot_rig_add_weapon(rig, &launcher, 9);
    bot_rig_add_wall(rig, AT(60, 3, -99), AT(90, 99, 99));
    bot_rig_add_player(rig, "Far", AT(600));
    bot_rig_step(rig);
    ck_assert(rig->orders.firing);
    rig->self.ammo[1] = 0;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing);
    rig->self.weapon = rockets;
    bot_rig_step(rig);
    ck_assert(!rig->orders.firing);
}

FSM_TEST(it_backs_away_from_a_grenade_that_lies_still_but_not_from_a_team_mates)
{
    bot_rig *rig = rig_for(&circling, NULL);
    bot_projectile *grenade = bot_rig_add_projectile(rig, AT(80), AT(0));
    grenade->weapon = bot_rig_add_weapon(rig, &grenades, 0);
    bot_rig_step(rig);
    EXPECT_NEAR(rig->orders.direction, AT(-1), 0.01);

    bot_player *mate = bot_rig_add_player(rig, "Unseen", AT(0, 0, 9000));
    mate->team = rig->self.team = BOT_TEAM_RED;
    grenade->owner = mate->id;
    rig->self.facing = (bot_angles){0};
    bot_rig_holds(rig, &bot_armed);
    ck_assert_ptr_nonnull(bot_incoming(rig->me)); // It cannot know whose that is.
    mate->position = AT(120);
    bot_rig_holds(rig, &bot_armed);
    ck_assert(rig->me->view->projectile_count == 1 && !bot_incoming(rig->me));
}

FSM_TEST(questions_before_the_first_tick_are_harmless)
{
    bot_rig *rig = rig_for(NULL, NULL);
    ck_assert(bot_fighting_range(rig->me) == 0 && !bot_best_weapon(rig->me, NULL, 1));
    ck_assert_float_eq(bot_aim_point(rig->me, &(bot_player){.position = {5}}, 1).x, 5);
}

FSM_TEST(an_unsteady_aim_prefers_a_burst_to_a_slug)
{
    for (int error = 0; error <= 5; error += 5) {
        bot_rig *rig = rig_limited(NULL, "limit.aim_error", error);
        int rockets = bot_rig_add_weapon(rig, &launcher, 9);
        int slugs = bot_rig_add_weapon(rig, &railgun, 9);
        rig->self.has_weapon[1] = false;
        bot_rig_step(rig);
        ck_assert_int_eq(bot_best_weapon(rig->me, NULL, 500), error ? rockets : slugs);
        ck_assert_float_eq_tol(bot_weapon_worth_to(rig->me, &railgun, 500) /
                                   bot_weapon_worth(&railgun, 500),
                               error ? 0.14 : 1, 0.01);
    }
}

FSM_TEST(peril_lies_along_an_enemys_shot)
{
    bot_rig *rig = rig_for(NULL, NULL);
    bot_rig_step(rig);
    ck_assert_float_eq(bot_peril(rig->me, AT(0)), 0);
    bot_projectile *rocket = bot_rig_add_projectile(rig, AT(540), AT(-900));
    rocket->weapon = bot_rig_add_weapon(rig, &launcher, 0);
    bot_rig_step(rig);
    ck_assert_float_gt(bot_peril(rig->me, AT(0)), 95);
    ck_assert_float_gt(bot_peril(rig->me, AT(5)), 95);
    ck_assert_float_lt(bot_peril(rig->me, AT(0, 5)), 35);
    rocket->velocity.x = 900;
    bot_rig_step(rig);
    ck_assert_float_lt(bot_peril(rig->me, AT(0)), 1);
}
