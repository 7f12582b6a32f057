// Playing a recording to a bot, and finding the first tick at which it decides otherwise.
#ifndef LAB_STUDY_RERUN_H
#define LAB_STUDY_RERUN_H

#include "lab/study/playhead.h"
#include "lab/study/replay_setup.h"

#include <botwright/bot/client.h>

#include <stdio.h>

struct rerun_options {
    const bot_def *bot;
    bot_client_options client; ///< But for its recorder and its host, which the rerun makes.
    const struct reload *reloads;
    size_t reload_count;
    const fsm_time *until; ///< Stop after the first tick that is not earlier. May be NULL.
};

struct rerun {
    struct playhead replayed; ///< The bot's own recording, at the last tick that it played.
    long ticks;
    const char *difference; ///< "states", "transitions" or "orders"; NULL if there is none.
    uint32_t unit;          ///< Whose they are; 0 for the bot's own.
    bool is_partial;        ///< A failure, such as damage, ended it before any difference.
};

/// Moves `recorded` from its start to the difference, or to its end; damage is a failure. Close
/// `replayed` also after a failure.
bot_status rerun_compare(struct playhead *recorded, const struct rerun_options *options,
                         struct rerun *rerun, bot_error *error);

/// The outcome, as `diff --json` prints it, for the caller to release.
json_t *rerun_json(const struct rerun *rerun, const struct playhead *recorded);
void rerun_print(const json_t *outcome, FILE *out);

#endif
