#include "tests/arena/rig.h"

#include <stdlib.h>

struct arena_map *rig_draw(const char *drawing)
{
    struct arena_error error = {0};
    struct arena_map *map = arena_map_parse("drawn.map", drawing, strlen(drawing), &error);
    ck_assert_msg(map, "%s", error.message);
    return map;
}

static struct rig create(struct arena_map *map, struct arena_setup setup)
{
    struct arena_error error = {0};
    struct rig rig = {map, arena_create(map, &setup, &error)};
    ck_assert_msg(rig.game, "%s", error.message);
    return rig;
}

struct rig rig_start(const char *drawing, struct arena_setup setup)
{
    struct rig rig = create(rig_draw(drawing), setup);
    rig.red = arena_join(rig.game, "Red", ARENA_RED);
    rig.blue = arena_join(rig.game, "Blue", ARENA_BLUE);
    arena_start(rig.game);
    return rig;
}

struct rig rig_duel(const char *drawing)
{
    return rig_start(drawing, (struct arena_setup){.mode = ARENA_TEAM_DEATHMATCH});
}

struct rig rig_load(const char *map, struct arena_setup setup)
{
    struct arena_error error = {0};
    struct arena_map *loaded = arena_map_load(map, 0, &error);
    ck_assert_msg(loaded, "%s", error.message);
    return create(loaded, setup);
}

void rig_run(const struct rig *rig, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        arena_tick(rig->game);
    }
}

void rig_walk(const struct rig *rig, struct arena_player *player, int ticks)
{
    arena_steer(player, (struct arena_input){.move = {(float)ticks, 0}});
    rig_run(rig, abs(ticks));
    arena_steer(player, (struct arena_input){0});
}

void rig_shoot(const struct rig *rig, struct arena_player *player, enum arena_weapon weapon,
               float yaw)
{
    player->has_weapon[weapon] = true;
    player->ammo[weapon]++;
    arena_steer(player, (struct arena_input){.yaw = yaw, .fire = true, .weapon = (int)weapon});
    rig_run(rig, 1);
    arena_steer(player, (struct arena_input){.yaw = yaw});
}

void rig_stop(const struct rig *rig)
{
    arena_destroy(rig->game);
    arena_map_destroy(rig->map);
}
