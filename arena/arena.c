// A game from its creation to its result.
#include "arena/opponent.h"
#include "arena/phases.h"

#include <limits.h>
#include <stdlib.h>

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
    arena_send_flag_home(arena, ARENA_RED);
    arena_send_flag_home(arena, ARENA_BLUE);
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

int arena_standing(const struct arena *arena, const struct arena_player *player)
{
    return player->team ? arena->team_scores[player->team] : player->score;
}

static int best_rival_standing(const struct arena *arena, const struct arena_player *player)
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
    int own = arena_standing(arena, player);
    int rival = best_rival_standing(arena, player);
    player->result = own > rival ? ARENA_WON : own < rival ? ARENA_LOST : ARENA_DRAW;
}

static bool has_reached_limit(const struct arena *arena)
{
    for (int i = 0; arena->setup.score_limit && i < arena->player_count; i++) {
        if (arena_standing(arena, arena->turns[i]) >= arena->setup.score_limit) {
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
    take_turns(arena, arena_move_player);
    take_turns(arena, arena_fire_weapon);
    arena_fly_projectiles(arena);
    take_turns(arena, arena_die_if_slain);
    take_turns(arena, arena_touch_items);
    arena_play_flags(arena);
    take_turns(arena, arena_spawn_if_due);
    if (has_reached_limit(arena)) {
        arena->over = true;
        take_turns(arena, give_result);
    }
}
