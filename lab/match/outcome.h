// What one game came to.
#ifndef LAB_MATCH_OUTCOME_H
#define LAB_MATCH_OUTCOME_H

#include "lab/match/schedule.h"
#include "lab/play/account.h"
#include "lab/play/forfeit.h"

#include <botwright/game.h>

struct outcome {
    struct fixture fixture;
    fsm_time time;
    /// A forfeit has left no game to play, so only the forfeits and the output are known.
    bool is_cut_short;
    struct side_outcome {
        struct forfeit forfeit;
        bot_standing standing; ///< Kills and deaths are those of all its players.
        long damage_taken, pickups;
        struct account account; ///< Summed over its players. None for the game's own opponent.
        char *output;           ///< What a confined side printed, or NULL.
    } sides[MAX_SIDES];
};

extern const struct wire_layout wire_outcome;

/// The share of the other sides that a side has beaten, with a draw as half. A side that forfeits
/// is last.
double outcome_points(const struct outcome *outcome, size_t side);

/// Whether a side has a standing.
static inline bool outcome_has_played(const struct outcome *outcome, size_t side)
{
    return !outcome->is_cut_short && !outcome->sides[side].forfeit.cause;
}

/// The one at which a game was cut short.
const struct forfeit *outcome_last_forfeit(const struct outcome *outcome);

/// Frees what its sides point to.
void outcome_clear(struct outcome *outcome);

#endif
