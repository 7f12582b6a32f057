// The level's trace and its movers against the real server, whose bullets show where solids are.
#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/connector.h"
#include "connectors/openarena/map/level.h"
#include "tests/games/openarena/field.h"

#include <stdlib.h>

#define GAME_TEST(name) FSM_TEST_WITHIN(name, 60)

#define MACHINE_GUN 2
#define TYPE_BULLET_HIT_WALL (13 + 49)

/// The server rounds the place of an impact, which tells on a slanting line.
#define CLOSE_ENOUGH 6

static struct game *game;
static struct player *bot;

static const bot_level *enter(const char *map)
{
    game = game_start(map, BOT_MODE_DEATHMATCH, "");
    bot = game_join(game, NULL, BOT_TEAM_NONE);
    game_cheat(game, bot, "god");
    return bot->seen.level;
}

static const struct oa_entity *find_impact(void)
{
    const struct oa_snapshot *latest = field_snapshot(bot);
    for (size_t i = 0; i < latest->entity_count; i++) {
        if (latest->entities[i].type == TYPE_BULLET_HIT_WALL) {
            return &latest->entities[i];
        }
    }
    return NULL;
}

/// Fires the machine gun, and returns where the server says that the bullet struck.
static bot_vec shoot_at(bot_vec point)
{
    bot->command.facing = bot_angles_along(bot_vec_sub(point, bot->seen.self.eye));
    bot->command.weapon = MACHINE_GUN;
    game_tick(game);
    GAME_PLAY_UNTIL(game, !find_impact() && bot->seen.self.weapon == MACHINE_GUN);
    bot->command.fire = true;
    GAME_PLAY_UNTIL(game, find_impact());
    bot->command.fire = false;
    return find_impact()->motion.base;
}

static bot_vec along(bot_vec to, float share)
{
    bot_vec eye = bot->seen.self.eye;
    return bot_vec_add(eye, bot_vec_scale(bot_vec_sub(to, eye), share));
}

static bot_vec end_of_sight(bot_vec to)
{
    const bot_level *level = bot->seen.level;
    return along(to, level->trace(level->user, bot->seen.self.eye, to));
}

static bool sight_ends_at(bot_vec impact)
{
    return bot_distance(end_of_sight(along(impact, 2)), impact) < CLOSE_ENOUGH;
}

/// The map as it would be if none of its surfaces were curves.
static struct oa_bsp *load_without_curves(const char *name)
{
    struct oa_archives *archives;
    struct oa_file file;
    struct oa_bsp *bsp;
    ck_assert(!oa_archives_open(&archives, NULL) && !oa_archives_read(archives, name, &file, NULL));
    uint8_t *surfaces = file.bytes + oa_u32_at(file.bytes + 112);
    for (size_t at = 0; at < oa_u32_at(file.bytes + 116); at += 104) {
        oa_put_u32(surfaces + at + 8, 1);
    }
    ck_assert(!oa_bsp_load(&file, &bsp, NULL));
    free(file.bytes);
    oa_archives_close(archives);
    return bsp;
}

/// Whether a curve hides what lies well behind `point`.
static bool is_on_curve(const struct oa_bsp *plain, bot_vec point)
{
    float distance = bot_distance(bot->seen.self.eye, point);
    bot_vec behind = along(point, 1 + 6 * CLOSE_ENOUGH / distance);
    return distance < 400 && oa_bsp_trace(plain, bot->seen.self.eye, behind) == 1;
}

GAME_TEST(sight_ends_on_curved_surfaces_where_bullets_do)
{
    const bot_level *level = enter("am_thornish");
    struct oa_bsp *plain = load_without_curves("maps/am_thornish.bsp");
    int shots = 0, agreed = 0, on_curves = 0;
    for (size_t i = 0; i < level->item_count && shots < 20; i += 3) {
        game_cheat(game, bot, "give ammo");
        game_place(game, bot, level->items[i].position);
        for (int ray = 0, most = shots + 4; ray < 200 && shots < most; ray++) {
            bot_angles angles = {(float)(ray * 137), (float)(ray * 7 % 60 - 20)};
            bot_vec way = bot_vec_scale(bot_angles_direction(angles), 1000);
            bot_vec point = end_of_sight(bot_vec_add(bot->seen.self.eye, way));
            if (is_on_curve(plain, point)) {
                bot_vec impact = shoot_at(point);
                shots++;
                agreed += sight_ends_at(impact);
                on_curves += is_on_curve(plain, impact);
            }
        }
    }
    oa_bsp_destroy(plain);
    // Bullets scatter, so one may graze a curve or miss it.
    ck_assert_int_ge(on_curves, 12);
    ck_assert_int_ge(agreed, shots - 3);
}

