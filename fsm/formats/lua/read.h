#ifndef FSM_FORMATS_LUA_READ_H
#define FSM_FORMATS_LUA_READ_H

#include <botwright/fsm/builder.h>

/// As fsm_builder_read_lua(), with Lua's own memory from `allocator`.
void read_lua(fsm_builder *builder, fsm_allocator allocator, const char *file, const char *text,
              size_t size);

#endif
