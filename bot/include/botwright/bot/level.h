/// What a player knows of a level beforehand: its ways, walls, weapons and where items appear.
#ifndef BOTWRIGHT_BOT_LEVEL_H
#define BOTWRIGHT_BOT_LEVEL_H

#include <botwright/bot/world.h>

/// How a link is travelled.
typedef enum bot_link_kind {
    BOT_LINK_WALK,
    BOT_LINK_CROUCH,
    BOT_LINK_LEDGE,   ///< Walk off an edge and fall.
    BOT_LINK_BARRIER, ///< Jump up onto something.
    BOT_LINK_GAP,     ///< Jump across, with a run-up.
    BOT_LINK_SWIM,
    BOT_LINK_SHORE, ///< Climb out of water.
    BOT_LINK_LADDER,
    BOT_LINK_TELEPORT,
    BOT_LINK_JUMP_PAD,
    BOT_LINK_LIFT, ///< Ride a lift or a moving platform.
} bot_link_kind;

typedef enum bot_mover_kind {
    BOT_MOVER_OTHER, ///< Solid, but of no use on a route: a button, a fan, a crusher.
    BOT_MOVER_DOOR,
    BOT_MOVER_LIFT,     ///< It waits at rest, and carries whoever steps on it.
    BOT_MOVER_PLATFORM, ///< It goes to and fro unasked.
} bot_mover_kind;

/// What sets a mover going.
typedef enum bot_opener {
    BOT_OPENER_NONE,     ///< It needs nothing, or nothing that a player can do.
    BOT_OPENER_APPROACH, ///< Coming close, or stepping on it.
    BOT_OPENER_TOUCH,    ///< Going to its `button`.
    BOT_OPENER_SHOT,     ///< Shooting at its `button`, which may be the mover itself.
} bot_opener;

/// A solid part of the level that moves.
typedef struct bot_mover {
    bot_mover_kind kind;
    bot_vec min, max; ///< Its bounding box at rest.
    bot_vec travel;   ///< From rest to its other end. A platform may go as far the other way too.
    bot_opener opener;
    bot_vec button; ///< Where a player's `position` touches it, or the point to shoot at.
} bot_mover;

/// Where a mover is now.
typedef struct bot_mover_state {
    uint32_t mover; ///< Its place among the level's, from 1.
    bot_vec offset; ///< From rest.
    bot_vec velocity;
} bot_mover_state;

/// A one-way passage out of a node: go straight to `start`, then travel to `end`.
typedef struct bot_link {
    uint32_t to; ///< The node in which `end` lies.
    bot_link_kind kind;
    bot_vec start;
    bot_vec end;
    float seconds;      ///< From `start` to `end`.
    bot_team closed_to; ///< A team that may not use it.
    uint32_t mover;     ///< The door in its way or the lift that it rides, from 1; or none.
    float left, right;  ///< How far to either side of `start` and `end` it can be travelled too.
    bool brink;         ///< A drop or something harmful lies close beside it.
} bot_link;

/// A piece of the level within which a player can go straight from any point to any other: a grid
/// cell, a convex area, or a mere waypoint. All points are those of a player's `position`.
typedef struct bot_node {
    bot_vec centre;
    bot_vec min, max;    ///< Its bounding box.
    uint32_t first_link; ///< The links that leave it lie together in the level's array.
    uint32_t link_count;
    bool has_floor; ///< One can stand here.
    bool water;
    bool harmful; ///< Lava, slime or a pit: routes keep out.
} bot_node;

typedef enum bot_mode {
    BOT_MODE_DEATHMATCH,
    BOT_MODE_TEAM_DEATHMATCH,
    BOT_MODE_CAPTURE_THE_FLAG,
    BOT_MODE_STRATEGY,
} bot_mode;

/// The connector owns a level and all that it points to.
typedef struct bot_level {
    char name[BOT_NAME_SIZE];
    bot_mode mode;
    float run_speed; ///< Units a second.
    float gravity;   ///< Units a second squared. Zero in a game where nothing falls.
    bot_weapon weapons[BOT_WEAPON_SLOTS]; ///< By number.

    /// Every place where an item appears, with the id it has there. More may be added in a round.
    const bot_item *items;
    size_t item_count;

    const bot_node *nodes; ///< Node 0 is a dummy that means "nowhere".
    size_t node_count;     ///< With the dummy.
    const bot_link *links;
    size_t link_count;

    /// Returns the node in which a player at `point` is, or failing that a close one with links,
    /// or 0.
    uint32_t (*locate)(const void *user, bot_vec point);

    /// Returns how far along the line, from 0 to 1, sight gets before it meets something solid,
    /// with the movers where they were last observed.
    /// NULL if the game gives no geometry and itself reports only what is in sight.
    float (*trace)(const void *user, bot_vec from, bot_vec to);

    const void *user;

    bot_vec min, max; ///< In a strategy game, the corners of the ground that units can walk on.

    const bot_mover *movers;
    size_t mover_count;

    /// The share of the gap between its velocity and the one it wishes for that a body on the
    /// ground closes in a second, were it to keep up the rate. Zero: it has no inertia.
    float agility;
    /// For how long others move on between an observation and a shot ordered in answer to it.
    fsm_time shot_lag;
    float
        hearing_range; ///< How far a sound carries, through walls too. Zero: as far as it is told.
} bot_level;

#endif
