// The arena's own players: how idle, wander and fight decide, and adding them to a game.
#include "arena/opponent.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Finding a way, and the two opponents that do not fight.

/// The centre of a floor cell, drawn by lot.
static struct vec2 random_place(struct arena *arena)
{
    const struct grid *grid = &arena->map->grid;
    struct cell cell;
    do {
        cell = grid_cell(grid, rng_below(&arena->rng, grid_area(grid)));
    } while (!grid_is_floor(grid, cell));
    return cell_centre(cell);
}

/// The direction in which an opponent runs to get to `goal`, which is on floor.
static struct vec2 route_to(const struct arena *arena, const struct arena_player *self,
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
        goal = random_place(arena);
    }
    struct vec2 move = route_to(arena, self, goal);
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

// The opponent that fights. It knows the map, its own state, what the game announces about the
// flags and where a hit came from. Anything else it has to see.

#define VIEW_COSINE 0.5F // of half its 120 degree view
#define FIRING_ANGLE 10.0F

enum {
    USUAL_SKILL = 3,
    ALERT_TICKS = ARENA_TICKS_PER_SECOND,
    PURSUIT_TICKS = 4 * ARENA_TICKS_PER_SECOND,
    NEAR = 3 * ARENA_CELL_SIZE,
    FAR = 7 * ARENA_CELL_SIZE,
    BADLY_HURT = 35,
    FEW_BULLETS = 20,
};

/// From skill 1 up.
static const struct skill {
    int reaction_ticks;
    float turn_per_tick, aim_error; ///< In degrees.
    int item_draws;                 ///< How many items it compares, to choose one to fetch.
    /// It hoards armour and mega health, goes on fetching items as it shoots, and keeps to the
    /// rifle, whose shots cannot be dodged.
    bool is_shrewd;
} skills[] = {
    {14, 9, 12, 4}, {10, 12, 8, 4}, {6, 18, 5, 4}, {4, 27, 3, 12, true}, {0, 36, 0, 40, true},
};

static bool sees(const struct arena *arena, const struct arena_player *self, struct vec2 point)
{
    float ahead = vec2_dot(yaw_direction(self->yaw), vec2_sub(point, self->position));
    return ahead >= VIEW_COSINE * vec2_distance(point, self->position) &&
           grid_is_clear(&arena->map->grid, self->position, point);
}

static const struct arena_player *nearest_enemy_in_sight(const struct arena *arena,
                                                         const struct arena_player *self)
{
    const struct arena_player *nearest = NULL;
    float least = INFINITY;
    for (int i = 0; i < arena->player_count; i++) {
        const struct arena_player *other = arena->turns[i];
        float distance = vec2_distance(self->position, other->position);
        if (other->alive && arena_are_enemies(self, other) && distance < least &&
            sees(arena, self, other->position)) {
            nearest = other;
            least = distance;
        }
    }
    return nearest;
}

static void take_lead(const struct arena *arena, struct arena_fighter *fighter, struct vec2 place)
{
    fighter->lead = place;
    fighter->lead_until = arena->tick + PURSUIT_TICKS;
}

void arena_opponent_startle(const struct arena *arena, const struct arena_player *self,
                            struct vec2 from)
{
    // A rocket whose owner has since gone behind a wall gives nothing away.
    if (grid_is_clear(&arena->map->grid, self->position, from)) {
        take_lead(arena, &self->opponent->fighter, from);
    }
}

static void look_around(struct arena *arena, const struct arena_player *self)
{
    struct arena_fighter *fighter = &self->opponent->fighter;
    const struct arena_player *enemy = nearest_enemy_in_sight(arena, self);
    if (enemy && fighter->alert_until <= arena->tick) {
        fighter->fire_at = arena->tick + self->opponent->skill->reaction_ticks;
    }
    fighter->enemy = enemy;
    if (enemy) {
        fighter->alert_until = arena->tick + ALERT_TICKS;
        take_lead(arena, fighter, enemy->position);
    } else if (arena_touches(self, fighter->lead)) {
        fighter->lead_until = 0;
    }
}

static bool has_rockets(const struct arena_player *self)
{
    return self->has_weapon[ARENA_LAUNCHER] && self->ammo[ARENA_LAUNCHER] > 0;
}

static bool is_armed(const struct arena_player *self)
{
    return self->ammo[ARENA_RIFLE] > 0 || has_rockets(self);
}

static bool needs(const struct arena_player *self, const struct arena_item_rule *rule)
{
    if (self->ammo[ARENA_RIFLE] < FEW_BULLETS && !has_rockets(self)) {
        return rule->gift == ARENA_GIVES_WEAPON || self->has_weapon[rule->weapon];
    }
    bool is_mega_health = rule->gift == ARENA_GIVES_HEALTH && rule->limit > ARENA_FULL_HEALTH;
    if (self->opponent->skill->is_shrewd && (rule->gift == ARENA_GIVES_ARMOUR || is_mega_health)) {
        return true;
    }
    return self->health <= BADLY_HURT && rule->gift == ARENA_GIVES_HEALTH;
}

