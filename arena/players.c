// Joining, leaving, spawning and moving.
#include "arena/phases.h"

#include <stdio.h>

enum {
    SAFE_DISTANCE = 8 * ARENA_CELL_SIZE, ///< Spawn points this far from every enemy are all alike.
};

void arena_rename(struct arena_player *player, const char *name)
{
    snprintf(player->name, sizeof player->name, "%s", name);
}

struct arena_player *arena_add_player(struct arena *arena, const char *name)
{
    if (arena->player_count == ARENA_MAX_PLAYERS) {
        return NULL;
    }
    struct arena_player *player = arena->players;
    while (player->present) {
        player++;
    }
    *player = (struct arena_player){.present = true, .generation = player->generation + 1};
    arena_rename(player, name);
    arena->turns[arena->player_count++] = player;
    return player;
}

void arena_choose_team(const struct arena *arena, struct arena_player *player)
{
    if (arena->setup.mode == ARENA_DEATHMATCH) {
        player->team = ARENA_NO_TEAM;
    } else if (player->team == ARENA_NO_TEAM) {
        int sizes[ARENA_TEAM_COUNT] = {0};
        for (int i = 0; i < arena->player_count; i++) {
            sizes[arena->turns[i]->team]++;
        }
        player->team = sizes[ARENA_BLUE] < sizes[ARENA_RED] ? ARENA_BLUE : ARENA_RED;
    }
}

struct arena_player *arena_join(struct arena *arena, const char *name, enum arena_team team)
{
    struct arena_player *player = arena_add_player(arena, name);
    if (player) {
        player->team = team;
        arena_choose_team(arena, player);
    }
    return player;
}

void arena_leave(struct arena *arena, struct arena_player *player)
{
    arena_drop_flag(arena, player);
    arena_remove_projectiles(arena, player);
    int turn = 0;
    while (arena->turns[turn] != player) {
        turn++;
    }
    arena->turns[turn] = arena->turns[--arena->player_count];
    *player = (struct arena_player){.generation = player->generation};
}

/// A team's own points come first, then those of no team, then the other team's. Within each, one
/// is as good as its distance from the nearest enemy, up to SAFE_DISTANCE.
static int spawn_merit(const struct arena *arena, const struct arena_player *player,
                       const struct arena_spawn *spawn)
{
    int room = SAFE_DISTANCE;
    for (int i = 0; i < arena->player_count; i++) {
        const struct arena_player *other = arena->turns[i];
        if (other->alive && arena_are_enemies(player, other)) {
            int distance = (int)vec2_distance(spawn->position, other->position);
            room = distance < room ? distance : room;
        }
    }
    int rank = !player->team || spawn->team == player->team ? 2 : !spawn->team;
    return rank * (SAFE_DISTANCE + 1) + room;
}

static struct vec2 choose_spawn(struct arena *arena, const struct arena_player *player)
{
    const struct arena_spawn *spawns = arena->map->spawns;
    int chosen = 0;
    for (int i = 0, best = -1, equals = 0; i < arena->map->spawn_count; i++) {
        int merit = spawn_merit(arena, player, &spawns[i]);
        if (merit > best) {
            best = merit;
            equals = 0;
        }
        if (merit == best && rng_below(&arena->rng, ++equals) == 0) {
            chosen = i;
        }
    }
    return spawns[chosen].position;
}

static float yaw_to_middle(const struct grid *grid, struct vec2 from)
{
    struct vec2 size = {(float)grid->width, (float)grid->height};
    return yaw_along(vec2_sub(vec2_scale(size, ARENA_CELL_SIZE / 2.0F), from));
}

void arena_spawn_if_due(struct arena *arena, struct arena_player *player)
{
    if (!arena->started || player->alive || player->respawn_at > arena->tick) {
        return;
    }
    player->position = choose_spawn(arena, player);
    player->yaw = yaw_to_middle(&arena->map->grid, player->position);
    player->pitch = 0;
    player->input = (struct arena_input){.yaw = player->yaw};
    player->alive = true;
    player->health = ARENA_FULL_HEALTH;
    player->armour = 0;
    player->weapon = ARENA_RIFLE;
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        player->has_weapon[weapon] = weapon == ARENA_RIFLE;
        player->ammo[weapon] = weapon == ARENA_RIFLE ? ARENA_FIRST_BULLETS : 0;
    }
    arena_tell(arena, (struct arena_event){ARENA_SPAWNED, player});
}

static struct vec2 within_full_speed(struct vec2 move)
{
    // In double, the square of any float is finite.
    double x = move.x;
    double y = move.y;
    double length = sqrt(x * x + y * y);
    if (!isfinite(length)) {
        return (struct vec2){0, 0};
    }
    return length > 1 ? (struct vec2){(float)(x / length), (float)(y / length)} : move;
}

void arena_steer(struct arena_player *player, struct arena_input input)
{
    input.move = within_full_speed(input.move);
    input.yaw = isfinite(input.yaw) ? yaw_wrap(input.yaw) : player->yaw;
    input.pitch = isfinite(input.pitch) ? input.pitch : player->pitch;
    input.pitch = input.pitch > 90 ? 90 : input.pitch < -90 ? -90 : input.pitch;
    if (input.weapon < 0 || input.weapon >= ARENA_WEAPON_COUNT) {
        input.weapon = ARENA_NO_WEAPON;
    }
    player->input = input;
}

void arena_give_up(struct arena_player *player)
{
    if (player->alive) {
        player->health = 0;
        player->killer = player;
    }
}

// Bodies pass through each other, so that nobody can be boxed in or hold a doorway shut.
void arena_move_player(struct arena *arena, struct arena_player *player)
{
    if (!player->alive) {
        return;
    }
    struct vec2 from = player->position;
    float stride = (float)ARENA_RUN_SPEED / ARENA_TICKS_PER_SECOND;
    player->position = grid_slide(&arena->map->grid, from, vec2_scale(player->input.move, stride));
    player->velocity = vec2_scale(vec2_sub(player->position, from), ARENA_TICKS_PER_SECOND);
    player->yaw = player->input.yaw;
    player->pitch = player->input.pitch;
}
