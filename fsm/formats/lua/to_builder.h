// Describing to the builder the machine that a .fsm file returned.
#ifndef FSM_FORMATS_LUA_TO_BUILDER_H
#define FSM_FORMATS_LUA_TO_BUILDER_H

#include "fsm/formats/lua/values.h"

/// Describes what the outermost file has returned.
void reader_describe_machine(struct reader *reader, const char *file, struct value result);

#endif
