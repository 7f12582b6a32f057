// The match as a bot is shown it, and the orders that are checked against that.
#ifndef CONNECTORS_ZEROAD_WORLD_H
#define CONNECTORS_ZEROAD_WORLD_H

#include "connectors/zeroad/rl_client.h"

#include <botwright/bot/world.h>

#include <jansson.h>

// parse_state.c: the world after one turn, as the game tells it.

#define ZA_MAX_ENTITIES 30000
#define ZA_STOCKS 4

/// What a site's type has before that of its building.
#define ZA_SITE "foundation|"

/// The game knows an entity by a number, which changes when its type does. Zero is none.
struct za_entity {
    uint32_t number;
    uint32_t former; ///< Its number a turn ago, if it was there.
    uint32_t target, holder;
    int owner; ///< Zero is nature.
    bool idle;
    bot_vec stride;         ///< How it moved in this turn.
    uint32_t last_batch;    ///< The id of the newest in its queue for training.
    uint32_t claimed_batch; ///< That of a turn ago, and then of each that an order accounts for.
    bool is_claimed;        ///< A new site that an order accounts for.
    bot_unit unit;
};

struct za_state {
    fsm_time time;
    float map_size;
    bot_result result;
    bot_stock stocks[ZA_STOCKS];
    struct za_entity *entities; ///< By rising number.
    size_t count;
};

/// Reads what one reply can tell `player`. That leaves out of each unit its ids, and all that comes
/// from its type. Clear the state whether or not this succeeds.
bot_status za_state_read(const json_t *reply, int player, struct za_state *state, bot_error *error);

void za_state_clear(struct za_state *state);

/// A number of the game's, kept within bounds that no arithmetic overflows. Zero if it is none.
float za_bounded(double number);
float za_amount(const json_t *value);

/// Units that a building has been told to train. Each batch has a higher id than those before it.
struct za_batch {
    uint32_t id;
    const char *type; ///< It lasts as long as the reply.
    int count;
};

/// The first in an entity's queue with an id above `after`. Its count is zero if there is none.
struct za_batch za_next_batch(const json_t *reply, uint32_t number, uint32_t after);

/// These return NULL if there is no such entity.
struct za_entity *za_state_find(const struct za_state *state, uint32_t number);
const struct za_entity *za_state_find_id(const struct za_state *state, bot_id id);

// world.c: each turn's state, completed from the catalog of types and from the turn before.

#define ZA_MAX_TYPES 4096

/// Base values, before the bonuses of rank, civilisation and technology.
struct za_type {
    char name[BOT_TYPE_SIZE];
    bool exists;
    bool is_resource;
    bool ranged;
    float max_health, speed, sight, range;
};

/// What the game's templates say of each type, asked for once. All zeros is an empty one.
struct za_catalog {
    struct za_type *types;
    size_t count, capacity;
};

/// `name` may be any text shorter than BOT_TYPE_SIZE. What no template could be called is not sent.
bot_status za_catalog_look_up(struct za_catalog *catalog, const struct za_rl_client *rl,
                              const char *name, struct za_type *type, bot_error *error);

void za_catalog_clear(struct za_catalog *catalog);

/// Those that bots can be: players 1 and 2.
#define ZA_PLAYERS 2

/// All zeros is one before its first turn.
struct za_world {
    struct za_catalog catalog;
    struct za_state state;
    bot_unit *units; ///< Those of the state, by rising index.
    bot_event *events;
    size_t event_count;
    bot_event *drops; ///< Of orders in this turn; they are events of the next.
    size_t drop_count, drop_capacity;
    bot_unit_command *purchases; ///< This turn's orders to train or construct.
    size_t purchase_count, purchase_capacity;
    int losses[ZA_PLAYERS]; ///< How many of its units that move each has lost so far.
};

/// Takes in the game's reply to a step. It may ask the game about newcomers.
bot_status za_world_advance(struct za_world *world, const struct za_rl_client *rl,
                            const json_t *reply, int player, bot_error *error);

/// Notes that an order to `unit` was dropped, for the reason in `text`.
bot_status za_world_note_drop(struct za_world *world, const bot_unit *unit, const char *text,
                              bot_error *error);

void za_world_clear(struct za_world *world);

/// Whether `to` is a higher rank of the type `from`.
bool za_is_promotion(const char *from, const char *to);

/// Gives each entity of `now` its former number, its stride and its ids. It needs their greatest
/// health. Returns false if memory is short.
bool za_identify_entities(const struct za_state *before, struct za_state *now);

// orders.c: the lines of a step's request. The game dies of a malformed one, so all are written
// here.

/// The most units that one order may train.
#define ZA_MAX_BATCH 100

/// Where orders go, and what they are checked against.
struct za_orders {
    FILE *lines;
    struct za_world *world;
    const struct za_rl_client *rl;
    bool is_opponents; ///< So the bot is not told of those that are dropped.
};

/// Writes the order's line, unless it makes no sense or the unit is not `player`'s. The order may
/// hold any values. It may ask the game whether a type exists. If the order is at fault,
/// the world's next turn has an event that says so.
bot_status za_orders_give(const struct za_orders *orders, int player, const bot_unit_command *order,
                          bot_error *error);

/// Has the world's next turn tell the bot why an order to `unit` came to nothing.
bot_status za_order_drop(struct za_world *world, const bot_unit_command *order,
                         const bot_unit *unit, const char *fault, bot_error *error);

/// The nearest coordinate that lies on the map.
static inline float za_on_map(float metres, float map_size)
{
    return fminf(fmaxf(metres, 0), map_size);
}

/// The baseline opponent: has each idle unit of `player` advance on the centre of the bot's army.
bot_status za_attack_move(const struct za_orders *orders, int player, bot_error *error);

// purchases.c: the game acknowledges no order, but one to train or construct shows in the next
// state.

/// Notes such an order, which has been written.
bot_status za_purchase_note(struct za_world *world, const bot_unit_command *order,
                            bot_error *error);

/// Drops each that left no trace in `now`, which was read from `reply` and has been identified.
bot_status za_purchases_check(struct za_world *world, struct za_state *now, const json_t *reply,
                              const struct za_rl_client *rl, int player, bot_error *error);

#endif
