// A digest of a game, taken field by field so that padding and byte order play no part.
#include "arena/arena.h"
#include "base/array.h"

#include <string.h>

static void hash_number(uint64_t *hash, int64_t value)
{
    *hash = (*hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15U;
    *hash ^= *hash >> 32;
}

static void hash_float(uint64_t *hash, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash_number(hash, bits);
}

static void hash_vec(uint64_t *hash, struct vec2 v)
{
    hash_float(hash, v.x);
    hash_float(hash, v.y);
}

static void hash_player(uint64_t *hash, const struct arena_player *player)
{
    const int64_t numbers[] = {
        player->generation, player->team,   player->score,     player->result,
        player->alive,      player->health, player->armour,    player->respawn_at,
        player->weapon,     player->firing, player->loaded_at,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        hash_number(hash, numbers[i]);
    }
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        hash_number(hash, player->has_weapon[weapon]);
        hash_number(hash, player->ammo[weapon]);
    }
    hash_vec(hash, player->position);
    hash_vec(hash, player->velocity);
    hash_float(hash, player->yaw);
    hash_float(hash, player->pitch);
}

static void hash_things(uint64_t *hash, const struct arena *arena)
{
    for (int i = 0; i < arena->projectile_count; i++) {
        const struct arena_projectile *projectile = &arena->projectiles[i];
        hash_number(hash, arena_place_of(arena, projectile->owner));
        hash_vec(hash, projectile->position);
        hash_vec(hash, projectile->direction);
        hash_float(hash, projectile->range_left);
    }
    for (int i = 0; i < arena->map->item_count; i++) {
        hash_number(hash, arena->item_back_at[i]);
    }
    for (int team = ARENA_RED; team <= ARENA_BLUE; team++) {
        const struct arena_flag *flag = &arena->flags[team];
        hash_number(hash, flag->carrier ? arena_place_of(arena, flag->carrier) : -1);
        hash_number(hash, flag->return_at);
        hash_vec(hash, flag->position);
        hash_number(hash, arena->team_scores[team]);
    }
}

uint64_t arena_hash(const struct arena *arena)
{
    uint64_t hash = arena->rng.state;
    hash_number(&hash, arena->tick);
    for (int i = 0; i < arena->player_count; i++) {
        hash_number(&hash, arena_place_of(arena, arena->turns[i]));
        hash_player(&hash, arena->turns[i]);
    }
    hash_things(&hash, arena);
    return hash;
}
