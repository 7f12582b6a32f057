// An experiment's bots, loaded and ready to be played.
#ifndef LAB_MATCH_ROSTER_H
#define LAB_MATCH_ROSTER_H

#include "lab/live/loader.h"
#include "lab/match/store.h"

#include <botwright/bot/client.h>

struct contender {
    const bot_def *bot; ///< NULL for the game's own opponent.
    bot_client_options options;
    bot_setting settings[MAX_CHANGES];
    const char *off[MAX_CHANGES + 1];
    struct loaded_bot *loaded; ///< Unless an earlier one has the same bot.
};

struct roster {
    const struct experiment *experiment;
    struct contender contenders[MAX_ENTRANTS];
    struct fingerprints fingerprints;
};

/// Runs none of the bots' code, which may crash. `home` is as for loader_open(). The experiment
/// must outlast the roster, which is to be closed in any case.
bot_status roster_open(struct roster *roster, const struct experiment *experiment, const char *home,
                       bot_error *error);
void roster_close(struct roster *roster);

#endif
