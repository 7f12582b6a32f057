// What a bot with a body knew in a recorded tick: itself, whom it saw, what it had heard, and when
// it expected items back. This is the part of `why` that is not about the machine.
#ifndef LAB_STUDY_KNOWLEDGE_H
#define LAB_STUDY_KNOWLEDGE_H

#include "lab/study/decision.h"

/// For how long a sound is worth telling of. A heard player is told of for as long as it is known.
#define HEARD_LATELY FSM_SECONDS(3)

/// {body, seen, heard, item_timers}, for the caller to release. `sounds` are the entries of `heard`
/// in the ticks just before, the oldest first.
json_t *knowledge_at(const struct tick_cursor *cursor, const json_t *sounds);

/// Prints those from an answer that also has the time, `t`.
void knowledge_print(const json_t *knowledge, FILE *out);

#endif
