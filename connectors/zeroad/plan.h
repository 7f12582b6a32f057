// What match the URL and the options ask for.
#ifndef CONNECTORS_ZEROAD_PLAN_H
#define CONNECTORS_ZEROAD_PLAN_H

#include "connectors/zeroad/scenario.h"

#include <botwright/connectors.h>

enum za_opponent {
    ZA_OPPONENT_IDLE,
    ZA_OPPONENT_ATTACK_MOVE,
    ZA_OPPONENT_PETRA, ///< The game's own AI.
};

struct za_plan {
    char name[BOT_NAME_SIZE];           ///< Empty for a running match, taken as it stands.
    const struct za_scenario *scenario; ///< NULL for that, and for a map of the game's own.
    int player, rival;                  ///< 1 and 2, or 2 and 1.
    enum za_opponent opponent;
    int difficulty; ///< Petra's.
    uint64_t seed;
};

bot_status za_plan_make(const char *name, const bot_join_options *options, struct za_plan *plan,
                        bot_error *error);

bot_status za_plan_set_opponent(struct za_plan *plan, const char *opponent, bot_error *error);

/// The seed, folded into the 31 bits that the game takes.
static inline int za_plan_game_seed(const struct za_plan *plan)
{
    return (int)(plan->seed % INT32_MAX);
}

#endif
