// The keys of the format, and what each tells the builder.
#ifndef FSM_FORMATS_LUA_DESCRIBE_H
#define FSM_FORMATS_LUA_DESCRIBE_H

#include "fsm/formats/lua/values.h"

#define MAX_GUARDS 100000 // of one transition, as in the builder

/// Describes the value on top of the stack. Of the reader, the first four fields are given.
void reader_describe_machine(struct reader *reader);

/// The guard of a transition with these conditions, and with what else `extra` asks for. It lasts
/// until the next call.
fsm_guard reader_describe_guard(struct reader *reader, struct value conditions, fsm_guard extra);

#endif
