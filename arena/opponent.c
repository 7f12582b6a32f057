// The list of opponents, how they find their way, and the two that do not fight.
#include "arena/opponent.h"

#include "arena/phases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct vec2 arena_random_place(struct arena *arena)
{
    const struct grid *grid = &arena->map->grid;
    struct cell cell;
    do {
        cell = grid_cell(grid, rng_below(&arena->rng, grid_area(grid)));
    } while (!grid_is_floor(grid, cell));
    return cell_centre(cell);
}

struct vec2 arena_opponent_route(const struct arena *arena, const struct arena_player *self,
                                 struct vec2 goal)
{
    const struct grid *grid = &arena->map->grid;
    struct arena_opponent *opponent = self->opponent;
    if (!opponent->has_goal || !cell_equal(opponent->goal, cell_at(goal))) {
        opponent->has_goal = true;
        opponent->goal = cell_at(goal);
        uint16_t *queue = opponent->distances + grid_area(grid);
        grid_flood(grid, opponent->goal, opponent->distances, queue);
    }
    struct cell next = grid_downhill(grid, opponent->distances, cell_at(self->position));
    return vec2_towards(self->position,
                        cell_equal(next, opponent->goal) ? goal : cell_centre(next));
}

static struct arena_input idle(struct arena *arena, const struct arena_player *self)
{
    (void)arena;
    return (struct arena_input){.yaw = self->yaw};
}

static struct arena_input wander(struct arena *arena, const struct arena_player *self)
{
    struct vec2 goal = cell_centre(self->opponent->goal);
    if (!self->opponent->has_goal || arena_touches(self, goal)) {
        goal = arena_random_place(arena);
    }
    struct vec2 move = arena_opponent_route(arena, self, goal);
    return (struct arena_input){.move = move, .yaw = yaw_along(move)};
}

void arena_opponent_think(struct arena *arena, struct arena_player *player)
{
    if (player->opponent && player->alive) {
        arena_steer(player, player->opponent->mind(arena, player));
    } else if (player->opponent) {
        player->opponent->fighter = (struct arena_fighter){0};
    }
}

static const struct kind {
    const char *word;
    const char *title;
    arena_mind *mind;
} kinds[] = {
    {"idle", "Idler", idle},
    {"wander", "Wanderer", wander},
    {"fight", "Fighter", arena_fight},
};

/// Whether the text from `start` to `end` is `word`, give or take spaces around it.
static bool is_word(const char *start, const char *end, const char *word)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ') {
        end--;
    }
    return (size_t)(end - start) == strlen(word) && memcmp(start, word, strlen(word)) == 0;
}

static int count_opponents(const struct arena *arena, arena_mind *mind)
{
    int count = 0;
    for (int i = 0; i < arena->player_count; i++) {
        const struct arena_opponent *opponent = arena->turns[i]->opponent;
        count += opponent && (!mind || opponent->mind == mind);
    }
    return count;
}

static struct arena_player *add_opponent(struct arena *arena, const struct kind *kind,
                                         enum arena_team team, struct arena_error *error)
{
    if (count_opponents(arena, NULL) == ARENA_MAX_OPPONENTS ||
        arena->player_count == ARENA_MAX_PLAYERS) {
        arena_fail(error, ARENA_FAULT_SETUP, "the arena takes at most %d opponents and %d players",
                   ARENA_MAX_OPPONENTS, ARENA_MAX_PLAYERS);
        return NULL;
    }
    size_t area = (size_t)grid_area(&arena->map->grid);
    struct arena_opponent *opponent = calloc(1, sizeof *opponent + 2 * area * sizeof(uint16_t));
    if (!opponent) {
        arena_fail(error, ARENA_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    opponent->mind = kind->mind;
    // The first of a kind is "Fighter", the next "Fighter 2".
    char name[ARENA_NAME_SIZE];
    int number = count_opponents(arena, kind->mind) + 1;
    snprintf(name, sizeof name, number > 1 ? "%s %d" : "%s", kind->title, number);
    struct arena_player *player = arena_add_player(arena, name);
    player->team = team;
    player->opponent = opponent;
    return player;
}

/// Reads one entry of the list: KIND or KIND:TEAM.
static struct arena_player *add_entry(struct arena *arena, const char *start, const char *end,
                                      struct arena_error *error)
{
    const char *colon = start + strcspn(start, ":,");
    enum arena_team team = colon == end                      ? ARENA_NO_TEAM
                           : is_word(colon + 1, end, "red")  ? ARENA_RED
                           : is_word(colon + 1, end, "blue") ? ARENA_BLUE
                                                             : ARENA_TEAM_COUNT;
    for (size_t i = 0; team != ARENA_TEAM_COUNT && i < sizeof kinds / sizeof *kinds; i++) {
        if (is_word(start, colon, kinds[i].word)) {
            return add_opponent(arena, &kinds[i], team, error);
        }
    }
    arena_fail(error, ARENA_FAULT_SETUP,
               "unknown opponent \"%.*s\"; the arena has idle, wander and fight, each optionally "
               "with :red or :blue, or none",
               (int)(end - start), start);
    return NULL;
}

struct arena_player *arena_join_opponent(struct arena *arena, const char *name,
                                         enum arena_team team, struct arena_error *error)
{
    struct arena_player *player = add_entry(arena, name, name + strlen(name), error);
    if (player) {
        player->team = team ? team : player->team;
        arena_choose_team(arena, player);
    }
    return player;
}

bool arena_add_opponents(struct arena *arena, const char *list, struct arena_error *error)
{
    if (!list || is_word(list, list + strlen(list), "none")) {
        return true;
    }
    for (;;) {
        const char *end = list + strcspn(list, ",");
        if (!add_entry(arena, list, end, error)) {
            return false;
        }
        if (!*end) {
            return true;
        }
        list = end + 1;
    }
}
