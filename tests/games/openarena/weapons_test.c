// What the level says of each weapon, held against what the server does with it.
#include "connectors/openarena/map/level.h"
#include "tests/games/openarena/field.h"

#include <botwright/bot/combat.h>

#include <stdio.h>

#define RADIUS 15.0F
#define MUZZLE 14.0F
#define TYPE_BULLET_HIT_WALL (13 + 49)
#define TICK FSM_MS(50)
#define LAST_WEAPON 13
#define SHOTGUN 3
#define GRAPPLE 10
#define NAILGUN 11

#define ASSERT_ABOUT(actual, expected, slack)                                                     \
    ck_assert_msg(fabs((double)(actual) - (double)(expected)) <= (slack), "%s: %s is %g, not %g", \
                  weapon->name, #actual, (double)(actual), (double)(expected))

static struct game *game;
static struct player *gunner, *victim;
static const bot_weapon *weapon; ///< In the gunner's hand.

/// Each weapon lies on the field with 200 rounds, at a y of 200 times its number.
static void start(bot_mode mode, const char *settings)
{
    char entities[2048] = "", *end = entities;
    bot_item item;
    for (int32_t kind = 0; kind < 64; kind++) {
        if (oa_catalog_item(kind, mode, &item) && item.kind == BOT_ITEM_WEAPON) {
            end += sprintf(end, "{ classname %s count 200 origin \"-5000 %d 24\" }\n", item.name,
                           200 * item.weapon);
        }
    }
    char all[128];
    snprintf(all, sizeof all, "set g_knockback 0; set g_proxMineTimeout 3000; %s", settings);
    game = field_start(mode, entities, all);
    bool teams = mode != BOT_MODE_DEATHMATCH;
    gunner = game_join(game, "Gunner", teams ? BOT_TEAM_RED : BOT_TEAM_NONE);
    victim = game_join(game, "Victim", teams ? BOT_TEAM_BLUE : BOT_TEAM_NONE);
    game_play(game, 1);
    game_cheat(game, gunner, "god");
}

static const bot_weapon *listed(int number)
{
    return &gunner->seen.level->weapons[number];
}

/// Has the gunner stand at (0, 0) with a weapon ready, and nothing in the air.
static void arm(int number)
{
    weapon = listed(number);
    gunner->command = (bot_command){.weapon = number};
    game_place(game, gunner, (bot_vec){-5040, 200.0F * (float)number, 24});
    field_place(game, gunner, 0, 0);
    game_play(game, 1.5);
    GAME_PLAY_UNTIL(game, gunner->seen.projectile_count == 0);
    ck_assert_int_eq(gunner->seen.self.weapon, number);
}

static void face(bot_vec point)
{
    gunner->command.facing = bot_angles_along(bot_vec_sub(point, gunner->seen.self.eye));
}

static void fire_once(void)
{
    gunner->command.fire = true;
    game_tick(game);
    gunner->command.fire = false;
}

static void place_victim(float x, float y)
{
    field_place(game, victim, x, y);
    game_cheat(game, victim, "give health");
}

/// Fires unevenly, since a steady beat makes the same few patterns of scatter recur.
static void pull_trigger(int tick)
{
    gunner->command.fire = tick % 7 < 6;
}

/// Fires until the victim is hurt, and tells whether that was within so many seconds.
static bool hurts_within(int seconds)
{
    int before = victim->counts[BOT_EVENT_DAMAGED];
    for (int tick = 0; tick < 20 * seconds && victim->counts[BOT_EVENT_DAMAGED] == before; tick++) {
        pull_trigger(tick);
        game_tick(game);
    }
    gunner->command.fire = false;
    GAME_PLAY_UNTIL(game, gunner->seen.projectile_count == 0 && victim->seen.self.alive);
    return victim->counts[BOT_EVENT_DAMAGED] > before;
}

// Damage and rate of fire

static void toughen_victim(void)
{
    game_cheat(game, victim, "give Mega Health");
    game_cheat(game, victim, "give armor");
}

static int damage_of_one_shot(void)
{
    int damage = 0, count = victim->counts[BOT_EVENT_DAMAGED];
    fire_once();
    // A mine that sticks to a player takes ten seconds.
    for (int tick = 0; tick < 20 * (weapon->falls ? 11 : 1); tick++, game_tick(game)) {
        damage += victim->counts[BOT_EVENT_DAMAGED] > count
                      ? victim->latest[BOT_EVENT_DAMAGED].amount
                      : 0;
        count = victim->counts[BOT_EVENT_DAMAGED];
    }
    return damage;
}

static void check_damage(bot_mode mode)
{
    start(mode, "");
    // Those that the victim survives unarmoured come first, as a surplus wears off by the second.
    for (int heavy = 0; heavy < 2; heavy++) {
        for (int number = 1; number <= LAST_WEAPON; number++) {
            if ((listed(number)->damage >= 100) != heavy) {
                continue;
            }
            arm(number);
            GAME_PLAY_UNTIL(game, heavy || victim->seen.self.health <= 100);
            place_victim(weapon->kind == BOT_WEAPON_MELEE ? 45 : 100, 0);
            if (heavy) {
                toughen_victim();
            }
            gunner->command.facing.pitch = -12;
            int damage = damage_of_one_shot();
            ASSERT_ABOUT(damage, weapon->damage, 2 * heavy);
        }
    }
}

FSM_TEST_WITHIN(weapons_do_their_damage_in_a_deathmatch, 60)
{
    check_damage(BOT_MODE_DEATHMATCH);
}

FSM_TEST_WITHIN(weapons_do_their_damage_in_a_team_deathmatch, 60)
{
    check_damage(BOT_MODE_TEAM_DEATHMATCH);
}

FSM_TEST_WITHIN(weapons_do_their_damage_in_capture_the_flag, 60)
{
    check_damage(BOT_MODE_CAPTURE_THE_FLAG);
}

/// Rises with every shot. The gauntlet has no ammo to count, but fires only at a body.
static int shots_fired(int number)
{
    return weapon->kind == BOT_WEAPON_MELEE ? victim->counts[BOT_EVENT_DAMAGED]
                                            : -gunner->seen.self.ammo[number];
}

FSM_TEST_WITHIN(weapons_fire_at_their_rates, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    place_victim(45, 0);
    toughen_victim();
    for (int number = 1; number <= LAST_WEAPON; number += number + 1 == GRAPPLE ? 2 : 1) {
        arm(number);
        gunner->command.facing.yaw = weapon->kind == BOT_WEAPON_MELEE ? 0 : 180;
        gunner->command.fire = true;
        int before = shots_fired(number);
        GAME_PLAY_UNTIL(game, shots_fired(number) > before);
        fsm_time first = gunner->seen.time;
        GAME_PLAY_UNTIL(game, shots_fired(number) > before + 4);
        fsm_time refire = (gunner->seen.time - first) / 4;
        ASSERT_ABOUT(refire, weapon->refire, 0);
    }
}

// Flight

/// Fires over the field's edge, and follows the projectile for half a second and then to its end.
static void check_flight(void)
{
    field_place(game, gunner, 15900, 0);
    gunner->command.facing.pitch = 20;
    gunner->command.fire = true;
    game_tick(game);
    gunner->command.fire = weapon == listed(GRAPPLE); // which is let go with the trigger
    fsm_time fired_at = gunner->seen.time - TICK - weapon->head_start;
    game_play(game, 0.5);
    ck_assert_uint_eq(gunner->seen.projectile_count, 1);

    bot_vec view = bot_angles_direction(gunner->command.facing);
    bot_vec way = bot_vec_unit(bot_vec_add(view, (bot_vec){.z = weapon->loft}));
    float seconds = (float)fsm_time_seconds(gunner->seen.time - fired_at);
    bot_vec place = bot_vec_add(gunner->seen.self.eye, bot_vec_scale(view, weapon->muzzle));
    place = bot_vec_add(place, bot_vec_scale(way, weapon->speed * seconds));
    place.z -= weapon->gravity * seconds * seconds / 2;
    ASSERT_ABOUT(bot_distance(gunner->seen.projectiles->position, place), 0, 3);

    GAME_PLAY_UNTIL(game, gunner->seen.projectile_count == 0);
    double range = weapon->speed * fsm_time_seconds(gunner->seen.time - TICK - fired_at);
    ASSERT_ABOUT(range, weapon->range, 1);
}

FSM_TEST_WITHIN(projectiles_fly_as_listed_whatever_gravity_players_have, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    game_command(game, "set g_gravity 400");
    GAME_PLAY_UNTIL(game, gunner->seen.level->gravity == 400);
    for (int number = 1; number <= LAST_WEAPON; number++) {
        if (listed(number)->kind == BOT_WEAPON_PROJECTILE && number != NAILGUN) {
            arm(number);
            check_flight();
        }
    }
}

FSM_TEST_WITHIN(the_toolbox_lobs_grenades_and_mines_onto_their_target, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    for (int number = 1; number <= LAST_WEAPON; number++) {
        for (int distance = 200; distance <= 600 && listed(number)->falls; distance += 200) {
            arm(number);
            place_victim((float)distance, 0);
            toughen_victim();
            bot_view view = {.level = gunner->seen.level, .self = gunner->seen.self};
            bot_player target = {.position = victim->seen.self.position};
            face(bot_aim_point(&(bot_agent){.view = &view}, &target, number));
            int damage = damage_of_one_shot();
            ASSERT_ABOUT(damage, weapon->damage, 2); // A near miss does less.
        }
    }
}

FSM_TEST_WITHIN(nails_fly_at_the_listed_speed_on_average, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    arm(NAILGUN);
    gunner->command.facing.pitch = 20;
    float sum = 0;
    int count = 0;
    for (int shot = 0; shot < 20; shot++) {
        fire_once();
        for (size_t i = 0; i < gunner->seen.projectile_count; i++, count++) {
            sum += bot_vec_length(gunner->seen.projectiles[i].velocity);
        }
        GAME_PLAY_UNTIL(game, gunner->seen.projectile_count == 0);
    }
    ASSERT_ABOUT(count, 20 * 15, 0);
    ASSERT_ABOUT(sum / (float)count, weapon->speed, 120); // four standard errors
}

// Reach

FSM_TEST_WITHIN(instant_weapons_reach_as_far_as_listed, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    for (int number = 1; number <= LAST_WEAPON; number++) {
        if (listed(number)->kind == BOT_WEAPON_PROJECTILE) {
            continue;
        }
        arm(number);
        // Bullets and pellets go on beyond their range, but hardly ever hit there.
        for (int beyond = 0; beyond <= (weapon->spread == 0); beyond++) {
            place_victim(MUZZLE + weapon->range + RADIUS + (beyond ? 3.0F : -3.0F), 0);
            game_cheat(game, gunner, "give ammo");
            bool hurts = hurts_within(2);
            for (int turn = 0; !hurts && turn < 50 && weapon->spread > 0; turn++) {
                gunner->command.facing.yaw += weapon->spread / 100;
                hurts = hurts_within(60);
            }
            ASSERT_ABOUT(hurts, !beyond, 0);
        }
    }
}

/// The widest angle by which a nail in the air or a bullet that has just struck lies off the view.
static float widest_stray(void)
{
    const struct oa_snapshot *snapshot = field_snapshot(gunner);
    bot_vec view = bot_angles_direction(gunner->seen.self.facing);
    bot_vec muzzle = bot_vec_add(gunner->seen.self.eye, bot_vec_scale(view, MUZZLE));
    float widest = 0;
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        if (entity->type == OA_TYPE_MISSILE || entity->type == TYPE_BULLET_HIT_WALL) {
            bot_vec way = entity->type == OA_TYPE_MISSILE
                              ? entity->motion.delta
                              : bot_vec_sub(entity->motion.base, muzzle);
            widest = fmaxf(widest, bot_distance(bot_vec_unit(way), view) / BOT_RADIANS_PER_DEGREE);
        }
    }
    return widest;
}

