/// The things in a game, described in the same way for every game.
///
/// Connectors fill these records in, apart from the fields marked "memory", which the library
/// keeps.
#ifndef BOTWRIGHT_BOT_WORLD_H
#define BOTWRIGHT_BOT_WORLD_H

#include <botwright/bot/geometry.h>

/// Weapons are numbered by the game, from 1 to below this. Zero means none.
#define BOT_WEAPON_SLOTS 16

typedef enum bot_weapon_kind {
    BOT_WEAPON_NONE, ///< The game has no weapon of this number.
    BOT_WEAPON_MELEE,
    BOT_WEAPON_HITSCAN,
    BOT_WEAPON_PROJECTILE,
} bot_weapon_kind;

typedef struct bot_weapon {
    bot_weapon_kind kind;
    char name[BOT_NAME_SIZE];
    int damage;          ///< Of one shot that hits in full.
    fsm_time refire;     ///< From one shot to the next.
    float range;         ///< Beyond this it does nothing.
    float spread;        ///< Degrees by which a shot may stray.
    float speed;         ///< Of the projectile, in units a second.
    float splash_radius; ///< Zero if it has no splash.
    bool falls;          ///< The projectile drops under gravity.
    float gravity;       ///< What pulls on a projectile that falls. Zero: the level's gravity.
    /// A launcher that throws above the view adds this to the upward part of the view's unit
    /// direction, and normalises the sum.
    float loft;
    float muzzle;        ///< How far along the view from the eye a projectile starts.
    fsm_time head_start; ///< For how long a projectile has flown already as it is fired.
} bot_weapon;

typedef enum bot_powerup {
    BOT_POWERUP_DAMAGE, ///< Its shots hurt more: the quad, or double damage.
    BOT_POWERUP_PROTECTION,
    BOT_POWERUP_SPEED,
    BOT_POWERUP_INVISIBILITY,
    BOT_POWERUP_REGENERATION,
    BOT_POWERUP_FLIGHT,
} bot_powerup;

#define BOT_POWERUP_SLOTS 8

/// "damage", "protection" and so on.
BOT_API const char *bot_powerup_name(bot_powerup powerup);

/// The bot's own body.
typedef struct bot_self {
    bot_id id;
    bot_team team;
    bool alive;
    bool on_ground;
    bool in_water;
    bool has_flag;
    bot_vec position; ///< The middle of the body, 24 above the floor.
    bot_vec eye;
    bot_vec velocity;
    bot_angles facing;
    int health;
    int armour;
    int weapon; ///< The one in hand.
    bool has_weapon[BOT_WEAPON_SLOTS];
    int ammo[BOT_WEAPON_SLOTS]; ///< -1 is unlimited.
    int score;
    bool under_water; ///< Its head is, so it is running out of air.
    bool crouching;
    fsm_time powerups[BOT_POWERUP_SLOTS]; ///< By bot_powerup: for how much longer it has each.
    char holdable[BOT_NAME_SIZE];         ///< The name of the item that it carries to use, or "".
} bot_self;

/// Another player, alive.
typedef struct bot_player {
    bot_id id;
    char name[BOT_NAME_SIZE];
    bot_team team;
    bot_vec position; ///< The middle of the body.
    bot_vec velocity;
    bot_angles facing;
    int weapon;
    bool firing;
    bool has_flag;
    bool visible;     ///< Memory: in sight now. If not, the rest is as it was when last seen.
    fsm_time seen_at; ///< Memory: when it was last in sight.
    bool crouching;
    bool has_powerup[BOT_POWERUP_SLOTS]; ///< By bot_powerup: those that show on it.
} bot_player;

typedef enum bot_item_kind {
    BOT_ITEM_OTHER,
    BOT_ITEM_HEALTH,
    BOT_ITEM_ARMOUR,
    BOT_ITEM_WEAPON,
    BOT_ITEM_AMMO,
    BOT_ITEM_POWERUP,
    BOT_ITEM_HOLDABLE, ///< It is carried until it is used: see bot_use_holdable().
} bot_item_kind;

