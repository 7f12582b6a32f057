// A digest of a game, taken field by field so that padding and byte order play no part.
#include "arena/arena.h"

#include <string.h>

static void add(uint64_t *hash, int64_t value)
{
    *hash = (*hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15U;
    *hash ^= *hash >> 32;
}

static void add_float(uint64_t *hash, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    add(hash, bits);
}

static void add_vec(uint64_t *hash, struct vec2 v)
{
    add_float(hash, v.x);
    add_float(hash, v.y);
}

static void add_player(uint64_t *hash, const struct arena_player *player)
{
    const int64_t numbers[] = {
        player->generation, player->team,   player->score,     player->result,
        player->alive,      player->health, player->armour,    player->respawn_at,
        player->weapon,     player->firing, player->loaded_at,
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        add(hash, numbers[i]);
    }
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        add(hash, player->has_weapon[weapon]);
        add(hash, player->ammo[weapon]);
    }
    add_vec(hash, player->position);
    add_vec(hash, player->velocity);
    add_float(hash, player->yaw);
    add_float(hash, player->pitch);
}

static void add_things(uint64_t *hash, const struct arena *arena)
{
    for (int i = 0; i < arena->projectile_count; i++) {
        const struct arena_projectile *projectile = &arena->projectiles[i];
        add(hash, arena_place_of(arena, projectile->owner));
        add_vec(hash, projectile->position);
        add_vec(hash, projectile->direction);
        add_float(hash, projectile->range_left);
    }
    for (int i = 0; i < arena->map->item_count; i++) {
        add(hash, arena->item_back_at[i]);
    }
    for (int team = ARENA_RED; team <= ARENA_BLUE; team++) {
        const struct arena_flag *flag = &arena->flags[team];
        add(hash, flag->carrier ? arena_place_of(arena, flag->carrier) : -1);
        add(hash, flag->return_at);
        add_vec(hash, flag->position);
        add(hash, arena->team_scores[team]);
    }
}

uint64_t arena_hash(const struct arena *arena)
{
    uint64_t hash = arena->rng.state;
    add(&hash, arena->tick);
    for (int i = 0; i < arena->player_count; i++) {
        add(&hash, arena_place_of(arena, arena->turns[i]));
        add_player(&hash, arena->turns[i]);
    }
    add_things(&hash, arena);
    return hash;
}
