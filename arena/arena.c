// The rules of the embedded game: flags, items, combat and players, and the tick that plays them.
#include "arena/arena.h"

#include "arena/opponent.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void tell_listener(const struct arena *arena, struct arena_event event)
{
    if (arena->setup.listener) {
        arena->setup.listener(&event, arena->setup.user);
    }
}

// Capture the flag: taking, dropping, returning and capturing.

static void send_flag_home(struct arena *arena, enum arena_team team)
{
    arena->flags[team] = (struct arena_flag){ARENA_FLAG_HOME, arena->map->bases[team]};
}

static void drop_flag(struct arena *arena, const struct arena_player *player)
{
    if (arena_has_flag(arena, player)) {
        arena->flags[arena_other_team(player->team)] = (struct arena_flag){
            .state = ARENA_FLAG_DROPPED,
            .position = player->position,
            .return_at = arena->tick + ARENA_FLAG_RETURN_TICKS,
        };
    }
}

static void touch_own_flag(struct arena *arena, struct arena_player *player)
{
    const struct arena_flag *flag = &arena->flags[player->team];
    if (flag->state == ARENA_FLAG_CARRIED || !arena_touches(player, flag->position)) {
        return;
    }
    if (flag->state == ARENA_FLAG_DROPPED) {
        send_flag_home(arena, player->team);
    } else if (arena_has_flag(arena, player)) {
        send_flag_home(arena, arena_other_team(player->team));
        arena->team_scores[player->team]++;
        player->score += ARENA_CAPTURE_POINTS;
    }
}

static void touch_enemy_flag(struct arena *arena, struct arena_player *player)
{
    struct arena_flag *flag = &arena->flags[arena_other_team(player->team)];
    if (flag->carrier == player || (!flag->carrier && arena_touches(player, flag->position))) {
        *flag = (struct arena_flag){ARENA_FLAG_CARRIED, player->position, player};
    }
}

static void play_flags(struct arena *arena)
{
    if (arena->setup.mode != ARENA_CAPTURE_THE_FLAG) {
        return;
    }
    for (enum arena_team team = ARENA_RED; team <= ARENA_BLUE; team++) {
        const struct arena_flag *flag = &arena->flags[team];
        if (flag->state == ARENA_FLAG_DROPPED && flag->return_at <= arena->tick) {
            send_flag_home(arena, team);
        }
    }
    for (int i = 0; i < arena->player_count; i++) {
        touch_own_flag(arena, arena->turns[i]);
        touch_enemy_flag(arena, arena->turns[i]);
    }
}

// Picking things up.

/// How much the player has of what the item gives.
static int stock(const struct arena_player *player, const struct arena_item_rule *rule)
{
    return rule->gift == ARENA_GIVES_HEALTH   ? player->health
           : rule->gift == ARENA_GIVES_ARMOUR ? player->armour
                                              : player->ammo[rule->weapon];
}

bool arena_accepts_item(const struct arena_player *player, const struct arena_item_rule *rule)
{
    return !rule->limit || stock(player, rule) < rule->limit;
}

/// Returns how much the player gained.
static int give(struct arena_player *player, const struct arena_item_rule *rule)
{
    int most = rule->limit ? rule->limit : arena_weapon_rules[rule->weapon].most_ammo;
    int room = most - stock(player, rule);
    int gain = rule->amount < room ? rule->amount : room;
    if (rule->gift == ARENA_GIVES_HEALTH) {
        player->health += gain;
    } else if (rule->gift == ARENA_GIVES_ARMOUR) {
        player->armour += gain;
    } else {
        player->ammo[rule->weapon] += gain;
        player->has_weapon[rule->weapon] |= rule->gift == ARENA_GIVES_WEAPON;
    }
    return gain;
}

static void touch_items(struct arena *arena, struct arena_player *player)
{
    for (int i = 0; i < arena->map->item_count; i++) {
        const struct arena_item *item = &arena->map->items[i];
        if (arena_touches(player, item->position) && arena_item_is_there(arena, i) &&
            arena_accepts_item(player, item->rule)) {
            int gain = give(player, item->rule);
            arena->item_back_at[i] = arena->tick + item->rule->respawn_ticks;
            tell_listener(arena,
                          (struct arena_event){ARENA_PICKED_UP, player, .item = i, .amount = gain});
        }
    }
}

