// What the connector has learnt from a server about one map. Nothing here touches a socket.
#ifndef CONNECTORS_GAMEBOTS_CLIENT_WORLD_H
#define CONNECTORS_GAMEBOTS_CLIENT_WORLD_H

#include "connectors/gamebots/wire.h"

#include <botwright/bot/connector.h>

#define GB_JUMP_SPEED (340 * GB_SCALE)

enum {
    GB_MAX_WAYPOINTS = 16384,
    GB_MAX_LINKS = 8 * GB_MAX_WAYPOINTS,
    GB_MAX_CLASSES = 256,
    GB_MAX_ITEMS = 1024,
    GB_MAX_PLAYERS = 128,
    GB_MAX_PROJECTILES = 512,
    GB_MAX_EVENTS = 256, ///< So many bring on a tick, so that none is lost.
};

/// The id of whatever the server calls `name`: a hash, so that all bots agree on it. Class names
/// go by it too. It is the same in any case, and none for "" and "None".
bot_id gb_id_of(const char *name);

static inline bot_id gb_id(const struct gb_message *message, const char *key)
{
    return gb_id_of(gb_text(message, key));
}

// level.c: the graph

struct gb_graph {
    struct gb_waypoint *waypoints;
    struct gb_raw_link
        *raw_links; ///< Links as they were told; once built, one for each of `links`.
    size_t waypoint_count, waypoint_capacity, raw_link_count, raw_link_capacity;
    bot_node *nodes;
    bot_link *links;
    bot_vec bases[3]; ///< By bot_team.
};

/// Takes a NAV or an INGP of the handshake.
bot_status gb_graph_add(struct gb_graph *graph, const struct gb_message *message, bot_error *error);

/// Gives `level` the nodes and the links that a bot can use.
bot_status gb_graph_build(struct gb_graph *graph, bot_level *level, bot_error *error);

/// Where a player stands on that waypoint, or NULL. This and the next need a graph that is built.
const bot_vec *gb_graph_place(const struct gb_graph *graph, bot_id waypoint);

/// The upward speed needed by the link that leads from near `position` along `way`, or zero.
float gb_graph_take_off(const struct gb_graph *graph, bot_vec position, bot_vec way);

void gb_graph_release(struct gb_graph *graph);

// level.c: the classes of items and weapons

/// What picking up something of one class gives.
struct gb_class {
    bot_id pickup;
    bot_id ammo;
    bot_item_kind kind;
    int amount;
    bool overheals;
};

/// The classes that go with a weapon.
struct gb_weapon_ids {
    bot_id pickup, inventory, ammo, projectile;
    int most_ammo;
    bool fires_on_release;
    fsm_time secondary_charge; ///< If the other mode fires on release: for how long to hold it.
};

struct gb_catalog {
    struct gb_class classes[GB_MAX_CLASSES];
    size_t class_count;
    struct gb_weapon_ids weapon_ids[BOT_WEAPON_SLOTS];
    int weapon_count;
    int full_health, most_health, most_armour;
    bool weapons_stay;
    bool has_secondary_fire; ///< Some weapon's two modes differ.
};

/// Takes an ITC. Weapons are numbered in the order in which they come.
void gb_catalog_add(struct gb_catalog *catalog, const struct gb_message *message, bot_level *level);

/// The weapon that has `class` for its pickup, inventory, ammo or projectile class; or 0.
int gb_catalog_weapon(const struct gb_catalog *catalog, bot_id class);

/// Fills in what follows from the class of an item, whose id, place and amount are left alone.
void gb_catalog_describe(const struct gb_catalog *catalog, bot_id pickup, bot_item *item);

// world.c and messages.c

/// What one batch showed.
struct gb_sight {
    bot_player players[GB_MAX_PLAYERS];
    bot_item items[GB_MAX_ITEMS];
    bot_projectile projectiles[GB_MAX_PROJECTILES];
    bot_flag flags[2];
    size_t player_count, item_count, projectile_count, flag_count;
};

