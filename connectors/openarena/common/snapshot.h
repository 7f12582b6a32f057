// The game's state as snapshots carry it, and what its numbers mean.
#ifndef CONNECTORS_OPENARENA_COMMON_SNAPSHOT_H
#define CONNECTORS_OPENARENA_COMMON_SNAPSHOT_H

#include <botwright/bot/geometry.h>

/// Entities are numbered below this. The first OA_PLAYER_NUMBERS are the players, whose
/// numbers the game calls client numbers.
#define OA_ENTITY_NUMBERS 1024
#define OA_PLAYER_NUMBERS 64
#define OA_ENTITY_WORLD 1022
#define OA_ENTITY_NONE 1023

#define OA_SNAPSHOT_ENTITIES 256

// How far a standing player's box reaches from its position.
#define OA_PLAYER_RADIUS 15
#define OA_PLAYER_BELOW 24
#define OA_PLAYER_ABOVE 32

/// What pulls on missiles and dropped items, whatever the server or the map sets for players.
#define OA_USUAL_GRAVITY 800.0F

enum oa_entity_type {
    OA_TYPE_PLAYER = 1, ///< Or a corpse.
    OA_TYPE_ITEM = 2,
    OA_TYPE_MISSILE = 3,
    OA_TYPE_MOVER = 4,
    OA_TYPE_JUMP_PAD = 8,
    OA_TYPE_EVENT = 13, ///< Plus an event's number: the entity is nothing but that event.
    OA_TYPE_OBITUARY = OA_TYPE_EVENT + 60, ///< `other` was killed by `other2`.
};

enum oa_entity_flag {
    OA_ENTITY_DEAD = 0x1,
    OA_ENTITY_PLAYERS_EVENT = 0x10, ///< An event for which the player `other` had no room.
    OA_ENTITY_UNDRAWN = 0x80,
    OA_ENTITY_FIRING = 0x100,
};

enum oa_powerup {
    OA_POWERUP_QUAD = 1,
    OA_POWERUP_BATTLE_SUIT = 2,
    OA_POWERUP_HASTE = 3,
    OA_POWERUP_INVISIBILITY = 4,
    OA_POWERUP_REGENERATION = 5,
    OA_POWERUP_FLIGHT = 6,
    OA_POWERUP_RED_FLAG = 7,
    OA_POWERUP_BLUE_FLAG = 8,
};

/// Anything else stays at its base.
enum oa_motion_type {
    OA_MOTION_LINEAR = 2,
    OA_MOTION_STOPPING = 3, ///< Linear, for its duration.
    OA_MOTION_SWINGING = 4, ///< A sine, whose amplitude is its delta and whose period its duration.
    OA_MOTION_FALLING = 5,
};

/// A position as a function of time.
struct oa_motion {
    int32_t type, time, duration;
    bot_vec base, delta;
};

/// Only the fields that a bot has a use for are kept.
struct oa_entity {
    int32_t number;
    int32_t type, flags;
    struct oa_motion motion;
    struct oa_motion turning; ///< Of pitch, yaw and roll, in that order.
    int32_t model;            ///< For an item, its kind.
    int32_t dropped;          ///< For an item, 1 if a player dropped it.
    int32_t other, other2;
    int32_t weapon;
    int32_t powerups;         ///< A bit for each.
    float lift;               ///< For a jump pad, the upward speed of its throw.
    int32_t event, parameter; ///< Its latest event. Bits 8 and 9 count repeats.
    int32_t player;           ///< For a teleport's event, who went through.
    int32_t box;              ///< From the low byte: its radius, its depth, and its height plus 32.
};

enum oa_body {
    OA_BODY_NORMAL = 0,
    OA_BODY_SPECTATOR = 2,
    OA_BODY_DEAD = 3,
    OA_BODY_INTERMISSION = 5,
};

enum oa_body_flag {
    OA_BODY_CROUCHED = 1,
    OA_BODY_JUMP_HELD = 2,
    OA_BODY_SHOVED = 64,        ///< By a hit or a teleporter, so that its feet have no grip.
    OA_BODY_JUST_SPAWNED = 512, ///< It cannot fire until the trigger has been released.
    OA_BODY_FOLLOWING = 4096,   ///< A spectator: the state is that of whoever it watches.
};

enum oa_stat {
    OA_STAT_HEALTH = 0,
    OA_STAT_HOLDABLE = 1, ///< The kind of item.
    OA_STAT_WEAPONS = 3,
    OA_STAT_ARMOUR = 4,
    OA_STAT_MAX_HEALTH = 7,
};

enum oa_tally {
    OA_TALLY_SCORE = 0,
    OA_TALLY_HITS = 1,
    OA_TALLY_TEAM = 3,
    OA_TALLY_SPAWNS = 4,
    OA_TALLY_ATTACKER = 6,
    OA_TALLY_DEATHS = 8,
};

/// Red and blue have the numbers of bot_team.
#define OA_TEAM_SPECTATOR 3

/// The parameter is the kind of item.
#define OA_EVENT_PICKUP 19

/// Our own player.
struct oa_player {
    int32_t move_time; ///< That of the last move which the server has carried out.
    int32_t body, body_flags;
    bot_vec origin, velocity;
    float pitch, yaw;
    int32_t pitch_offset, yaw_offset; ///< The server adds them to the angles that we send.
    int32_t eye_height;
    int32_t gravity, run_speed; ///< Both zero from a spawn until the body's first move.
    int32_t ground;             ///< The entity underfoot.
    int32_t jump_pad;           ///< The one that it touches, or 0.
    int32_t weapon;
    int32_t event_count; ///< Wraps at 16 bits. Event `n` lies at `n & 1`.
    int32_t events[2], event_parameters[2];
    int32_t outside_event, outside_parameter; ///< Bits 8 and 9 of the event count repeats.
    int32_t damage_count, damage;
    int32_t damage_yaw, damage_pitch; ///< The way it went, in 256ths of a turn. Both 255: none.
    int32_t stats[16], tallies[16], ammo[16], powerups[16];

    // Only a demo's reader needs these.
    int32_t number; ///< Of the player whose state this is.
    int32_t flags;  ///< As an entity's.
    int32_t keys;   ///< The way that it was last told to run, in eighths of a turn to the left.
    int32_t stride; ///< Moves on for as long as it is told to, and is on the ground.
    int32_t legs;   ///< Their animation. Bit 7 flips when one starts anew.
};

enum oa_snapshot_flag {
    OA_SNAPSHOT_INACTIVE = 2, ///< We are not in the game, and the content means nothing.
    OA_SNAPSHOT_ROUND = 4,    ///< Flips when the map restarts or changes.
};

struct oa_snapshot {
    uint32_t sequence; ///< Of the message that brought it; 0 if it could not be decoded.
    int32_t time;      ///< The server's, in milliseconds.
    uint32_t flags;
    struct oa_player player;
    size_t entity_count;
    struct oa_entity entities[OA_SNAPSHOT_ENTITIES]; ///< In order of number.
};

/// The entity of that number, or NULL.
const struct oa_entity *oa_snapshot_find(const struct oa_snapshot *snapshot, int32_t number);

/// In the game, positive pitch looks down.
bot_angles oa_facing(float yaw, float pitch);

bool oa_player_is_spectator(const struct oa_player *player);
bool oa_player_is_alive(const struct oa_player *player);

bot_vec oa_motion_position(const struct oa_motion *motion, int32_t time);
bot_vec oa_motion_velocity(const struct oa_motion *motion, int32_t time);

#endif
