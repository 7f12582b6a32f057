// Setting a match up: the scenario, the sides and the opponent.
#ifndef CONNECTORS_ZEROAD_SETUP_H
#define CONNECTORS_ZEROAD_SETUP_H

#include "connectors/zeroad/rl_client.h"

#include <botwright/bot/base.h>
#include <botwright/connectors.h>

#include <jansson.h>

#define ZA_DEFAULT_SCENARIO "archers"
#define ZA_SCENARIO_NAMES "archers, cavalry, mixed and village"

/// The one map of a private game's mod, with the built-in scenario on it.
#define ZA_FIELD_MAP "botwright_field"

/// A row of like things, across the line between the two sides.
struct za_row {
    const char *type;
    int count;
    float depth; ///< From the middle of the field back towards its own side.
    float shift; ///< Of the row's centre, sideways.
};

struct za_scenario {
    const char *name;
    const struct za_row *ours, *theirs; ///< Each ends with a row that has no type.
    bool is_fight;                      ///< Armies alone: it is lost with the last unit.
};

/// Returns a new array of [type, owner, x, z] in the middle of a map that is `size` metres wide,
/// for a bot that is `player`. NULL if memory is short.
json_t *za_scenario_lay_out(const struct za_scenario *scenario, int player, uint64_t seed,
                            int size);

// What match the URL and the options ask for.

enum za_opponent {
    ZA_OPPONENT_IDLE,
    ZA_OPPONENT_ATTACK_MOVE,
    ZA_OPPONENT_PETRA, ///< The game's own AI.
};

struct za_setup {
    char name[BOT_NAME_SIZE];           ///< Empty for a running match, taken as it stands.
    const struct za_scenario *scenario; ///< NULL for that, and for a map of the game's own.
    int player, rival;                  ///< 1 and 2, or 2 and 1.
    enum za_opponent opponent;
    int difficulty; ///< Petra's.
    uint64_t seed;
};

bot_status za_setup_make(const char *name, const bot_join_options *options, struct za_setup *setup,
                         bot_error *error);

bot_status za_setup_set_opponent(struct za_setup *setup, const char *opponent, bot_error *error);

/// The seed, folded into the 31 bits that the game takes.
static inline int za_setup_game_seed(const struct za_setup *setup)
{
    return (int)(setup->seed % INT32_MAX);
}

// Resets a game to a built-in scenario.

/// For a private game, whose mod has the scenario as a map.
bot_status za_reset_private_game(const struct za_rl_client *rl, const struct za_setup *setup,
                                 bot_error *error);

/// For any other: the units are made by script, in the middle of the game's own empty map. That is
/// too late for Petra, which studies a map as it loads.
bot_status za_reset_running_game(const struct za_rl_client *rl, const struct za_setup *setup,
                                 bot_error *error);

#endif
