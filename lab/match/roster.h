// All that an experiment is played with: its bots, compiled, and the user's own maps and game. They
// are taken once, from their files or from the experiment's results, and no game reads anything
// else. No code of a C bot's or a game's runs in the process that has the roster.
#ifndef LAB_MATCH_ROSTER_H
#define LAB_MATCH_ROSTER_H

#include "lab/confine/permits.h"
#include "lab/match/store.h"
#include "os/subprocess.h"

/// What it points to must outlast the roster.
struct roster_options {
    const char *home;    ///< As for loader_open(). It holds the command too.
    const char *results; ///< A database that confined bots must not read, or NULL.
    /// A bot that does not compile or load is noted in `set_aside`, and is no failure.
    bool may_set_aside;
    const struct fixture *only; ///< If not NULL, no bots are taken but this game's.
};

struct roster {
    const struct experiment *experiment;
    struct roster_options options;
    struct inputs inputs;
    struct fingerprints fingerprints;
    json_t *bot_files; ///< The paths that its bots were taken from, if they were.
    json_t *ranges;    ///< If they were, the first bot's parameters, each as [min, max].
    json_t *set_aside; ///< By name: its `bot`, and its `errors`, whose last line sums up.
    json_t *secrets;
    struct subprocess folder; ///< With the games' files, if there are any.
};

/// From the files that the experiment names. What compilers and bots print goes to standard error.
/// The experiment must outlast the roster, which is to be closed in any case.
bot_status roster_take(struct roster *roster, const struct experiment *experiment,
                       const struct roster_options *options, bot_error *error);

/// From a store that holds this experiment and its inputs.
bot_status roster_restore(struct roster *roster, const struct experiment *experiment,
                          const struct roster_options *options, const struct store *store,
                          bot_error *error);

/// Takes one entrant from its files, into a place that holds no bot.
bot_status roster_take_entrant(struct roster *roster, size_t index, bot_error *error);

/// Notes an entrant's own fault, or fails with it if none may be set aside. `printed` may be NULL.
bot_status roster_set_aside(struct roster *roster, size_t index, const char *fault,
                            const char *printed, bot_error *error);

bool roster_is_set_aside(const struct roster *roster, size_t index);

/// Takes those that were set aside out of the roster and its experiment, and fails if the rest make
/// no tournament.
bot_status roster_close_ranks(struct roster *roster, struct experiment *experiment,
                              bot_error *error);

/// Keeps confined bots from a path besides those of the entrants and the results. It may be NULL.
void roster_keep_secret(struct roster *roster, const char *path);

/// Lists what an entrant may read if it is confined. That is never another entrant, the results or
/// one of `outputs`, of which each may be NULL. False when out of memory.
bool roster_permit(const struct roster *roster, const struct entrant *entrant,
                   const char *const *outputs, size_t output_count, struct permits *permits);

void roster_close(struct roster *roster);

/// bot_game_open() for one of the experiment's servers, with the roster's files in place of the
/// user's. It changes the environment, and so is for a process that plays one game.
bot_status roster_open_game(const struct roster *roster, const char *server,
                            const bot_join_options *options, bot_game **game, bot_error *error);

#endif