/// Something to pick up. Flags are not items.
typedef struct bot_item {
    bot_id id;
    char name[BOT_NAME_SIZE]; ///< The game's own word for it.
    bot_item_kind kind;
    bot_vec position; ///< Where a player's `position` is while standing on it.
    int amount;
    int limit;        ///< Refused to a player who has this much already; zero if never refused.
    int weapon;       ///< The weapon that it is, or holds ammo for.
    fsm_time respawn; ///< From being taken to being back; zero for a dropped item, gone for good.
    bool visible;     ///< Memory: it lies there, in sight, now.
    bool available;   ///< Memory: seen there, or not known to be gone, or due back by now.
    fsm_time back_at; ///< Memory: while it is not available, when it is expected back.
    /// If it is not there as the round begins, the game times between which it first appears.
    /// In a view, both are zero once the bot knows that it has.
    fsm_time first_from, first_until;
    /// Memory: `back_at` is exact, since the bot took it, or saw or heard just this one taken. If
    /// not, it is a guess, and the item may be back as early as `back_from`.
    bool is_timed;
    fsm_time back_from;
    fsm_time there_at; ///< Memory: the last time at which it is known to have been there.
} bot_item;

typedef struct bot_projectile {
    bot_id id;
    bot_id owner; ///< In a view: none, unless the bot fired it or saw it leave its owner.
    int weapon;
    bot_vec position;
    bot_vec velocity;
} bot_projectile;

typedef enum bot_sound_kind {
    BOT_SOUND_OTHER,
    BOT_SOUND_SHOT,
    BOT_SOUND_STEP, ///< Of a runner. Walking and crouching are quiet.
    BOT_SOUND_JUMP, ///< Or a landing, or a jump pad's throw.
    BOT_SOUND_PAIN,
    BOT_SOUND_PICKUP,
    BOT_SOUND_ITEM_BACK, ///< An item has appeared.
    BOT_SOUND_ARRIVAL,   ///< A player has spawned, or come out of a teleporter.
} bot_sound_kind;

/// "other", "shot", "item_back" and so on.
BOT_API const char *bot_sound_name(bot_sound_kind kind);

/// Something heard. A connector tells where it was made; a view has only what ears make of that.
typedef struct bot_sound {
    bot_sound_kind kind;
    bot_id source;            ///< The player who made it, if that is known.
    int weapon;               ///< Of a shot, if that is known.
    char name[BOT_NAME_SIZE]; ///< Of the item, if the sound tells.
    bool is_everywhere;       ///< The game plays it to all, from no place.
    bot_vec position;         ///< In a view: the middle of where it may have come from.
    float uncertainty;        ///< Memory: it came from within so far of `position`; or INFINITY.
    bot_vec direction;        ///< Memory: from where the bot then was, of length 1; or zero.
    float distance;           ///< Memory: roughly.
    fsm_time made_at;         ///< Memory: a reaction's time ago.
} bot_sound;

/// A player who has been heard, by the last of its sounds that came from somewhere.
typedef struct bot_heard_player {
    bot_id id;
    char name[BOT_NAME_SIZE];
    bot_team team;
    bot_vec position;
    float uncertainty;
    fsm_time heard_at;
    bot_sound_kind sound;
} bot_heard_player;

typedef enum bot_flag_state {
    BOT_FLAG_HOME,
    BOT_FLAG_CARRIED,
    BOT_FLAG_DROPPED,
} bot_flag_state;

/// A team's flag. Games announce its state to everyone; where it is has to be seen.
typedef struct bot_flag {
    bot_team team;
    bot_flag_state state;
    bot_vec base;     ///< Where a player stands to touch it at home.
    bool located;     ///< `position` and `carrier` are known.
    bot_vec position; ///< In a view: where it was last seen since its state changed.
    bot_id carrier;
    bool visible; ///< Memory: in sight now.
} bot_flag;

typedef enum bot_side {
    BOT_SIDE_NEUTRAL,
    BOT_SIDE_OWN,
    BOT_SIDE_ALLY,
    BOT_SIDE_ENEMY,
} bot_side;

/// "neutral", "own", "ally" or "enemy".
BOT_API const char *bot_side_name(bot_side side);

typedef enum bot_unit_kind {
    BOT_UNIT_OTHER,
    BOT_UNIT_MOBILE, ///< A soldier, a worker, an animal or a ship.
    BOT_UNIT_BUILDING,
    BOT_UNIT_SITE, ///< A building that is still to be finished.
    BOT_UNIT_RESOURCE,
} bot_unit_kind;

