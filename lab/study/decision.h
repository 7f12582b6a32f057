// What one executor decided in a recorded tick, by names in place of the recording's numbers.
#ifndef LAB_STUDY_DECISION_H
#define LAB_STUDY_DECISION_H

#include "bot/wire/decode.h"
#include "lab/common/json_fields.h"
#include "lab/study/tick_cursor.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/orders.h>

// `unit` is a unit's index, or 0 for the bot's own executor. The caller releases the JSON.

/// Those active after the tick: [{name, phase}].
json_t *decision_states(const struct tick_cursor *cursor, uint32_t unit);

/// An executor's list `fired`, as [{from, to, reason}], with the `words` of those that have them.
json_t *decision_fired(const struct tick_cursor *cursor, uint32_t unit, const json_t *fired);
json_t *decision_name_fired(const json_t *machine, const json_t *fired);

/// The state with this number in a machine's line, or NULL. It is not to be released.
const json_t *recorded_state(const json_t *machine, json_int_t number);

/// "rifle"; "" if the level does not name it.
const char *recorded_weapon_name(const struct tick_cursor *cursor, int weapon);

/// The transition with this number in a machine's line, as {from, to, when}.
json_t *decision_transition(const json_t *machine, json_int_t number);

/// All of it, as `why --json` prints it. NULL if the unit has no executor then.
json_t *decision_at(const struct tick_cursor *cursor, uint32_t unit);

/// Prints that, with `margin` before each line.
void decision_print(const json_t *decision, const char *margin, FILE *out);

/// "damaged: Ada, 20", for an item of a tick's `events`.
struct phrase describe_event(const json_t *json);

/// "patrol -> flee: hurt [health 35]", for an item of decision_fired().
struct phrase describe_move(const json_t *move);

/// "(1062, 2.53, 0)": rounded to whole numbers, or to three digits.
struct phrase describe_point(bot_vec point);

/// A float as the decimal that a recording has for it; 0 if it is not finite.
double recorded_number(float value);

/// The unit with this index in a tick's list `units`; all zeros if there is none.
bot_unit recorded_unit(const json_t *units, uint32_t index);

/// The units of the last tick, kept for questions about the next. All zeros has none.
struct earlier_units {
    json_t *units, *in_sight;
};

/// Keeps those of `tick`, or none if it is NULL.
void earlier_units_keep(struct earlier_units *earlier, const json_t *tick);

/// The side of a unit that is in sight, or was until it left the game just now; else neutral.
bot_side witnessed_side(const json_t *tick, const struct earlier_units *earlier, uint32_t index);

/// Whether a unit's command names a point.
bool unit_command_has_point(const bot_unit_command *command);

#endif