FSM_TEST_WITHIN(bullets_and_nails_stray_as_far_as_listed, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    for (int number = 1; number <= LAST_WEAPON; number++) {
        if (listed(number)->spread == 0 || number == SHOTGUN) {
            continue;
        }
        arm(number);
        game_cheat(game, gunner, "give ammo");
        gunner->command.facing.pitch = number == NAILGUN ? 20 : -weapon->spread - 0.5F;
        float spread = 0;
        for (int tick = 0; tick < 1200; tick++, game_tick(game)) {
            pull_trigger(tick);
            spread = fmaxf(spread, widest_stray());
        }
        ASSERT_ABOUT(spread, weapon->spread, weapon->spread / 15);
    }
}

FSM_TEST_WITHIN(pellets_stray_as_far_as_listed, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    arm(SHOTGUN);
    place_victim(400, 0);
    for (int beyond = 0; beyond < 2; beyond++) {
        face(bot_vec_add(victim->seen.self.position, (bot_vec){-RADIUS, RADIUS, 4}));
        gunner->command.facing.yaw += weapon->spread * (beyond ? 1.03F : 0.9F);
        bool hurts = hurts_within(60);
        ASSERT_ABOUT(hurts, !beyond, 0);
    }
}

/// Fires once at the floor, and returns the x at which the shot burst.
static float burst_on_the_floor(void)
{
    float x = 200;
    face((bot_vec){x, 0, 0});
    for (fire_once(); gunner->seen.projectile_count; game_tick(game)) {
        x = weapon->falls ? gunner->seen.projectiles->position.x : x;
    }
    game_play(game, 1);
    return x;
}

FSM_TEST_WITHIN(splashes_are_as_wide_as_listed, 60)
{
    start(BOT_MODE_DEATHMATCH, "");
    for (int number = 1; number <= LAST_WEAPON; number++) {
        if (listed(number)->kind != BOT_WEAPON_PROJECTILE || number == NAILGUN) {
            continue;
        }
        arm(number);
        place_victim(0, 1000);
        float x = burst_on_the_floor();
        for (int beyond = weapon->splash_radius == 0; beyond < 2; beyond++) {
            place_victim(x, RADIUS + weapon->splash_radius + (beyond ? 4.0F : -4.0F));
            int before = victim->counts[BOT_EVENT_DAMAGED];
            burst_on_the_floor();
            bool hurts = victim->counts[BOT_EVENT_DAMAGED] > before;
            ASSERT_ABOUT(hurts, !beyond, 0);
        }
    }
}