typedef enum bot_activity {
    BOT_ACTIVITY_IDLE,
    BOT_ACTIVITY_WALKING,
    BOT_ACTIVITY_FIGHTING, ///< Or closing in on its target.
    BOT_ACTIVITY_GATHERING,
    BOT_ACTIVITY_BUILDING, ///< Or repairing.
    BOT_ACTIVITY_TRAINING,
    BOT_ACTIVITY_OTHER,
} bot_activity;

#define BOT_TYPE_SIZE 128

/// Anything on the map of a strategy game. Lengths are in that game's own measure.
typedef struct bot_unit {
    bot_id id; ///< It stays the same through a promotion, and from a site to its building.
    char type[BOT_TYPE_SIZE]; ///< The game's own word for it.
    bot_unit_kind kind;
    bot_side side;
    bot_vec position;         ///< On the ground, so z is zero. In a garrison, that of its holder.
    float yaw;                ///< In degrees, as in bot_angles.
    float health, max_health; ///< Zero for what cannot be hurt.
    float speed;              ///< A second.
    float sight;              ///< How far it sees.
    float range;              ///< How far it strikes; zero if it cannot.
    bool ranged;              ///< It shoots or throws.
    bool withholds_sight;     ///< It is an ally's, but the game does not share what it sees.
    bot_activity activity;
    bot_id target; ///< What it attacks or works on, or is on its way to.
    bot_id holder; ///< What it is garrisoned in.
} bot_unit;

/// What a player of a strategy game has to spend.
typedef struct bot_stock {
    char name[BOT_NAME_SIZE]; ///< "wood"
    float amount;
} bot_stock;

/// A line of the scoreboard.
typedef struct bot_score {
    bot_id id;
    char name[BOT_NAME_SIZE];
    bot_team team;
    int score;
} bot_score;

typedef enum bot_result {
    BOT_RESULT_UNFINISHED,
    BOT_RESULT_WON,
    BOT_RESULT_LOST,
    BOT_RESULT_DRAW,
} bot_result;

/// "unfinished", "won", "lost" or "draw".
BOT_API const char *bot_result_name(bot_result result);

/// What happened to the bot. New kinds are added at the end.
typedef enum bot_event_kind {
    BOT_EVENT_SPAWNED,   ///< It came alive, the first time too.
    BOT_EVENT_DAMAGED,   ///< It lost `amount` of health and armour, to `other` if that is known.
    BOT_EVENT_PICKED_UP, ///< It took the item `other` (none if unknown), called `name`.
    BOT_EVENT_KILLED,    ///< It killed the player `other`, called `name`.
    BOT_EVENT_DIED,      ///< It was killed by `other`, called `name`; by none if by the world.
    BOT_EVENT_CHAT,      ///< Another player, `other` if known, called `name`, said `text`.
    // In a strategy game, to the unit `other`, whose type is `name`:
    BOT_EVENT_UNIT_DAMAGED,  ///< It lost `amount` of health, rounded up.
    BOT_EVENT_UNIT_DIED,     ///< It is gone for good.
    BOT_EVENT_UNIT_PROMOTED, ///< It has become that type.
    /// Its order never reached the game. `text` says which and why; the bot's log has it too.
    BOT_EVENT_ORDER_DROPPED,
    /// The team-mate `other` sent `position`, `amount` and `text`, on the topic `name`.
    BOT_EVENT_MESSAGE,
    /// The player `other`, called `name`, has died, and not at the bot's hands: at those of `by`,
    /// called `text`; by none if by the world.
    BOT_EVENT_OTHER_DIED,
    /// Its shots hurt someone: `other`, called `name`, and by `amount`, where the game tells those.
    BOT_EVENT_HIT,
    /// It ran into the player `other`, or with none into a wall, which lies in `direction`. This
    /// comes at most twice a second.
    BOT_EVENT_BUMPED,
} bot_event_kind;

/// "spawned", "picked_up", "unit_died" and so on.
BOT_API const char *bot_event_name(bot_event_kind kind);

typedef struct bot_event {
    bot_event_kind kind;
    bot_id other;
    int amount;
    char name[BOT_NAME_SIZE];
    char text[BOT_TEXT_SIZE];
    bot_side side; ///< Memory: that of the unit which it happened to.
    bot_vec position;
    bot_vec direction; ///< Of damage: from the bot towards where it came from, or zero if unknown.
    bot_id by;
} bot_event;

#endif
