// The embedded game. docs/arena.md has its rules.
//
// The state lies open to be read, and is changed only through these functions. The same map, setup
// and calls give the same game on any machine.
#ifndef ARENA_ARENA_H
#define ARENA_ARENA_H

#include "arena/map.h"
#include "base/random.h"

enum {
    ARENA_MAX_PLAYERS = 128,
    ARENA_MAX_OPPONENTS = 64,
    ARENA_MAX_PROJECTILES = 4 * ARENA_MAX_PLAYERS, ///< More than they can keep in the air.
    ARENA_NAME_SIZE = 64,
};

enum arena_mode {
    ARENA_DEATHMATCH,
    ARENA_TEAM_DEATHMATCH,
    ARENA_CAPTURE_THE_FLAG,
};

enum arena_result {
    ARENA_UNFINISHED,
    ARENA_WON,
    ARENA_LOST,
    ARENA_DRAW,
};

/// What a player tries to do. It holds until it is replaced.
struct arena_input {
    struct vec2 move; ///< Length 1 is full speed.
    float yaw;
    float pitch; ///< Shown to others, and otherwise of no effect.
    bool fire;
    int weapon;  ///< One that it does not have leaves the present one in hand.
    bool walk;   ///< At half the speed, and quietly.
    bool crouch; ///< At a quarter, likewise.
};

struct arena_player {
    bool present;
    uint32_t generation; ///< How many have had this place, this player included.
    char name[ARENA_NAME_SIZE];
    enum arena_team team;
    int score;
    int kills, deaths; ///< For the record: no rule depends on them.
    enum arena_result result;
    struct arena_input input;
    struct arena_opponent *opponent; ///< Its mind, if it is one of the game's own.

    bool alive;
    int64_t respawn_at;
    struct vec2 position;
    struct vec2 velocity; ///< Units a second.
    float yaw, pitch;
    bool crouching;
    int64_t next_step_at, next_bump_at; ///< For events alone: no rule depends on them.
    int health, armour;
    struct arena_player *killer; ///< Within a tick: whose hit took the last of its health.

    enum arena_weapon weapon;
    bool has_weapon[ARENA_WEAPON_COUNT];
    int ammo[ARENA_WEAPON_COUNT];
    int64_t loaded_at; ///< When it can fire again.
    bool firing;
};

struct arena_projectile {
    uint64_t serial;
    struct arena_player *owner;
    enum arena_weapon weapon;
    struct vec2 position;
    struct vec2 direction;
    float range_left;
};

enum arena_flag_state {
    ARENA_FLAG_HOME,
    ARENA_FLAG_CARRIED,
    ARENA_FLAG_DROPPED,
};

struct arena_flag {
    enum arena_flag_state state;
    struct vec2 position;
    struct arena_player *carrier;
    int64_t return_at; ///< While it is dropped.
};

enum arena_event_kind {
    ARENA_SPAWNED,
    ARENA_DAMAGED,   ///< By `other`, losing `amount`.
    ARENA_PICKED_UP, ///< The map's `item`, gaining `amount`.
    ARENA_KILLED,    ///< It killed `other`.
    ARENA_DIED,      ///< At the hands of `other`, which may be itself.
    ARENA_BUMPED,    ///< Into a wall that lies in `direction`.
    ARENA_FIRED,     ///< The weapon in its hand.
    ARENA_STEPPED,   ///< At a run.
    ARENA_ITEM_BACK, ///< The map's `item` has reappeared. This happens to no player.
    ARENA_EVENT_KINDS,
};

struct arena_event {
    enum arena_event_kind kind;
    const struct arena_player *player; ///< To whom it happened.
    const struct arena_player *other;
    int item;
    int amount;
    struct vec2 direction;
};

struct arena_setup {
    enum arena_mode mode;
    uint64_t seed;
    const char *opponents; ///< As in "fight:blue,wander"; NULL or "none" for none.
    int64_t tick_limit;    ///< Zero: none.
    int score_limit;       ///< Zero: none.
    void (*listener)(const struct arena_event *event, void *user); ///< May be NULL.
    void *user;
};

struct arena {
    const struct arena_map *map;
    struct arena_setup setup;
    struct rng rng;
    int64_t tick;
    bool started, over;

    struct arena_player players[ARENA_MAX_PLAYERS];
    struct arena_player *turns[ARENA_MAX_PLAYERS]; ///< Those present, in an order drawn each tick.
    int player_count;
    int team_scores[ARENA_TEAM_COUNT];

    struct arena_projectile projectiles[ARENA_MAX_PROJECTILES];
    int projectile_count;
    uint64_t projectiles_fired;
    int64_t item_back_at[ARENA_MAX_ITEMS];
    struct arena_flag flags[ARENA_TEAM_COUNT];
};

/// Returns a game that has not started, or NULL. The map must outlast it.
struct arena *arena_create(const struct arena_map *map, const struct arena_setup *setup,
                           struct arena_error *error);

void arena_destroy(struct arena *arena);

/// Adds a player, or returns NULL if the game is full. With no team it joins the smaller one; in
/// deathmatch it gets none.
struct arena_player *arena_join(struct arena *arena, const char *name, enum arena_team team);

/// Adds one of the game's own players, named as in arena_setup, or returns NULL. A team in the name
/// counts only if none is given.
struct arena_player *arena_join_opponent(struct arena *arena, const char *name,
                                         enum arena_team team, struct arena_error *error);

/// Spawns a player that is waiting to, in a game that has started. Every tick ends with this;
/// calling it spares a newcomer the wait.
void arena_spawn_if_due(struct arena *arena, struct arena_player *player);

/// Spawns a player that is not alive, even before the start.
void arena_spawn(struct arena *arena, struct arena_player *player);

void arena_leave(struct arena *arena, struct arena_player *player);

/// Spawns everyone, unless that has been done. Opponents choose their teams only now, so that they
/// even out those who have joined.
void arena_start(struct arena *arena);

/// Sets a player's input. Any values will do: a move that is not finite is none, and an angle that
/// is not finite is left as it is.
void arena_steer(struct arena_player *player, struct arena_input input);

/// Has a living player die by its own hand in the next tick.
void arena_give_up(struct arena_player *player);

void arena_rename(struct arena_player *player, const char *name);

/// Plays one tick of a game that has started, unless it is over. Allocates nothing.
void arena_tick(struct arena *arena);

/// From now on all chance comes from this seed.
static inline void arena_reseed(struct arena *arena, uint64_t seed)
{
    arena->rng.state = seed;
}

/// The share of the running speed that a gait leaves.
static inline float arena_pace(bool walks, bool crouches)
{
    return crouches ? 0.25F : walks ? 0.5F : 1;
}

/// The score that decides the game for `player`: its team's, if it has one.
int arena_deciding_score(const struct arena *arena, const struct arena_player *player);

/// A digest of the state.
uint64_t arena_hash(const struct arena *arena);

static inline int arena_place_of(const struct arena *arena, const struct arena_player *player)
{
    return (int)(player - arena->players);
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

static inline bool arena_item_is_there(const struct arena *arena, int item)
{
    return arena->item_back_at[item] <= arena->tick;
}

static inline bool arena_has_flag(const struct arena *arena, const struct arena_player *player)
{
    return arena->flags[arena_other_team(player->team)].carrier == player;
}

#endif
