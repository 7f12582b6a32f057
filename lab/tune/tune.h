// Searching a bot's parameters. docs/tune.md has the method, and lab/match/search.h the data.
#ifndef LAB_TUNE_TUNE_H
#define LAB_TUNE_TUNE_H

#include "lab/common/json_fields.h"
#include "lab/match/slurm.h"

#define DEFAULT_GOAL "points"

// plan.c

/// Adds an opponent: BOT[:KEY=VALUE,...] if there is such a bot, or else one of the game's own.
/// `home` is as for loader_open().
bot_status tune_add_opponent(struct experiment *experiment, const char *spec, const char *home,
                             bot_error *error);

/// Adds a parameter of the roster's first bot, spelt NAME or NAME=LOW..HIGH.
bot_status tune_add_parameter(struct experiment *experiment, const struct roster *roster,
                              const char *spec, bot_error *error);

/// Adds all that have a range, and lists the others' names in `left_out`.
bot_status tune_add_all_parameters(struct experiment *experiment, const struct roster *roster,
                                   struct phrase *left_out, bot_error *error);

/// Shares out at most `budget` games between the generations and the final.
bot_status tune_plan(struct experiment *experiment, int64_t budget, bot_error *error);

// results.c

/// What the tuned bot made of a pair of games.
struct pair_result {
    int games; ///< That have been played. Unless that is both, the rest means nothing.
    int half_points;
    int forfeits; ///< Its own.
    double lead;  ///< In score, in the mean game.
    /// Of the goal, in the mean game. Its own forfeit counts as the worst of all the games that
    /// were read. NaN if forfeits leave nothing to go by.
    double value;
};

/// Reads the pairs of the candidates from `first` up to `end` into an array that the caller frees.
bot_status tune_read_pairs(const struct store *store, const struct search *search, size_t first,
                           size_t end, struct pair_result **pairs, bot_error *error);

/// The means over those pairs that are whole, of which there may be none.
struct mean_result {
    int64_t pairs, forfeits;
    double win_rate, lead, value;
};

struct mean_result tune_mean_result(const struct pair_result *pairs, int64_t count);

/// Fails if the goal is a measure that the bot has not reported in any of the store's games.
bot_status tune_check_goal(const struct store *store, const struct search *search,
                           bot_error *error);

// tune.c

/// Plays the search from wherever its store has got to, a generation at a time, on Slurm if the
/// request has shards. The tournament's roster is of this experiment, and its store is open to
/// write. A generation that stays short of games ends it, with `done` below `total`.
bot_status tune_play(struct experiment *experiment, struct tournament *tournament,
                     const struct slurm_request *request, bot_error *error);

#endif
