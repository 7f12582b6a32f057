// A tiny map, written out in the game's formats.
//
//     x:  -200       0       100 116      200
//          | area 1  | area 2 |wall| area 3 |      The floor is at z = 0. A pool lies at y > 500.
//
// A curved vault spans x from -100 to 100 and y from -400 to -300, and is 50 high at x = 0.
// Another, of water, lies 200 further south.
#ifndef TESTS_CONNECTORS_OPENARENA_MAP_H
#define TESTS_CONNECTORS_OPENARENA_MAP_H

#include "connectors/openarena/map/archives.h"

#include <botwright/fsm/check.h>

#include <math.h>

#define ASSERT_NEAR(actual, expected) ck_assert_float_eq_tol(actual, expected, 0.02F)
#define ASSERT_VEC(actual, ...) ASSERT_NEAR(bot_distance(actual, (bot_vec){__VA_ARGS__}), 0)

/// The shapes that the map has for movers and triggers.
enum map_model {
    MAP_DOOR = 1, ///< From (12, -40, 0) to (20, 40, 100), across the way into area 2.
    MAP_BUTTON,   ///< From (92, 100, 40) to (100, 132, 72), on the wall.
    MAP_SLAB,     ///< From (-150, 100, 0) to (-86, 164, 16).
    MAP_DOORWAY,  ///< From (-20, -40, 0) to (50, 40, 64).
    MAP_BLADE,    ///< From (0, -4, -4) to (50, 4, 4).
};

/// The caller frees their bytes.
struct oa_file map_bsp(void);
struct oa_file map_bsp_with(const char *more_entities);
struct oa_file map_aas(void);
struct oa_file map_aas_for(const struct oa_file *bsp);

/// Puts a file into the archive of that name in the test's folder, which is made if need be.
void map_pack(const char *archive, const char *name, const void *bytes, size_t size);

/// Makes the test's folder the game's data. It has the maps `room` and, without routes, `bare`,
/// and the characters Sarge and Grism.
void map_install(void);

/// Puts a version of `room` with more entities on top.
void map_install_room_with(const char *more_entities);

/// A seeded random number.
uint32_t next_random(uint32_t *state);

#endif
