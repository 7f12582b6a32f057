// Capture the flag: taking, dropping, returning and capturing.
#include "arena/phases.h"

void arena_send_flag_home(struct arena *arena, enum arena_team team)
{
    arena->flags[team] = (struct arena_flag){ARENA_FLAG_HOME, arena->map->bases[team]};
}

void arena_drop_flag(struct arena *arena, const struct arena_player *player)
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
        arena_send_flag_home(arena, player->team);
    } else if (arena_has_flag(arena, player)) {
        arena_send_flag_home(arena, arena_other_team(player->team));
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

void arena_play_flags(struct arena *arena)
{
    if (arena->setup.mode != ARENA_CAPTURE_THE_FLAG) {
        return;
    }
    for (enum arena_team team = ARENA_RED; team <= ARENA_BLUE; team++) {
        const struct arena_flag *flag = &arena->flags[team];
        if (flag->state == ARENA_FLAG_DROPPED && flag->return_at <= arena->tick) {
            arena_send_flag_home(arena, team);
        }
    }
    for (int i = 0; i < arena->player_count; i++) {
        touch_own_flag(arena, arena->turns[i]);
        touch_enemy_flag(arena, arena->turns[i]);
    }
}
