// A game on a map that the test draws. Any failure here fails the test.
#ifndef TESTS_ARENA_RIG_H
#define TESTS_ARENA_RIG_H

#include "arena/arena.h"

#include <botwright/fsm/check.h>

#include <string.h>

struct rig {
    struct arena_map *map;
    struct arena *game;
    struct arena_player *red, *blue; ///< Of those teams, if there are teams.
};

struct arena_map *rig_draw(const char *drawing);

/// Starts a game of two players, and any opponents in `setup`.
struct rig rig_start(const char *drawing, struct arena_setup setup);

/// Starts a team deathmatch, in which red spawns at r and blue at b.
struct rig rig_duel(const char *drawing);

/// Makes a game on a built-in map with nobody but the opponents in `setup`, and does not start it.
struct rig rig_load(const char *map, struct arena_setup setup);

void rig_run(const struct rig *rig, int ticks);

/// Has `player` run along its row for some ticks, east if they are positive, and then stand.
void rig_walk(const struct rig *rig, struct arena_player *player, int ticks);

/// Has `player` fire one shot, which takes a tick.
void rig_shoot(const struct rig *rig, struct arena_player *player, enum arena_weapon weapon,
               float yaw);

void rig_stop(const struct rig *rig);

#endif
