// The arena's numbers. Lengths are in units, durations in ticks.
#ifndef ARENA_CONSTANTS_H
#define ARENA_CONSTANTS_H

enum {
    ARENA_TICKS_PER_SECOND = 20,
    ARENA_CELL_SIZE = 64,
    ARENA_BODY_RADIUS = 15,
    ARENA_RUN_SPEED = 320, ///< Units a second.
    ARENA_REACH = 32,      ///< Items and flags this near a body's centre are touched.
    ARENA_HEARING_RANGE = 900,
    ARENA_STEP_TICKS = 7,
    ARENA_BUMP_TICKS = ARENA_TICKS_PER_SECOND / 2,
    ARENA_FULL_HEALTH = 100,
    ARENA_FIRST_BULLETS = 50,
    ARENA_RESPAWN_TICKS = 2 * ARENA_TICKS_PER_SECOND,
    ARENA_FLAG_RETURN_TICKS = 30 * ARENA_TICKS_PER_SECOND,
    ARENA_CAPTURE_POINTS = 5,
};

enum arena_team {
    ARENA_NO_TEAM,
    ARENA_RED,
    ARENA_BLUE,
    ARENA_TEAM_COUNT,
};

static inline enum arena_team arena_other_team(enum arena_team team)
{
    return team == ARENA_RED ? ARENA_BLUE : ARENA_RED;
}

enum arena_weapon {
    ARENA_NO_WEAPON,
    ARENA_RIFLE,
    ARENA_LAUNCHER,
    ARENA_WEAPON_COUNT,
};

struct arena_weapon_rule {
    const char *name;
    int damage;
    int refire_ticks;
    int most_ammo;
    float range;
    float spread; ///< Degrees to either side.
    float speed;  ///< Units a second. Zero: it hits at once.
    float splash_radius;
};

/// By enum arena_weapon.
extern const struct arena_weapon_rule arena_weapon_rules[ARENA_WEAPON_COUNT];

enum arena_gift {
    ARENA_GIVES_HEALTH,
    ARENA_GIVES_ARMOUR,
    ARENA_GIVES_WEAPON, ///< With `amount` of its ammo.
    ARENA_GIVES_AMMO,
};

struct arena_item_rule {
    const char *name;
    char symbol; ///< In a map.
    enum arena_gift gift;
    enum arena_weapon weapon;
    int amount;
    int limit; ///< It fills up to this, and is refused to one who has as much. Zero: never refused.
    int respawn_ticks;
};

/// The item that `symbol` draws, or NULL.
const struct arena_item_rule *arena_item_rule(char symbol);

#endif