static void announce_items(const struct arena *arena)
{
    for (int i = 0; i < arena->map->item_count; i++) {
        if (arena->item_back_at[i] == arena->tick) {
            tell_listener(arena, (struct arena_event){ARENA_ITEM_BACK, .item = i});
        }
    }
}

// Shots, splash, damage and death.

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
    tell_listener(
        arena, (struct arena_event){ARENA_DAMAGED, victim, attacker, .amount = absorbed + wound});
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

static void fire_weapon(struct arena *arena, struct arena_player *player)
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
        tell_listener(arena, (struct arena_event){ARENA_FIRED, player});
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

static void fly_projectiles(struct arena *arena)
{
    int kept = 0;
    for (int i = 0; i < arena->projectile_count; i++) {
        if (fly(arena, &arena->projectiles[i])) {
            arena->projectiles[kept++] = arena->projectiles[i];
        }
    }
    arena->projectile_count = kept;
}

static void remove_projectiles(struct arena *arena, const struct arena_player *owner)
{
    for (int i = arena->projectile_count - 1; i >= 0; i--) {
        if (arena->projectiles[i].owner == owner) {
            arena->projectiles[i] = arena->projectiles[--arena->projectile_count];
        }
    }
}

static void die_if_slain(struct arena *arena, struct arena_player *player)
{
    struct arena_player *killer = player->killer;
    if (!killer) {
        return;
    }
    player->killer = NULL;
    player->alive = player->firing = player->crouching = false;
    player->velocity = (struct vec2){0, 0};
    player->respawn_at = arena->tick + ARENA_RESPAWN_TICKS;
    drop_flag(arena, player);

    int points = killer == player ? -1 : 1;
    killer->score += points;
    killer->kills += killer != player;
    player->deaths++;
    if (arena->setup.mode == ARENA_TEAM_DEATHMATCH) {
        arena->team_scores[killer->team] += points;
    }
    if (killer != player) {
        tell_listener(arena, (struct arena_event){ARENA_KILLED, killer, player});
    }
    tell_listener(arena, (struct arena_event){ARENA_DIED, player, killer});
}

// Joining, leaving, spawning and moving.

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
    drop_flag(arena, player);
    remove_projectiles(arena, player);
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

void arena_spawn(struct arena *arena, struct arena_player *player)
{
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
    tell_listener(arena, (struct arena_event){ARENA_SPAWNED, player});
}

