// What one executor decided in a recorded tick, by names in place of the recording's numbers.
#ifndef LAB_STUDY_DECISION_H
#define LAB_STUDY_DECISION_H

#include "lab/common/json_fields.h"
#include "lab/study/playhead.h"

// `unit` is a unit's index, or 0 for the bot's own executor. The caller releases the JSON.

/// Those active after the tick: [{name, phase}].
json_t *decision_states(const struct playhead *playhead, uint32_t unit);

/// A mind's list `fired`, as [{from, to, reason}].
json_t *decision_fired(const struct playhead *playhead, uint32_t unit, const json_t *fired);

/// The transition with this number in a machine's line, as {from, to, when}.
json_t *decision_transition(const json_t *machine, json_int_t number);

/// All of it, as `why --json` prints it. NULL if the unit has no executor then.
json_t *decision_at(const struct playhead *playhead, uint32_t unit);

/// Prints that, with `margin` before each line.
void decision_print(const json_t *decision, const char *margin, FILE *out);

/// "damaged: Ada, 20", for an item of a tick's `events`.
struct phrase describe_event(const json_t *event);

#endif