struct gb_world {
    bot_level level;
    struct gb_graph graph;
    struct gb_catalog catalog;
    bot_item items[GB_MAX_ITEMS];
    struct {
        bot_id pickup, waypoint;
    } spots[GB_MAX_ITEMS]; ///< For each of `items`.

    bool lacks_jumping, has_dodging;
    bool is_refereed; ///< The server is ours, and holds the bot to these two.
    float field_of_view;
    fsm_time reaction;

    bool has_handshake; ///< The handshake's lists have all come.
    bool is_admitted;   ///< The server has made the bot.
    bool has_clock;
    bool is_dead;  ///< From a death to the next spawn, during which no batches come.
    bool has_tick; ///< There is something new to observe.
    bool is_over, is_changing_map;
    uint32_t restarts;
    fsm_time first_clock, clock; ///< The server's.
    bool has_batch; ///< In this life and round, so that the clock stands at the last one's time.
    enum gb_timing {
        GB_TIMING_UNKNOWN,
        GB_TIMING_EVEN,   ///< Batches come every GB_WAKE_UP exactly, unless some are left out.
        GB_TIMING_UNEVEN, ///< The time between two batches does not tell whether any were.
    } timing;
    uint32_t batch_count; ///< Since the last observation, with those that the server left out.

    bot_self self;
    fsm_time double_damage_until, next_bump_at;    ///< By the server's clock.
    char carried[BOT_WEAPON_SLOTS][BOT_TEXT_SIZE]; ///< Inventory ids, as the server spells them.
    struct gb_sight sights[2];
    struct gb_sight *seen, *coming; ///< The last whole batch, and the one under way.
    bot_score scores[GB_MAX_PLAYERS];
    size_t score_count;
    int team_scores[3];
    bot_event events[GB_MAX_EVENTS];
    size_t event_count;
    bot_sound sounds[GB_MAX_SOUNDS];
    size_t sound_count;
};

/// Takes a message that comes after the handshake.
void gb_world_follow(struct gb_world *world, const struct gb_message *message);

struct gb_world *gb_world_create(void);
void gb_world_destroy(struct gb_world *world);

/// Takes any message. Only a map that passes a limit, or a lack of memory, is a failure.
bot_status gb_world_hear(struct gb_world *world, const struct gb_message *message,
                         bot_error *error);

/// Hands over the tick and its events. It lasts until the world hears more.
void gb_world_observe(struct gb_world *world, bot_observation *observation);

/// Moves the clock on to the message's `Time`.
void gb_world_set_clock(struct gb_world *world, const struct gb_message *message);

/// A player's line of the scoreboard, which is added if need be. NULL for none, or if it is full.
bot_score *gb_world_score(struct gb_world *world, bot_id player);

/// The same for the player at `key`, with its name and team brought up to date.
bot_score *gb_world_note_player(struct gb_world *world, const struct gb_message *message,
                                const char *key);

/// The item that an INV or IPK tells of.
bot_item gb_world_item(const struct gb_world *world, const struct gb_message *message);

/// Adds the item of an INV to the level's, unless it is there or was dropped. False if it is full.
bool gb_world_add_item(struct gb_world *world, const struct gb_message *message);

/// The weapon whose inventory id is at `key`, or 0.
int gb_world_carried(const struct gb_world *world, const struct gb_message *message,
                     const char *key);

// controls.c

/// What the server has been told that holds until it is taken back. A new life starts with zeros.
struct gb_controls {
    bool moving, walking, crouching, firing, secondary;
    fsm_time firing_since;
    int weapon;
    fsm_time weapon_asked_at;
};

/// Writes at least one line, since a server may be set to wait for that.
void gb_controls_apply(struct gb_controls *controls, const struct gb_world *world,
                       const bot_command *command, struct gb_writer *out);

#endif