static bool is_worth_fetching(const struct arena *arena, const struct arena_player *self, int index)
{
    const struct arena_item *item = &arena->map->items[index];
    return arena_accepts_item(self, item->rule) && !arena_touches(self, item->position) &&
           (arena_item_is_there(arena, index) || !sees(arena, self, item->position));
}

/// Takes the best of a few items drawn by lot, so that it favours what is near or needed without
/// falling into a rut. If none is of use, it goes for a walk.
static void choose_errand(struct arena *arena, const struct arena_player *self)
{
    struct arena_fighter *fighter = &self->opponent->fighter;
    fighter->on_errand = true;
    fighter->errand_item = -1;
    fighter->errand = random_place(arena);
    float least = INFINITY;
    for (int draw = 0; arena->map->item_count > 0 && draw < self->opponent->skill->item_draws;
         draw++) {
        int index = rng_below(&arena->rng, arena->map->item_count);
        if (!is_worth_fetching(arena, self, index)) {
            continue;
        }
        const struct arena_item *item = &arena->map->items[index];
        float cost = vec2_distance(self->position, item->position);
        cost /= needs(self, item->rule) ? 10 : 1;
        if (cost < least) {
            least = cost;
            fighter->errand_item = index;
            fighter->errand = item->position;
        }
    }
}

static struct vec2 errand(struct arena *arena, const struct arena_player *self)
{
    const struct arena_fighter *fighter = &self->opponent->fighter;
    if (!fighter->on_errand || arena_touches(self, fighter->errand) ||
        (fighter->errand_item >= 0 && !is_worth_fetching(arena, self, fighter->errand_item))) {
        choose_errand(arena, self);
    }
    return fighter->errand;
}

/// Finds where the flags call it to, if anywhere. With both flags away it has to go hunting.
static bool flag_goal(const struct arena *arena, const struct arena_player *self, struct vec2 *goal)
{
    if (arena->setup.mode != ARENA_CAPTURE_THE_FLAG) {
        return false;
    }
    const struct arena_flag *own = &arena->flags[self->team];
    const struct arena_flag *theirs = &arena->flags[arena_other_team(self->team)];
    const struct arena_flag *wanted = NULL;
    if (own->state == ARENA_FLAG_DROPPED ? sees(arena, self, own->position)
                                         : !own->carrier && theirs->carrier == self) {
        wanted = own;
    } else if (theirs->state == ARENA_FLAG_DROPPED ? sees(arena, self, theirs->position)
                                                   : !theirs->carrier) {
        wanted = theirs;
    }
    if (wanted) {
        *goal = wanted->position;
    }
    return wanted != NULL;
}

/// Keeps to a middling distance from its enemy, stepping from side to side but not out of sight.
static struct vec2 dance(struct arena *arena, const struct arena_player *self)
{
    struct arena_fighter *fighter = &self->opponent->fighter;
    if (fighter->sidestep == 0 || rng_below(&arena->rng, ARENA_TICKS_PER_SECOND / 2) == 0) {
        fighter->sidestep = rng_below(&arena->rng, 2) ? 0.7F : -0.7F;
    }
    struct vec2 ahead = vec2_towards(self->position, fighter->lead);
    struct vec2 aside = vec2_scale((struct vec2){-ahead.y, ahead.x}, fighter->sidestep);
    if (!grid_is_clear(&arena->map->grid, vec2_advance(self->position, aside, ARENA_REACH),
                       fighter->lead)) {
        fighter->sidestep = -fighter->sidestep;
        aside = vec2_scale(aside, -1);
    }
    float distance = vec2_distance(self->position, fighter->lead);
    bool flees = vec2_dot(fighter->enemy->velocity, ahead) > ARENA_RUN_SPEED / 2.0F;
    return vec2_advance(aside, ahead,
                        distance < NEAR           ? -0.5F
                        : distance > FAR || flees ? 2.0F
                                                  : 0.0F);
}

static struct vec2 choose_move(struct arena *arena, const struct arena_player *self)
{
    const struct arena_fighter *fighter = &self->opponent->fighter;
    struct vec2 goal;
    if (flag_goal(arena, self, &goal)) {
        return route_to(arena, self, goal);
    }
    if (self->opponent->skill->is_shrewd) {
        return route_to(arena, self, errand(arena, self));
    }
    if (fighter->enemy && is_armed(self)) {
        return dance(arena, self);
    }
    bool pursues = fighter->lead_until > arena->tick && is_armed(self) && self->health > BADLY_HURT;
    return route_to(arena, self, pursues ? fighter->lead : errand(arena, self));
}

