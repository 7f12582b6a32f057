// The server's record of one client. Only connections.c touches a socket, and all runs on one
// thread.
#ifndef CONNECTORS_GAMEBOTS_SERVER_SERVER_H
#define CONNECTORS_GAMEBOTS_SERVER_SERVER_H

#include "connectors/arena/network_session.h"
#include "connectors/gamebots/wire.h"

enum {
    GB_MAX_RAYS = 32,
    GB_MAX_CHAT = 4, ///< Lines in a tick.
};

/// What all the clients share.
struct gb_shared {
    const struct host *arena; ///< But for its level, to be read only while the game is held still.
    struct session *session;
    bool lockstep;
    char password[BOT_TEXT_SIZE];
    char level[BOT_NAME_SIZE]; ///< Every id begins with it.
};

/// Standing orders. A new life starts with zeros.
struct gb_body {
    bot_vec path[2];
    int path_length;
    bool runs_ahead, walks, crouches;

    enum {
        GB_FACE_AS_IS,
        GB_FACE_WAY,
        GB_FACE_ANGLES,
        GB_FACE_POINT
    } faces;
    bot_angles angles;
    bot_vec focus;
    bot_id watched; ///< While this player is in sight, it is faced instead.

    bool fires, fires_alt, has_aim;
    bot_vec aim;
    bot_id target; ///< While this player is in sight, it is shot at instead.
    int weapon;
    bool has_given_up;
};

struct gb_ray {
    char id[BOT_NAME_SIZE];
    bot_vec direction; ///< From the facing.
    float length;
    bool is_fast, hits_players, follows_floor;
};

/// What the client has been told so far.
struct gb_told {
    int64_t tick; ///< Of the last wake-up, or -1.
    int64_t batch_due;
    int64_t batch_count;
    bot_id players[ARENA_MAX_PLAYERS];
    char names[ARENA_MAX_PLAYERS][BOT_NAME_SIZE];
    bool has_weapon[ARENA_WEAPON_COUNT];
    int weapon;
};

struct gb_client {
    const struct gb_shared *shared;
    char peer[64]; ///< Its address.
    struct gb_reader in;
    struct gb_writer out;
    bool is_trusted, is_seated;
    bool is_done; ///< It is heard no more, and is closed once `out` has gone.

    char token[SESSION_TOKEN_SIZE];
    bot_id id;
    char name[BOT_NAME_SIZE];
    bot_observation seen; ///< At the last wake-up. Its lists are the referee's.
    struct gb_told told;
    bool has_started; ///< The game has. Until then it stands still at its first tick.
    bool owes_answer; ///< The session waits for its command.
    bool has_spoken;  ///< Since the session last had its command.
    bool is_owed_pong;
    int chat_count;

    struct gb_body body;
    bot_sound sounds[GB_MAX_SOUNDS]; ///< Heard since the last batch.
    size_t sound_count;
    double vision_time;
    bool auto_trace, batches_off, waypoints_off;
    struct gb_ray rays[GB_MAX_RAYS];
    int ray_count;
};

/// A command and how to carry it out. Tables of these end with a null name.
struct gb_command_handler {
    const char *name;
    void (*obey)(struct gb_client *client, const struct gb_message *message);
};

// client_commands.c

void gb_client_greet(struct gb_client *client);
void gb_client_hear(struct gb_client *client, const struct gb_message *message);

/// Tells it of the game's latest tick, if that is new to it. Returns whether it was.
bool gb_client_wake(struct gb_client *client);

/// Passes its standing orders to the game, if it is time to.
void gb_client_answer(struct gb_client *client);

/// Gives up its seat, if it has one, and hears it no more.
void gb_client_drop(struct gb_client *client);

// names.c

/// Returned by value, so that `.text` can be passed on within the expression.
struct gb_name {
    char text[2 * BOT_NAME_SIZE];
};

struct gb_weapon_classes {
    const char *name, *ammo, *damage, *projectile;
};

extern const struct gb_weapon_classes gb_weapon_classes[ARENA_WEAPON_COUNT];

void gb_name_level(struct gb_shared *shared);
struct gb_name gb_name(const struct gb_shared *shared, const char *stem, uint64_t number);
struct gb_name gb_name_player(const struct gb_shared *shared, bot_id player); ///< Or "None".
struct gb_name gb_name_weapon(const struct gb_shared *shared, int weapon);    ///< As it is carried.
struct gb_name gb_name_item(const struct gb_shared *shared, const bot_item *item);
struct gb_name gb_name_waypoint(const struct gb_shared *shared, bot_vec place);
struct gb_name gb_name_pickup(const bot_item *item); ///< Its class.

/// The player of that name among those in sight, or NULL.
const bot_player *gb_find_player(const struct gb_client *client, const char *name);

/// Where the player in sight, the item or the waypoint of that name is, or NULL.
const bot_vec *gb_find_place(const struct gb_client *client, const char *name);

// handshake.c

/// Writes the lists from SHS to EHS.
void gb_send_handshake(struct gb_client *client);

extern const struct gb_command_handler gb_handshake_commands[];

// events.c and observe.c, which need the game held still.

/// Writes the events of `seen`, and who has come and gone.
void gb_report_events(struct gb_client *client);

/// Keeps the sounds of `seen` for the next batch.
void gb_note_sounds(struct gb_client *client);

/// Writes a batch if one is due, and the bot's pose. `item_checks` are the briefing's.
void gb_report_sight(struct gb_client *client, const struct item_check *item_checks);

// movement.c

extern const struct gb_command_handler gb_movement_commands[];

/// What the standing orders come to in this tick.
bot_command gb_body_command(struct gb_client *client);

// queries.c

extern const struct gb_command_handler gb_query_commands[];

void gb_report_rays(struct gb_client *client);

#endif
