// The game's own players. They steer as any other player does.
#ifndef ARENA_OPPONENT_H
#define ARENA_OPPONENT_H

#include "arena/arena.h"

typedef struct arena_input arena_mind(struct arena *arena, const struct arena_player *self);

/// What a fighter has in mind besides its way. Death wipes it.
struct arena_fighter {
    const struct arena_player *enemy; ///< The one it saw last tick.
    int64_t fire_at;                  ///< When it will have reacted to that enemy.
    int64_t alert_until;              ///< An enemy that appears before this is no surprise.
    struct vec2 lead;                 ///< Where an enemy was last seen, or a hit came from.
    int64_t lead_until;
    float sidestep; ///< A share of full speed; positive is to the left.
    float aim_error;
    bool on_errand;
    int errand_item; ///< -1 if it is bound for a mere place.
    struct vec2 errand;
};

struct arena_opponent {
    arena_mind *mind;
    const struct skill *skill;
    struct arena_fighter fighter;
    bool has_goal;
    struct cell goal;
    uint16_t distances[]; ///< From the goal, for each cell; then as many again for the flood.
};

/// Adds the opponents in `list`, as arena_setup describes it.
bool arena_add_opponents(struct arena *arena, const char *list, struct arena_error *error);

/// Sets the player's input, if it is an opponent.
void arena_opponent_think(struct arena *arena, struct arena_player *player);

/// Tells an opponent that it was hit by someone at `from`.
void arena_opponent_startle(const struct arena *arena, const struct arena_player *self,
                            struct vec2 from);

// What opponents need of arena.c.

/// Takes a free place, without choosing a team or spawning. Returns NULL if there is none.
struct arena_player *arena_add_player(struct arena *arena, const char *name);
void arena_choose_team(const struct arena *arena, struct arena_player *player);
bool arena_accepts_item(const struct arena_player *player, const struct arena_item_rule *rule);

#endif
