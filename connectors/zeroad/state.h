// The world after one turn, as the game tells it.
#ifndef CONNECTORS_ZEROAD_STATE_H
#define CONNECTORS_ZEROAD_STATE_H

#include <botwright/bot/world.h>

#include <jansson.h>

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
    bot_vec stride; ///< How it moved in this turn.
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
float za_amount(const json_t *value);

/// These return NULL if there is no such entity.
struct za_entity *za_state_find(const struct za_state *state, uint32_t number);
const struct za_entity *za_state_find_id(const struct za_state *state, bot_id id);

#endif
