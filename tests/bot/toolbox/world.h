// Rigs for the toolbox's tests. Each is destroyed when its test ends.
#ifndef TESTS_BOT_TOOLBOX_WORLD_H
#define TESTS_BOT_TOOLBOX_WORLD_H

#include <botwright/bot/rig.h>

#define AT(...) ((bot_vec){__VA_ARGS__})
#define EXPECT_NEAR(a, b, slack) ck_assert_float_le(bot_distance(a, b), slack)

extern const bot_weapon launcher, shotgun, railgun, grenades, fist;

/// `state` may be NULL for one that does nothing.
bot_rig *rig_for(const fsm_behaviour *state, const void *data);
bot_rig *rig_limited(const fsm_behaviour *state, const char *limit, double value);

/// Things fall from now on, and the floor ends where x is `edge`.
void add_gravity(bot_rig *rig, float edge);

#endif
