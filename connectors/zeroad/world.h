// The match as a bot is shown it: each turn's state, completed from the catalog and the turn
// before.
#ifndef CONNECTORS_ZEROAD_WORLD_H
#define CONNECTORS_ZEROAD_WORLD_H

#include "connectors/zeroad/catalog.h"
#include "connectors/zeroad/state.h"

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
    size_t drop_count;
    int losses[ZA_PLAYERS]; ///< How many of its units that move each has lost so far.
};

/// Takes in the game's reply to a step. It may ask the game about newcomers.
bot_status za_world_advance(struct za_world *world, const struct za_remote *remote,
                            const json_t *reply, int player, bot_error *error);

/// Notes that an order to `unit` was dropped, for the reason in `text`.
bot_status za_world_note_drop(struct za_world *world, const bot_unit *unit, const char *text,
                              bot_error *error);

void za_world_clear(struct za_world *world);

#endif
