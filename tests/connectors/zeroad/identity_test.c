// Telling who is who in a crowd.
#include "connectors/zeroad/world.h"

#include <botwright/fsm/check.h>

#include <stdio.h>

#define STATE(ms, ...)                                                                \
    (struct za_state)                                                                 \
    {                                                                                 \
        .time = FSM_MS(ms), .entities = (struct za_entity[]){__VA_ARGS__},            \
        .count = sizeof((struct za_entity[]){__VA_ARGS__}) / sizeof(struct za_entity) \
    }

static struct za_entity archer(uint32_t number, char rank, float x, float health)
{
    struct za_entity entity = {
        number, .owner = 1,
        .unit = {{number}, .position = {x}, .health = health, .max_health = 50, .speed = 10}};
    snprintf(entity.unit.type, sizeof entity.unit.type, "units/archer_%c", rank);
    return entity;
}

static uint32_t id_after(struct za_state before, struct za_state now, size_t index)
{
    ck_assert(za_identify_entities(&before, &now));
    return now.entities[index].unit.id.index;
}

FSM_TEST(neighbours_who_are_promoted_together_keep_their_own_ids)
{
    struct za_state before =
        STATE(0, archer(1, 'b', 10, 50), archer(2, 'b', 11, 50), archer(3, 'b', 12, 50));
    struct za_state now = STATE(200, archer(4, 'a', 12, 50), archer(5, 'e', 11.2F, 50));
    ck_assert_uint_eq(id_after(before, now, 0), 3);
    ck_assert_uint_eq(now.entities[1].unit.id.index, 2);
}

FSM_TEST(one_who_steps_onto_the_place_of_the_dying_is_known_by_its_health)
{
    struct za_state before = STATE(0, archer(1, 'b', 10, 2), archer(2, 'b', 12, 45));
    ck_assert_uint_eq(id_after(before, STATE(200, archer(3, 'a', 10, 45)), 0), 2);
}

FSM_TEST(a_marching_file_is_known_by_its_stride)
{
    struct za_state before = STATE(0, archer(1, 'b', 10, 50), archer(2, 'b', 12.5F, 50));
    before.entities[0].stride.x = before.entities[1].stride.x = 2;
    ck_assert_uint_eq(id_after(before, STATE(200, archer(3, 'a', 12, 50)), 0), 1);
}

FSM_TEST(a_stranger_is_no_heir)
{
    struct za_state before = STATE(0, archer(1, 'a', 10, 50));
    struct za_entity enemy = archer(2, 'e', 10, 50);
    enemy.owner = 2;
    ck_assert_uint_eq(id_after(before, STATE(200, enemy), 0), 2);
    ck_assert_uint_eq(id_after(before, STATE(200, archer(2, 'e', 30, 50)), 0), 2);
    ck_assert_uint_eq(id_after(before, STATE(200, archer(2, 'a', 10, 50)), 0), 2);
    ck_assert_uint_eq(id_after(before, STATE(200, archer(2, 'b', 10, 50)), 0), 2);
}

FSM_TEST(a_site_becomes_its_building_and_stays_the_target)
{
    struct za_entity site = {1, .owner = 1,
                             .unit = {{1}, "foundation|structures/house", BOT_UNIT_SITE}};
    struct za_entity house = {3, .owner = 1, .unit = {.type = "structures/house"}};
    struct za_entity builder = archer(2, 'b', 5, 50);
    builder.target = 1;
    struct za_state now = STATE(200, builder, house);
    ck_assert_uint_eq(id_after(STATE(0, site, builder), now, 1), 1);
    ck_assert_uint_eq(now.entities[0].unit.target.index, 1);
}
