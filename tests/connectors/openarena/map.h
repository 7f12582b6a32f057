// A tiny map, written out in the game's formats.
//
//     x:  -200       0       100 116      200
//          | area 1  | area 2 |wall| area 3 |      The floor is at z = 0. A pool lies at y > 500.
#ifndef TESTS_CONNECTORS_OPENARENA_MAP_H
#define TESTS_CONNECTORS_OPENARENA_MAP_H

#include "connectors/openarena/archives.h"

#include <botwright/fsm/check.h>

#include <math.h>

#define ASSERT_NEAR(actual, expected) ck_assert_float_eq_tol(actual, expected, 0.02F)
#define ASSERT_VEC(actual, ...) ASSERT_NEAR(bot_distance(actual, (bot_vec){__VA_ARGS__}), 0)

/// The caller frees their bytes.
struct oa_file map_bsp(void);
struct oa_file map_aas(void);

/// Puts a file into the archive of that name in the test's folder, which is made if need be.
void map_pack(const char *archive, const char *name, const void *bytes, size_t size);

/// Makes the test's folder the game's data. It has the maps `room` and, without routes, `bare`,
/// and the characters Sarge and Grism.
void map_install(void);

/// A seeded random number.
uint32_t next_random(uint32_t *state);

#endif
