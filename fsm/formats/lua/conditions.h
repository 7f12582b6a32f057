// From a transition's conditions to a guard.
#ifndef FSM_FORMATS_LUA_CONDITIONS_H
#define FSM_FORMATS_LUA_CONDITIONS_H

#include "fsm/formats/lua/values.h"

#define MAX_GUARDS 100000 // of one transition, as in the builder

/// Those of a transition that go into its guard.
struct guard_keys {
    struct value conditions, outcome, time_in_state, chance;
};

/// The guard lasts until the next call.
fsm_guard read_guard(struct reader *reader, struct guard_keys keys);

#endif
