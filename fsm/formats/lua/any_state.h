// A sub-machine's transitions from any state. The engine has those only for a whole machine, so
// each becomes a transition of the states that are active while its target is not.
#ifndef FSM_FORMATS_LUA_ANY_STATE_H
#define FSM_FORMATS_LUA_ANY_STATE_H

#include "fsm/formats/lua/values.h"

/// Notes a state that uses a sub-machine or lies in one, and returns its number.
size_t outline_open(struct reader *reader, const fsm_state_def *state);

/// Says that the states noted since then are its descendants.
void outline_close(struct reader *reader, size_t number);

/// For the sub-machine being read, once its states have been noted.
void add_from_any_state(struct reader *reader, fsm_transition_def transition, uint32_t line);

#endif
