// All that an experiment is played with: its bots, compiled, and the user's own maps. They are
// taken once, from their files or from the experiment's results, and no game reads anything else.
#ifndef LAB_MATCH_ROSTER_H
#define LAB_MATCH_ROSTER_H

#include "lab/match/store.h"
#include "os/subprocess.h"

struct roster {
    const struct experiment *experiment;
    struct inputs inputs;
    struct fingerprints fingerprints;
    json_t *bot_files;        ///< The paths that its bots were taken from, if they were.
    json_t *ranges;           ///< If they were, the first bot's parameters, each as [min, max].
    struct subprocess folder; ///< With the games' files, if there are any.
};

/// From the files that the experiment names. `home` is as for loader_open(). The experiment must
/// outlast the roster, which is to be closed in any case.
bot_status roster_take(struct roster *roster, const struct experiment *experiment, const char *home,
                       bot_error *error);

/// From a store that holds this experiment and its inputs.
bot_status roster_restore(struct roster *roster, const struct experiment *experiment,
                          const struct store *store, bot_error *error);

void roster_close(struct roster *roster);

/// bot_game_open() for one of the experiment's servers, with the roster's files in place of the
/// user's. It changes the environment, and so is for a process that plays one game.
bot_status roster_open_game(const struct roster *roster, const char *server,
                            const bot_join_options *options, bot_game **game, bot_error *error);

#endif
