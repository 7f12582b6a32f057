// What the commands `diff`, `why` and `report` find out from a recording.
#ifndef LAB_STUDY_STUDY_H
#define LAB_STUDY_STUDY_H

#include "lab/study/replay_setup.h"
#include "lab/study/tick_cursor.h"

#include <botwright/bot/client.h>

#include <stdio.h>

// diff.c: playing a recording to a bot, and finding the first tick at which it decides otherwise.

struct rerun_options {
    const bot_def *bot;
    bot_client_options client; ///< But for its recorder and its host, which the rerun makes.
    const struct reload *reloads;
    size_t reload_count;
    const fsm_time *until; ///< Stop after the first tick that is not earlier. May be NULL.
};

struct rerun {
    struct tick_cursor replayed; ///< The bot's own recording, at the last tick that it played.
    long ticks;
    const char *difference; ///< "states", "transitions" or "orders"; NULL if there is none.
    uint32_t unit;          ///< Whose they are; 0 for the bot's own.
    bool is_partial;        ///< A failure, such as damage, ended it before any difference.
};

/// Whether two ticks have the same under a key.
bool ticks_agree_on(const struct tick_cursor *one, const struct tick_cursor *other,
                    const char *key);

/// Compares the decisions in two ticks, and gives what a rerun's `difference` and `unit` have.
const char *find_difference(const struct tick_cursor *recorded, const struct tick_cursor *replayed,
                            uint32_t *unit);

/// Moves `recorded` from its start to the difference, or to its end; damage is a failure. Close
/// `replayed` also after a failure.
bot_status rerun_compare(struct tick_cursor *recorded, const struct rerun_options *options,
                         struct rerun *rerun, bot_error *error);

/// The outcome, as `diff --json` prints it, for the caller to release.
json_t *rerun_json(const struct rerun *rerun, const struct tick_cursor *recorded);
void rerun_print(const json_t *outcome, FILE *out);

// why.c: why a recorded bot did what it did at one moment.

/// Moves the cursor to `time`, and gives the decision there of the bot or, unless that is 0, of
/// the unit with that index. The caller releases `answer`. Past the end of the recording it fails,
/// and answers for the last tick all the same.
bot_status why_ask(struct tick_cursor *cursor, fsm_time time, uint32_t unit, json_t **answer,
                   bot_error *error);

void why_print(const json_t *answer, FILE *out);

// report.c: how a bot behaved over a whole recording. States and transitions are known by name, so
// that they are counted across reloads.

/// Plays to the end, and gives what `report --json` prints, for the caller to release.
json_t *report_recording(struct tick_cursor *cursor);

void report_print(const json_t *report, FILE *out);

#endif
