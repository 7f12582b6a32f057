// The level that a map becomes.
#include "tests/support/scratch.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <stdio.h>

static const bot_level *open_level(const char *map, bot_connector *seat)
{
    char url[512];
    bot_observation seen;
    snprintf(url, sizeof url, "arena:%s", map);
    ck_assert(!bot_connect(url, NULL, seat, NULL) && !seat->sense(seat->user, &seen, NULL));
    return seen.level;
}

FSM_TEST(links_join_cell_centres_and_cut_no_corner)
{
    bot_connector seat;
    const bot_level *level = open_level(scratch_write("m.map", "..#\nS.."), &seat);
    ck_assert_uint_eq(level->node_count, 1 + 5);
    ck_assert_uint_eq(level->link_count, 14); // Five sides and two diagonals, both ways.
    for (const bot_node *node = &level->nodes[1]; node <= &level->nodes[5]; node++) {
        for (uint32_t i = 0; i < node->link_count; i++) {
            const bot_link *link = &level->links[node->first_link + i];
            ck_assert_float_eq(bot_distance(link->start, node->centre), 0);
            ck_assert_float_eq(bot_distance(link->end, level->nodes[link->to].centre), 0);
            ck_assert_float_eq_tol(link->seconds * 320, bot_distance(link->start, link->end),
                                   0.01F);
        }
    }
    seat.close(seat.user);
}

FSM_TEST(a_running_body_is_always_in_the_box_of_the_node_located_for_it)
{
    bot_connector seat;
    const bot_level *level = open_level("warren", &seat);
    int strays = 0;
    for (int tick = 0; tick < 5000; tick++) {
        int leg = tick / 15;
        bot_command command = {.move = bot_angles_direction((bot_angles){(float)(leg * leg), 0})};
        bot_observation seen;
        seat.act(seat.user, &command, NULL);
        seat.sense(seat.user, &seen, NULL);
        bot_vec at = seen.self.position;
        const bot_node *node = &level->nodes[level->locate(level->user, at)];
        strays += !(at.x >= node->min.x && at.x <= node->max.x && at.y >= node->min.y &&
                    at.y <= node->max.y && at.z >= node->min.z && at.z <= node->max.z);
    }
    ck_assert_int_eq(strays, 0);
    seat.close(seat.user);
}

FSM_TEST(a_point_in_a_wall_is_located_nearby_and_one_far_off_nowhere)
{
    bot_connector seat;
    const bot_level *level = open_level(scratch_write("m.map", "S.##"), &seat);
    ck_assert_float_eq(level->nodes[level->locate(level->user, (bot_vec){150, 70, 0})].centre.x,
                       96);
    ck_assert_uint_eq(level->locate(level->user, (bot_vec){-500, 32, 24}), 0);
    ck_assert_uint_eq(level->locate(level->user, (bot_vec){NAN, 1e30F, 24}), 0);
    seat.close(seat.user);
}

FSM_TEST(sight_ends_at_a_wall_or_the_floor)
{
    bot_connector seat;
    const bot_level *level = open_level(scratch_write("m.map", "S.##"), &seat);
    bot_vec eye = {32, 32, 50};
    ck_assert_float_eq(level->trace(level->user, eye, (bot_vec){96, 32, 24}), 1);
    ck_assert_float_eq(level->trace(level->user, eye, (bot_vec){224, 32, 24}), 0.5F);
    ck_assert_float_eq(level->trace(level->user, eye, (bot_vec){96, 32, -150}), 0.25F);
    seat.close(seat.user);
}

FSM_TEST(weapons_and_items_are_described)
{
    bot_connector seat;
    const bot_level *level = open_level(scratch_write("m.map", "S.*"), &seat);
    const bot_weapon *weapons = level->weapons;
    ck_assert(weapons[1].kind == BOT_WEAPON_HITSCAN && weapons[1].refire == FSM_MS(150));
    ck_assert(weapons[2].kind == BOT_WEAPON_PROJECTILE && weapons[2].splash_radius == 120);
    ck_assert(weapons[0].kind == BOT_WEAPON_NONE && weapons[3].kind == BOT_WEAPON_NONE);
    const bot_item *item = level->items;
    ck_assert(item->kind == BOT_ITEM_AMMO && item->weapon == 2 && item->amount == 5);
    ck_assert(item->limit == 25 && item->respawn == FSM_SECONDS(20) && item->position.z == 24);
    seat.close(seat.user);
}
