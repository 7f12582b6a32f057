// The tables of the arena's weapons and items.
#include "arena/constants.h"

#include "base/array.h"

#include <stddef.h>

#define SECONDS(count) ((count)*ARENA_TICKS_PER_SECOND)

enum {
    MOST_BULLETS = 200,
    MOST_ROCKETS = 25,
};

const struct arena_weapon_rule arena_weapon_rules[ARENA_WEAPON_COUNT] = {
    [ARENA_RIFLE] = {.name = "rifle",
                     .damage = 10,
                     .refire_ticks = 3,
                     .most_ammo = MOST_BULLETS,
                     .range = 2048,
                     .spread = 2},
    [ARENA_LAUNCHER] = {.name = "launcher",
                        .damage = 90,
                        .refire_ticks = SECONDS(1),
                        .most_ammo = MOST_ROCKETS,
                        .range = 2400,
                        .speed = 800,
                        .splash_radius = 120},
};

static const struct arena_item_rule item_rules[] = {
    {"health", '+', ARENA_GIVES_HEALTH, ARENA_NO_WEAPON, 25, ARENA_FULL_HEALTH, SECONDS(20)},
    {"mega_health", 'M', ARENA_GIVES_HEALTH, ARENA_NO_WEAPON, 100, 200, SECONDS(35)},
    {"armour", 'A', ARENA_GIVES_ARMOUR, ARENA_NO_WEAPON, 50, 200, SECONDS(25)},
    {"launcher", 'L', ARENA_GIVES_WEAPON, ARENA_LAUNCHER, 5, 0, SECONDS(10)},
    {"bullets", '=', ARENA_GIVES_AMMO, ARENA_RIFLE, 25, MOST_BULLETS, SECONDS(20)},
    {"rockets", '*', ARENA_GIVES_AMMO, ARENA_LAUNCHER, 5, MOST_ROCKETS, SECONDS(20)},
};

const struct arena_item_rule *arena_item_rule(char symbol)
{
    for (size_t i = 0; i < COUNT_OF(item_rules); i++) {
        if (item_rules[i].symbol == symbol) {
            return &item_rules[i];
        }
    }
    return NULL;
}
