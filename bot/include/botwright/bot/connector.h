/// The interface between a bot and a game. Bot authors need none of it.
///
/// A connector translates and nothing more. Sight, memory, path finding and steering live in the
/// library, so that they work alike in every game.
#ifndef BOTWRIGHT_BOT_CONNECTOR_H
#define BOTWRIGHT_BOT_CONNECTOR_H

#include <botwright/bot/level.h>

/// What a game may have. A bot lists those it needs, and is refused at the start if one is missing.
typedef enum bot_feature {
    BOT_FEATURE_ROUTES = 1 << 0, ///< The level has a graph to find paths in.
    BOT_FEATURE_ITEMS = 1 << 1,
    BOT_FEATURE_WEAPONS = 1 << 2,
    BOT_FEATURE_JUMPING = 1 << 3,
    BOT_FEATURE_CHAT = 1 << 4,
    BOT_FEATURE_TEAMS = 1 << 5, ///< This match is played in teams.
    BOT_FEATURE_FLAGS = 1 << 6, ///< This match is capture the flag.
    BOT_FEATURE_BODY = 1 << 7,  ///< The bot has a body of its own, as in a shooter.
    BOT_FEATURE_UNITS = 1 << 8, ///< It commands units, as in a strategy game.
    BOT_FEATURE_HEARING = 1 << 9,
    BOT_FEATURE_HOLDABLES = 1 << 10,
    BOT_FEATURE_SECONDARY_FIRE = 1 << 11,
    BOT_FEATURE_DODGING = 1 << 12, ///< It has a move of its own for that: see bot_dodge_jump().
} bot_feature;

/// One tick as the server told it. It may hold more than the bot can see: the library drops what
/// lies outside the view cone or behind a wall. The connector drops only what no geometry would
/// reveal, such as corpses and invisible players.
///
/// If the game itself tells of a player or a sound late, its `seen_at` or `made_at` is negative: it
/// counts back from `time`.
///
/// The connector owns all that is pointed to. The level lasts until a sense() brings another
/// `round`, the rest until the next sense().
typedef struct bot_observation {
    fsm_time time;  ///< Game time since joining. Never runs backwards, even across rounds.
    uint32_t round; ///< Changes when the map restarts or changes, or its links do.
    const bot_level *level;
    unsigned features; ///< The bot_feature bits that this round has.
    bot_result result;
    bool over; ///< The game has ended for good: no more ticks will come.

    bot_self self;
    const bot_player *players;
    size_t player_count;
    const bot_item *items; ///< Those that lie there now, dropped ones too.
    size_t item_count;
    const bot_projectile *projectiles;
    size_t projectile_count;
    const bot_flag *flags;
    size_t flag_count;
    const bot_score *scores; ///< Everyone in the game, the bot too.
    size_t score_count;
    int team_scores[3];      ///< By bot_team.
    const bot_event *events; ///< All since the previous observation, in order.
    size_t event_count;

    /// With BOT_FEATURE_UNITS, by rising index. The library drops those that no own or allied unit
    /// has in sight, and the events about them.
    const bot_unit *units;
    size_t unit_count;
    const bot_stock *stocks;
    size_t stock_count;

    const bot_mover_state *movers; ///< Those that are near enough for the game to tell of them.
    size_t mover_count;

    /// Ticks since the previous observation that the game played without an answer from this bot.
    /// Always zero in a game that waits for it.
    uint32_t missed_ticks;

    /// All since the previous observation. The library drops the bot's own and those out of range.
    const bot_sound *sounds;
    size_t sound_count;

    /// If the game itself hides what lies outside a cone, that cone's width in degrees; else zero.
    float field_of_view;
} bot_observation;

typedef enum bot_task {
    BOT_TASK_STOP,
    BOT_TASK_WALK,    ///< To `point`.
    BOT_TASK_ADVANCE, ///< To `point`, fighting whatever it meets.
    BOT_TASK_ATTACK,  ///< `target`, as with the next three.
    BOT_TASK_GATHER,
    BOT_TASK_REPAIR, ///< Or help to build.
    BOT_TASK_GARRISON,
    BOT_TASK_CONSTRUCT, ///< A building of `type` at `point`.
    BOT_TASK_TRAIN,     ///< `count` units of `type`.
} bot_task;

/// A new order for one unit, which keeps to it until it is done or gets another.
typedef struct bot_unit_command {
    bot_id unit;
    bot_task task;
    bot_vec point;
    bot_id target;
    char type[BOT_TYPE_SIZE];
    int count;
} bot_unit_command;

/// What the body does until the next tick.
typedef struct bot_command {
    bot_vec move;      ///< In the world's axes, whatever the facing; length 1 is full speed.
    bot_angles facing; ///< Where to look.
    bool jump;         ///< The connector releases the key between jumps if the game wants that.
    bool crouch;
    bool fire;
    int weapon;      ///< The one to hold; zero keeps the present one.
    const char *say; ///< A line of chat, or NULL. Any bytes: the connector keeps them harmless.

    const bot_unit_command *units; ///< Any values: the connector keeps them harmless.
    size_t unit_count;

    const bot_event *messages; ///< For team-mates. A radio takes them; a connector need not.
    size_t message_count;

    // A game that lacks one of these ignores it.
    bool walk;      ///< Move quietly, and no faster than that allows.
    bool use;       ///< Use the holdable item.
    bool secondary; ///< With `fire`: in the weapon's other mode.
    bot_vec dodge;  ///< In the world's axes, or zero.
} bot_command;

/// One bot's seat in a game. Calls alternate, starting with sense(), and come from one thread at a
/// time. After a failure only close() is called. A dead bot is respawned by its connector as soon
/// as the game allows.
typedef struct bot_connector {
    const char *game; ///< For messages: "OpenArena".

    /// Waits for the next tick. A connector that has fallen behind skips to the newest, keeping
    /// the events of those it skipped.
    bot_status (*sense)(void *user, bot_observation *observation, bot_error *error);

    /// Answers that tick.
    bot_status (*act)(void *user, const bot_command *command, bot_error *error);

    /// Leaves the game, stops any server that the connector started, and frees everything.
    void (*close)(void *user);

    void *user;
} bot_connector;

#endif
