// A file's parameters and constants.
#ifndef FSM_FORMATS_LUA_DECLARATIONS_H
#define FSM_FORMATS_LUA_DECLARATIONS_H

#include "fsm/formats/lua/values.h"

/// `has_strays` is that of the machine's record.
void read_declarations(struct reader *reader, struct value params, struct value constants,
                       bool has_strays);

/// Whether the file being read, or one that uses it, declares such a constant.
bool is_constant_in_reach(const struct reader *reader, const char *name);

#endif
