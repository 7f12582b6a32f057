// What a tick does not say, and the ticks before it do. `why` and the inspector's feed both have it
// from here, so they cannot disagree. Of most ticks nothing is parsed.
#ifndef LAB_STUDY_PAST_H
#define LAB_STUDY_PAST_H

#include "lab/play/loader.h"

#include <jansson.h>

/// Starts as zeros.
struct past {
    /// If it is set, only the unit with this index is followed besides the bot; or with 0 none.
    const uint32_t *only_unit;
    fsm_time time; ///< Of the latest tick.

    json_t *machines[OWNERS];
    json_t *executors;   ///< By a unit's index, and the bot's own under "0".
    json_t *news;        ///< A set: the executors whose answers the latest tick has changed.
    json_t *death, *gap; ///< As in an answer.
    json_t *reloaded_at; ///< Likewise.
    json_int_t round;
    bool follows_gap;
    bool has_body, is_alive, is_over;
    bool is_bodiless; ///< The game says so.
};

/// Give it every tick in order, with the `machine` lines that are in force, or NULL for none.
void past_take(struct past *past, const bot_line *tick, json_t *const machines[OWNERS]);

/// For the bot's executor, or with a `unit` index for that unit's. The caller releases it. Each key
/// is left out if there is nothing to tell, or if it was lost to damage.
///
/// entered      for each active state, when it was entered, or null if that is lost
/// last         {t, fired}: the last transitions by name, or with none the machine's start; and
///              `numbered`, the same as they were recorded, until the machine is reloaded
/// dead         {since, by}, while the bot is dead
/// gap          {after, until}: the latest span of ticks that was lost
/// reloaded_at  the first tick of the bot's present machine, if it had another before
json_t *past_answer(const struct past *past, uint32_t unit);

/// The answers that the latest tick has changed, or at a key tick all, by a unit's index and the
/// bot's under "0". NULL if there are none.
json_t *past_news(const struct past *past);

void past_free(struct past *past);

#endif