static enum arena_weapon choose_weapon(const struct arena_player *self, float distance)
{
    bool suits_rockets = distance > NEAR && distance < FAR && !self->opponent->skill->is_shrewd;
    return has_rockets(self) && (suits_rockets || !self->ammo[ARENA_RIFLE]) ? ARENA_LAUNCHER
                                                                            : ARENA_RIFLE;
}

static float turn_towards(const struct arena_player *self, float yaw)
{
    float turn = yaw_wrap(yaw - self->yaw), most = self->opponent->skill->turn_per_tick;
    return self->yaw + (fabsf(turn) > most ? copysignf(most, turn) : turn);
}

/// Allows for the one stride that each takes before a shot leaves, but not for a rocket's flight.
static float bearing_of_lead(const struct arena_player *self, struct vec2 move)
{
    const struct arena_fighter *fighter = &self->opponent->fighter;
    struct vec2 closing = vec2_scale(move, ARENA_RUN_SPEED);
    if (fighter->enemy) {
        closing = vec2_sub(closing, fighter->enemy->velocity);
    }
    struct vec2 offset = vec2_sub(fighter->lead, self->position);
    return yaw_along(vec2_advance(offset, closing, -1.0F / ARENA_TICKS_PER_SECOND));
}

static void attack(struct arena *arena, const struct arena_player *self, struct arena_input *input)
{
    struct arena_fighter *fighter = &self->opponent->fighter;
    float bearing = bearing_of_lead(self, input->move);
    fighter->aim_error =
        (fighter->aim_error + rng_within(&arena->rng, self->opponent->skill->aim_error)) * 0.75F;
    input->yaw = turn_towards(self, bearing + fighter->aim_error);
    input->weapon = (int)choose_weapon(self, vec2_distance(self->position, fighter->lead));
    input->fire = fighter->enemy && fighter->fire_at <= arena->tick &&
                  fabsf(yaw_wrap(bearing - input->yaw)) < FIRING_ANGLE;
}

static struct arena_input fight(struct arena *arena, const struct arena_player *self)
{
    const struct arena_fighter *fighter = &self->opponent->fighter;
    look_around(arena, self);
    struct arena_input input = {.move = choose_move(arena, self)};
    bool lead_is_fresh = fighter->lead_until > arena->tick + PURSUIT_TICKS - ALERT_TICKS;
    if (lead_is_fresh && is_armed(self)) {
        attack(arena, self, &input);
    } else {
        input.yaw = turn_towards(self, yaw_along(input.move));
    }
    return input;
}

// Adding opponents by name.

static const struct kind {
    const char *word;
    const char *title;
    arena_mind *mind;
} kinds[] = {
    {"idle", "Idler", idle},
    {"wander", "Wanderer", wander},
    {"fight", "Fighter", fight},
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

static struct arena_player *add_opponent(struct arena *arena, const struct kind *kind, int skill,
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
    opponent->skill = &skills[skill - 1];
    // The first of a kind is "Fighter", the next "Fighter 2".
    char name[ARENA_NAME_SIZE];
    int number = count_opponents(arena, kind->mind) + 1;
    snprintf(name, sizeof name, number > 1 ? "%s %d" : "%s", kind->title, number);
    struct arena_player *player = arena_add_player(arena, name);
    player->team = team;
    player->opponent = opponent;
    return player;
}

/// Reads the ":SKILL" at `*colon` and moves past it, if there is one.
static int read_skill(const char **colon)
{
    const char *next = **colon == ':' ? *colon + 1 + strcspn(*colon + 1, ":,") : NULL;
    for (int skill = 1; next && skill <= (int)COUNT_OF(skills); skill++) {
        if (is_word(*colon + 1, next, (char[]){(char)('0' + skill), '\0'})) {
            *colon = next;
            return skill;
        }
    }
    return 0;
}

/// Reads one entry of the list: KIND[:SKILL][:TEAM].
static struct arena_player *add_entry(struct arena *arena, const char *start, const char *end,
                                      struct arena_error *error)
{
    const char *kind_end = start + strcspn(start, ":,"), *colon = kind_end;
    int skill = read_skill(&colon);
    enum arena_team team = colon == end                      ? ARENA_NO_TEAM
                           : is_word(colon + 1, end, "red")  ? ARENA_RED
                           : is_word(colon + 1, end, "blue") ? ARENA_BLUE
                                                             : ARENA_TEAM_COUNT;
    for (size_t i = 0; team != ARENA_TEAM_COUNT && i < COUNT_OF(kinds); i++) {
        if (is_word(start, kind_end, kinds[i].word) && (!skill || kinds[i].mind == fight)) {
            return add_opponent(arena, &kinds[i], skill ? skill : USUAL_SKILL, team, error);
        }
    }
    arena_fail(error, ARENA_FAULT_SETUP,
               "unknown opponent \"%.*s\"; the arena has idle, wander, fight and fight:1 to "
               "fight:5, each optionally "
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
