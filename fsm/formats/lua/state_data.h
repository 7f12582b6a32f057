// From a state's `data` to the values of its fields.
#ifndef FSM_FORMATS_LUA_STATE_DATA_H
#define FSM_FORMATS_LUA_STATE_DATA_H

#include "fsm/formats/lua/values.h"

/// NULL for nil. The values last until the next call.
const fsm_value_def *read_data(struct reader *reader, struct value data);

#endif
