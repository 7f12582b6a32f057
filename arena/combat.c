// Shots, splash, damage and death.
#include "arena/opponent.h"
#include "arena/phases.h"

/// Where a shot ends.
struct impact {
    float distance;
    struct arena_player *victim; ///< NULL at a wall, or at the end of its reach.
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/// Armour takes two thirds. Nobody dies before every shot of the tick has landed.
static void hurt(struct arena *arena, struct arena_player *victim, struct arena_player *attacker,
                 int damage)
{
    if (damage <= 0 || victim->killer) {
        return;
    }
    int absorbed = smaller(victim->armour, damage * 2 / 3);
    int wound = smaller(victim->health, damage - absorbed);
    victim->armour -= absorbed;
    victim->health -= wound;
    if (victim->health == 0) {
        victim->killer = attacker;
    }
    if (victim->opponent && attacker != victim) {
        arena_opponent_startle(arena, victim, attacker->position);
    }
    arena_tell(arena,
               (struct arena_event){ARENA_DAMAGED, victim, attacker, .amount = absorbed + wound});
}

/// How far a ray goes before it is in the body at `centre`; infinite if it never is.
static float distance_to_body(struct vec2 from, struct vec2 direction, struct vec2 centre)
{
    struct vec2 offset = vec2_sub(centre, from);
    float along = vec2_dot(offset, direction);
    float across = offset.x * direction.y - offset.y * direction.x;
    float room = ARENA_BODY_RADIUS * ARENA_BODY_RADIUS - across * across;
    if (room < 0) {
        return INFINITY;
    }
    float half_chord = sqrtf(room);
    return along > half_chord ? along - half_chord : along >= -half_chord ? 0 : INFINITY;
}

/// Follows a shot, which passes through the shooter's own team.
static struct impact cast(const struct arena *arena, const struct arena_player *shooter,
                          struct vec2 from, struct vec2 direction, float reach)
{
    float share = grid_trace(&arena->map->grid, from, vec2_advance(from, direction, reach));
    struct impact impact = {share * reach, NULL};
    for (int i = 0; i < arena->player_count; i++) {
        struct arena_player *player = arena->turns[i];
        if (player->alive && arena_are_enemies(shooter, player)) {
            float distance = distance_to_body(from, direction, player->position);
            impact = distance < impact.distance ? (struct impact){distance, player} : impact;
        }
    }
    return impact;
}

static void shoot(struct arena *arena, struct arena_player *player)
{
    const struct arena_weapon_rule *rule = &arena_weapon_rules[player->weapon];
    struct vec2 direction = yaw_direction(player->yaw + rng_within(&arena->rng, rule->spread));
    if (rule->speed == 0) {
        struct impact impact = cast(arena, player, player->position, direction, rule->range);
        if (impact.victim) {
            hurt(arena, impact.victim, player, rule->damage);
        }
    } else if (arena->projectile_count < ARENA_MAX_PROJECTILES) {
        arena->projectiles[arena->projectile_count++] = (struct arena_projectile){
            .serial = arena->projectiles_fired++,
            .owner = player,
            .weapon = player->weapon,
            .position = player->position,
            .direction = direction,
            .range_left = rule->range,
        };
    }
}

void arena_fire_weapon(struct arena *arena, struct arena_player *player)
{
    if (!player->alive) {
        return;
    }
    if (player->has_weapon[player->input.weapon]) {
        player->weapon = (enum arena_weapon)player->input.weapon;
    }
    player->firing = player->input.fire && player->ammo[player->weapon] > 0;
    if (player->firing && player->loaded_at <= arena->tick) {
        player->ammo[player->weapon]--;
        player->loaded_at = arena->tick + arena_weapon_rules[player->weapon].refire_ticks;
        shoot(arena, player);
    }
}

/// Splash fades with the distance to a body's centre, stops at walls, and is halved for the owner.
static int splash_damage(const struct arena *arena, const struct arena_projectile *projectile,
                         const struct arena_player *player)
{
    const struct arena_weapon_rule *rule = &arena_weapon_rules[projectile->weapon];
    float share = 1 - vec2_distance(projectile->position, player->position) / rule->splash_radius;
    if (share <= 0 || !grid_is_clear(&arena->map->grid, projectile->position, player->position)) {
        return 0;
    }
    int damage = (int)((float)rule->damage * share);
    return player == projectile->owner ? damage / 2 : damage;
}

static void explode(struct arena *arena, const struct arena_projectile *projectile,
                    const struct arena_player *struck)
{
    struct arena_player *owner = projectile->owner;
    for (int i = 0; i < arena->player_count; i++) {
        struct arena_player *player = arena->turns[i];
        if (player == struck) {
            hurt(arena, player, owner, arena_weapon_rules[projectile->weapon].damage);
        } else if (player->alive && (player == owner || arena_are_enemies(owner, player))) {
            hurt(arena, player, owner, splash_damage(arena, projectile, player));
        }
    }
}

/// Returns whether it is still in the air.
static bool fly(struct arena *arena, struct arena_projectile *projectile)
{
    float stride = arena_weapon_rules[projectile->weapon].speed / ARENA_TICKS_PER_SECOND;
    struct vec2 from = projectile->position;
    struct impact impact = cast(arena, projectile->owner, from, projectile->direction, stride);
    if (impact.distance < stride) {
        // It bursts a unit short, so as to be outside the wall that it hit.
        projectile->position = vec2_advance(from, projectile->direction, impact.distance - 1);
        explode(arena, projectile, impact.victim);
        return false;
    }
    projectile->position = vec2_advance(from, projectile->direction, stride);
    projectile->range_left -= stride;
    return projectile->range_left > 0;
}

void arena_fly_projectiles(struct arena *arena)
{
    int kept = 0;
    for (int i = 0; i < arena->projectile_count; i++) {
        if (fly(arena, &arena->projectiles[i])) {
            arena->projectiles[kept++] = arena->projectiles[i];
        }
    }
    arena->projectile_count = kept;
}

void arena_remove_projectiles(struct arena *arena, const struct arena_player *owner)
{
    for (int i = arena->projectile_count - 1; i >= 0; i--) {
        if (arena->projectiles[i].owner == owner) {
            arena->projectiles[i] = arena->projectiles[--arena->projectile_count];
        }
    }
}

void arena_die_if_slain(struct arena *arena, struct arena_player *player)
{
    struct arena_player *killer = player->killer;
    if (!killer) {
        return;
    }
    player->killer = NULL;
    player->alive = player->firing = false;
    player->velocity = (struct vec2){0, 0};
    player->respawn_at = arena->tick + ARENA_RESPAWN_TICKS;
    arena_drop_flag(arena, player);

    int points = killer == player ? -1 : 1;
    killer->score += points;
    killer->kills += killer != player;
    player->deaths++;
    if (arena->setup.mode == ARENA_TEAM_DEATHMATCH) {
        arena->team_scores[killer->team] += points;
    }
    if (killer != player) {
        arena_tell(arena, (struct arena_event){ARENA_KILLED, killer, player});
    }
    arena_tell(arena, (struct arena_event){ARENA_DIED, player, killer});
}
