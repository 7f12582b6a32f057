// Angles, sight lines and walls.
#include "tests/arena/rig.h"

#include <float.h>

#define RADIANS(degrees) ((degrees) * (acos(-1) / 180))

FSM_TEST(our_angles_agree_with_the_c_librarys)
{
    for (int step = -1000; step <= 1000; step++) {
        float yaw = (float)step * 0.45F;
        struct vec2 direction = yaw_direction(yaw);
        ck_assert(fabs(direction.x - cos(RADIANS(yaw))) < 1e-6 &&
                  fabs(direction.y - sin(RADIANS(yaw))) < 1e-6 &&
                  fabsf(yaw_wrap(yaw_along(direction) - yaw)) < 0.01F);
    }
    ck_assert_float_eq(yaw_along((struct vec2){0, 0}), 0);
}

FSM_TEST(a_trace_stops_at_the_first_wall)
{
    struct arena_map *map = rig_draw("...\nS#.");
    struct vec2 from = {32, 32};
    ck_assert_float_eq(grid_trace(&map->grid, from, (struct vec2){160, 32}), 0.25F);
    ck_assert_float_eq(grid_trace(&map->grid, from, (struct vec2){-32, 32}), 0.5F);
    ck_assert(grid_is_clear(&map->grid, from, from));
    ck_assert(grid_is_clear(&map->grid, from, (struct vec2){70, 120}));
    ck_assert(!grid_is_clear(&map->grid, from, (struct vec2){FLT_MAX, -FLT_MAX}));
    ck_assert_float_eq(grid_trace(&map->grid, from, (struct vec2){NAN, 0}), 0);
    ck_assert_float_eq(grid_trace(&map->grid, (struct vec2){NAN, 1e30F}, from), 0);
    arena_map_destroy(map);
}

FSM_TEST(sight_does_not_slip_between_walls_that_touch_at_a_corner)
{
    struct arena_map *map = rig_draw("....\n.#..\n.S#.\n....");
    ck_assert(!grid_is_clear(&map->grid, (struct vec2){96, 96}, (struct vec2){160, 160}));
    arena_map_destroy(map);
}

FSM_TEST(a_body_slides_along_a_wall_and_round_a_corner)
{
    struct arena_map *map = rig_draw("...\nS#.");
    struct vec2 body = grid_slide(&map->grid, (struct vec2){49, 20}, (struct vec2){10, 10});
    ck_assert(body.x == 49 && body.y == 30);
    body = (struct vec2){32, 70};
    for (int tick = 0; tick < 8; tick++) {
        body = grid_slide(&map->grid, body, (struct vec2){16, 0});
    }
    ck_assert_float_gt(body.x, 128);
    arena_map_destroy(map);
}

FSM_TEST(a_body_never_enters_a_wall_and_sight_is_mutual)
{
    struct rig rig = rig_load("warren", (struct arena_setup){0});
    const struct grid *grid = &rig.map->grid;
    struct rng rng = {3};
    struct vec2 body = rig.map->spawns[0].position, earlier = body, stride = {0, 0};
    int faults = 0;
    for (int tick = 0; tick < 100000; tick++) {
        if (tick % 12 == 0) {
            stride = vec2_scale(yaw_direction(rng_within(&rng, 180)), 16);
            earlier = tick % 36 ? earlier : body;
        }
        body = grid_slide(grid, body, stride);
        struct vec2 rim = vec2_advance(body, yaw_direction(rng_within(&rng, 180)), 14.99F);
        faults += !grid_is_clear(grid, body, rim);
        faults += grid_is_clear(grid, body, earlier) != grid_is_clear(grid, earlier, body);
    }
    ck_assert_int_eq(faults, 0);
    rig_stop(&rig);
}