static const bot_mover *find_mover(bot_mover_kind kind, bot_opener opener)
{
    const bot_level *level = bot->seen.level;
    for (size_t i = 0; i < level->mover_count; i++) {
        if (level->movers[i].kind == kind && level->movers[i].opener == opener) {
            return &level->movers[i];
        }
    }
    ck_abort_msg("%s has no such mover", level->name);
}

static bool has_arrived(const bot_mover *mover)
{
    for (size_t i = 0; i < bot->seen.mover_count; i++) {
        const bot_mover_state *state = &bot->seen.movers[i];
        if (&bot->seen.level->movers[state->mover - 1] == mover) {
            return bot_distance(state->offset, mover->travel) < 0.1F &&
                   bot_vec_length(state->velocity) == 0;
        }
    }
    return false;
}

GAME_TEST(a_closed_door_stops_sight_and_bullets_and_an_open_one_stops_neither)
{
    enter("oa_koth1");
    const bot_mover *door = find_mover(BOT_MOVER_DOOR, BOT_OPENER_APPROACH);
    bot_vec middle = oa_box_centre((struct oa_box){door->min, door->max});
    middle.x = door->min.x + 24; // The open door's lip stays clear of this.
    game_place(game, bot, (bot_vec){middle.x - 100, door->max.y + 200, door->min.z + 30});
    bot_vec impact = shoot_at(middle);
    ck_assert_float_eq_tol(impact.y, door->max.y, 3);
    ck_assert(sight_ends_at(impact));

    bot_vec front = {middle.x, door->max.y + 60, 0};
    for (; !has_arrived(door); game_tick(game)) {
        bot_vec way = bot_vec_flat(bot_vec_sub(front, bot->seen.self.position));
        bot->command.move = bot_vec_scale(way, 1 / fmaxf(bot_vec_length(way), 100));
    }
    bot->command.move = (bot_vec){0};
    game_play(game, 0.5);
    impact = shoot_at(middle);
    ck_assert_float_lt(impact.y, door->min.y - CLOSE_ENOUGH);
    ck_assert(sight_ends_at(impact));
}

GAME_TEST(doors_open_as_far_as_described_when_their_buttons_are_touched_or_they_are_shot)
{
    enter("oa_dm1");
    const bot_mover *door = find_mover(BOT_MOVER_DOOR, BOT_OPENER_TOUCH);
    ck_assert(!has_arrived(door));
    game_place(game, bot, door->button);
    GAME_PLAY_UNTIL(game, has_arrived(door));

    door = find_mover(BOT_MOVER_DOOR, BOT_OPENER_SHOT);
    game_place(game, bot, bot_vec_add(door->button, (bot_vec){-40, 60, 0}));
    ck_assert(!has_arrived(door));
    for (bot->command.fire = true; !has_arrived(door); game_tick(game)) {
        bot->command.facing = bot_angles_along(bot_vec_sub(door->button, bot->seen.self.eye));
    }
}

GAME_TEST(nothing_is_in_sight_from_a_doorway_in_which_the_server_sends_nothing)
{
    enter("oa_dm5");
    game_cheat(game, bot, "noclip"); // The door is shut.
    game_cheat(game, bot, "setviewpos 504 500 120 90");
    int blind_ticks = 0;
    bot->command.move.y = 0.4F;
    for (int tick = 0; tick < 35; tick++, game_tick(game)) {
        const struct oa_level *level = bot->seen.level->user;
        bot_vec eye = bot->seen.self.eye;
        bool is_blind = oa_bsp_is_blind_spot(level->bsp, eye);
        ck_assert_int_eq(is_blind, bot->seen.mover_count == 0);
        ck_assert(!is_blind || bot_distance(end_of_sight((bot_vec){504, 768, 120}), eye) == 0);
        blind_ticks += is_blind;
    }
    ck_assert_int_gt(blind_ticks, 0);
}
