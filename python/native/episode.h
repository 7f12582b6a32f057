// One game as a learner meets it: it stands still whenever the learner's state has to give orders.
#ifndef EPISODE_H
#define EPISODE_H

#include "learner.h"

#include <botwright/game.h>
#include <botwright/lab.h>

#define MAX_BOTS 16

struct episode_options {
    const bot_package *bots[MAX_BOTS]; ///< The learner's, then its rivals', and then NULL.
    const char *state, *server, *opponents;
    const char *recording; ///< A file, or NULL.
    uint64_t seed;
    fsm_time time_limit;
    bot_mode mode;
    int score_limit;
    uint32_t repeat; ///< Ticks for which an action holds.
    enum action_set actions;
    const int64_t *action; ///< Where each step's is found,
    float *features;       ///< and where its default observation goes; or NULL.
};

struct gains {
    double seconds, score, kills, deaths, damage_dealt, damage_taken, pickups;
};

/// How an episode stands.
struct progress {
    bot_agent *me;
    struct turn *turn; ///< NULL once the game is over.
    bool is_due;       ///< The learner is to choose anew, or the game is over.
    bool is_decided;   ///< It is over, and not for lack of time.
    struct gains step; ///< Since the learner last chose.
    struct gains total;
    bot_error error;
};

/// Sets the game up. Close the episode unless it is NULL, for which there was no memory. A failure
/// is in its `error`.
BOT_API struct progress *episode_open(const struct episode_options *options);

/// Plays up to the learner's first choice.
BOT_API bot_status episode_begin(struct progress *progress);

/// Plays up to the learner's next choice; or with ACTIONS_OWN, to the next tick of its state. An
/// action that is out of range is BOT_ERROR_ARGUMENT, and changes nothing.
BOT_API bot_status episode_step(struct progress *progress);

/// Fails if its recording could not be written.
BOT_API bot_status episode_close(struct progress *progress, bot_error *error);

#endif
