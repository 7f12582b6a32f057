#include "tests/bot/toolbox/world.h"

#include <stdlib.h>

const bot_weapon launcher = {
    BOT_WEAPON_PROJECTILE, "Launcher", 100, FSM_MS(800), 8192, 0, 900, 120};
const bot_weapon shotgun = {BOT_WEAPON_HITSCAN, "shotgun", 110, FSM_MS(1000), 8192, 5};
const bot_weapon railgun = {BOT_WEAPON_HITSCAN, "railgun", 100, FSM_MS(1500), 8192};
const bot_weapon grenades = {
    BOT_WEAPON_PROJECTILE, "grenades", 100, FSM_MS(800), 1750, 0, 700, 150, true};
const bot_weapon fist = {BOT_WEAPON_MELEE, "fist", 50, FSM_MS(400), 32};

static bot_rig *rigs[8];
static size_t rig_count;

static void destroy_rigs(void)
{
    while (rig_count) {
        bot_rig_destroy(rigs[--rig_count]);
    }
}

static bot_rig *keep(bot_rig_options options)
{
    static const fsm_behaviour idle = {"idle"};
    options.state = options.state ? options.state : &idle;
    ck_assert_uint_lt(rig_count, sizeof rigs / sizeof rigs[0]);
    atexit(destroy_rigs);
    return rigs[rig_count++] = bot_rig_create_with(&options);
}

bot_rig *rig_for(const fsm_behaviour *state, const void *data)
{
    return keep((bot_rig_options){.state = state, .data = data});
}

bot_rig *rig_limited(const fsm_behaviour *state, const char *limit, double value)
{
    return keep(
        (bot_rig_options){.state = state, .client = {.settings = &(bot_setting){limit, value}, 1}});
}

void add_gravity(bot_rig *rig, float edge)
{
    rig->level->gravity = 800;
    bot_rig_add_pit(rig, AT(edge, -1e4F), AT(1e4F, 1e4F));
    bot_rig_step(rig);
}