void arena_spawn_if_due(struct arena *arena, struct arena_player *player)
{
    if (arena->started && !player->alive && player->respawn_at <= arena->tick) {
        arena_spawn(arena, player);
    }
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

#define RUN_STRIDE ((float)ARENA_RUN_SPEED / ARENA_TICKS_PER_SECOND)
#define QUIET_STRIDE (0.51F * RUN_STRIDE) // a walk, and what rounding may add to it
#define LEAST_BUMP 0.5F                   // units: more than rounding takes from a stride

/// Going faster than a walk makes steps, and losing most of a stride to a wall is a bump.
static void announce_stride(const struct arena *arena, struct arena_player *player,
                            struct vec2 tried, struct vec2 made)
{
    if (player->next_step_at <= arena->tick && !player->input.walk &&
        vec2_dot(made, made) > QUIET_STRIDE * QUIET_STRIDE) {
        player->next_step_at = arena->tick + ARENA_STEP_TICKS;
        tell_listener(arena, (struct arena_event){ARENA_STEPPED, player});
    }
    if (4 * vec2_dot(made, made) < vec2_dot(tried, tried) && player->next_bump_at <= arena->tick &&
        vec2_distance(made, tried) > LEAST_BUMP) {
        player->next_bump_at = arena->tick + ARENA_BUMP_TICKS;
        tell_listener(arena, (struct arena_event){ARENA_BUMPED, player,
                                                  .direction = vec2_towards(made, tried)});
    }
}

// Bodies pass through each other, so that nobody can be boxed in or hold a doorway shut.
static void move_player(struct arena *arena, struct arena_player *player)
{
    if (!player->alive) {
        return;
    }
    struct vec2 from = player->position;
    float pace = arena_pace(player->input.walk, player->input.crouch);
    struct vec2 stride = vec2_scale(player->input.move, pace * RUN_STRIDE);
    player->position = grid_slide(&arena->map->grid, from, stride);
    player->velocity = vec2_scale(vec2_sub(player->position, from), ARENA_TICKS_PER_SECOND);
    player->yaw = player->input.yaw;
    player->pitch = player->input.pitch;
    player->crouching = player->input.crouch;
    announce_stride(arena, player, stride, vec2_sub(player->position, from));
}

// A game from its creation to its result.

struct arena *arena_create(const struct arena_map *map, const struct arena_setup *setup,
                           struct arena_error *error)
{
    if (setup->mode == ARENA_CAPTURE_THE_FLAG && !map->has_flags) {
        arena_fail(error, ARENA_FAULT_SETUP,
                   "the map \"%s\" has no flags to capture; draw R and B on it, or play on forts",
                   map->name);
        return NULL;
    }
    struct arena *arena = calloc(1, sizeof *arena);
    if (!arena) {
        arena_fail(error, ARENA_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    arena->map = map;
    arena->setup = *setup;
    arena->setup.opponents = NULL;
    arena->rng.state = setup->seed;
    send_flag_home(arena, ARENA_RED);
    send_flag_home(arena, ARENA_BLUE);
    if (!arena_add_opponents(arena, setup->opponents, error)) {
        arena_destroy(arena);
        return NULL;
    }
    return arena;
}

void arena_destroy(struct arena *arena)
{
    for (int i = 0; arena && i < arena->player_count; i++) {
        free(arena->turns[i]->opponent);
    }
    free(arena);
}

/// Where only one can have a thing, such as an item or the credit for a kill, the earlier turn has
/// it. Drawing the turns afresh keeps that from favouring any seat.
static void draw_turns(struct arena *arena)
{
    for (int last = arena->player_count - 1; last > 0; last--) {
        int drawn = rng_below(&arena->rng, last + 1);
        struct arena_player *player = arena->turns[drawn];
        arena->turns[drawn] = arena->turns[last];
        arena->turns[last] = player;
    }
}

static void take_turns(struct arena *arena, void (*phase)(struct arena *, struct arena_player *))
{
    for (int i = 0; i < arena->player_count; i++) {
        phase(arena, arena->turns[i]);
    }
}

void arena_start(struct arena *arena)
{
    if (arena->started) {
        return;
    }
    arena->started = true;
    for (int i = 0; i < arena->player_count; i++) {
        arena_choose_team(arena, arena->turns[i]);
    }
    draw_turns(arena);
    take_turns(arena, arena_spawn_if_due);
}

int arena_deciding_score(const struct arena *arena, const struct arena_player *player)
{
    return player->team ? arena->team_scores[player->team] : player->score;
}

static int best_rival_score(const struct arena *arena, const struct arena_player *player)
{
    if (player->team) {
        return arena->team_scores[arena_other_team(player->team)];
    }
    int best = INT_MIN;
    for (int i = 0; i < arena->player_count; i++) {
        const struct arena_player *rival = arena->turns[i];
        best = rival != player && rival->score > best ? rival->score : best;
    }
    return best;
}

static void give_result(struct arena *arena, struct arena_player *player)
{
    int own = arena_deciding_score(arena, player);
    int rival = best_rival_score(arena, player);
    player->result = own > rival ? ARENA_WON : own < rival ? ARENA_LOST : ARENA_DRAW;
}

static bool has_reached_limit(const struct arena *arena)
{
    for (int i = 0; arena->setup.score_limit && i < arena->player_count; i++) {
        if (arena_deciding_score(arena, arena->turns[i]) >= arena->setup.score_limit) {
            return true;
        }
    }
    return arena->setup.tick_limit && arena->tick >= arena->setup.tick_limit;
}

// Everyone finishes a phase before anyone begins the next. So all aim at where the others have
// moved to, and two players can kill each other in one tick.
void arena_tick(struct arena *arena)
{
    if (arena->over) {
        return;
    }
    draw_turns(arena);
    take_turns(arena, arena_opponent_think);
    arena->tick++;
    take_turns(arena, move_player);
    take_turns(arena, fire_weapon);
    fly_projectiles(arena);
    take_turns(arena, die_if_slain);
    announce_items(arena);
    take_turns(arena, touch_items);
    play_flags(arena);
    take_turns(arena, arena_spawn_if_due);
    if (has_reached_limit(arena)) {
        arena->over = true;
        take_turns(arena, give_result);
    }
}
