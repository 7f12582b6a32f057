// The parts of a tick, and what they need of each other.
#ifndef ARENA_PHASES_H
#define ARENA_PHASES_H

#include "arena/arena.h"

static inline void arena_tell(const struct arena *arena, struct arena_event event)
{
    if (arena->setup.listener) {
        arena->setup.listener(&event, arena->setup.user);
    }
}

static inline bool arena_are_enemies(const struct arena_player *a, const struct arena_player *b)
{
    return a != b && (a->team == ARENA_NO_TEAM || a->team != b->team);
}

static inline bool arena_touches(const struct arena_player *player, struct vec2 point)
{
    struct vec2 apart = vec2_sub(point, player->position);
    return player->alive && vec2_dot(apart, apart) <= ARENA_REACH * ARENA_REACH;
}

// players.c
/// Takes a free place, without choosing a team or spawning. Returns NULL if there is none.
struct arena_player *arena_add_player(struct arena *arena, const char *name);
void arena_choose_team(const struct arena *arena, struct arena_player *player);
void arena_move_player(struct arena *arena, struct arena_player *player);

// combat.c
void arena_fire_weapon(struct arena *arena, struct arena_player *player);
void arena_fly_projectiles(struct arena *arena);
void arena_die_if_slain(struct arena *arena, struct arena_player *player);
void arena_remove_projectiles(struct arena *arena, const struct arena_player *owner);

// items.c
bool arena_accepts_item(const struct arena_player *player, const struct arena_item_rule *rule);
void arena_touch_items(struct arena *arena, struct arena_player *player);

// flags.c
void arena_send_flag_home(struct arena *arena, enum arena_team team);
void arena_drop_flag(struct arena *arena, const struct arena_player *player);
void arena_play_flags(struct arena *arena);

#endif
