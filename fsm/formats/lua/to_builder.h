// Describing to the builder the machine that a .fsm file returned.
#ifndef FSM_FORMATS_LUA_TO_BUILDER_H
#define FSM_FORMATS_LUA_TO_BUILDER_H

#include "fsm/formats/lua/values.h"

/// Describes the value on top of the stack. Of the reader, the first four fields are given.
void reader_describe_machine(struct reader *reader);

#endif
