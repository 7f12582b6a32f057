// What one game came to.
#ifndef LAB_MATCH_OUTCOME_H
#define LAB_MATCH_OUTCOME_H

#include "lab/match/schedule.h"

#include <botwright/bot/agent.h>
#include <botwright/fsm/builder.h>
#include <botwright/game.h>

enum forfeit {
    FORFEIT_NONE,
    FORFEIT_CRASH,
    FORFEIT_HANG,
    FORFEIT_EXIT,  ///< The bot ended the process.
    FORFEIT_ERROR, ///< Its machine could not go on.
};

struct outcome {
    struct fixture fixture;
    fsm_time time;
    enum forfeit forfeit;      ///< If there is one, only the sides' results are known.
    int signal;                ///< Of a crash.
    char cause[BOT_TEXT_SIZE]; ///< Of an error.
    struct side_outcome {
        bot_standing standing; ///< Kills and deaths are those of all its players.
        long damage_taken, pickups;
        size_t state_count;                                   ///< None for the game's own opponent.
        bot_total measures[BOT_MAX_MEASURES * MAX_TEAM_SIZE]; ///< Summed over its players.
        size_t measure_count;
    } sides[2];
    /// The first side's, then the second's, each in document order and summed over its players.
    struct state_outcome {
        char name[FSM_MAX_NAME + 1];
        bool is_of_units;
        int depth;
        long entries;
        fsm_time time;
        long kills, deaths, damage_taken;
    } states[];
};

static inline void outcome_award(struct outcome *outcome, bool is_second_culprit)
{
    outcome->sides[is_second_culprit].standing.result = BOT_RESULT_LOST;
    outcome->sides[!is_second_culprit].standing.result = BOT_RESULT_WON;
}

/// A game that is not decided is a draw.
static inline int half_points(bot_result result)
{
    return result == BOT_RESULT_WON ? 2 : result != BOT_RESULT_LOST;
}

static inline size_t outcome_size(size_t state_count)
{
    return sizeof(struct outcome) + state_count * sizeof(struct state_outcome);
}

#endif
