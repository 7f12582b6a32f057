// A Lua state with limits on memory and work, whose faults go to a builder.
//
// Lua raises errors by longjmp. So whatever runs in here keeps its memory in Lua or in a `struct
// vector` that outlives the run, and has nothing to release on the way out.
#ifndef FSM_FORMATS_LUA_SANDBOX_H
#define FSM_FORMATS_LUA_SANDBOX_H

#include "base/array.h"
#include "fsm/formats/allocator.h"

#include <botwright/fsm/builder.h>

#include <lauxlib.h>
#include <lua.h>

/// Calls `job` in a new state, with `user` as its one argument. If it raises an error or passes a
/// limit, that is reported and the builder gives up. `source_size` adds to the memory allowed.
void sandbox_run(fsm_builder *builder, fsm_allocator allocator, const char *file,
                 size_t source_size, lua_CFunction job, void *user);

/// The lines of each further file are numbered on from those before, so that one number tells a
/// place. Returns what is added to this one's. The texts must last to the end of the run.
uint32_t sandbox_add_file(lua_State *lua, const char *file, const char *via, size_t size);

fsm_place sandbox_place(lua_State *lua, uint32_t line);

/// Pushes a text as a function, or else an error's message. `offset` is added to its lines.
int sandbox_compile(lua_State *lua, const char *text, size_t size, uint32_t offset);

/// Starts to count steps and time.
void sandbox_start_budget(lua_State *lua);

/// Allows a little more time, for reading the result of code that has ended by itself.
void sandbox_extend_time(lua_State *lua);

/// Counts work done in C, in steps of about one Lua instruction. Raises an error past any limit.
void sandbox_spend(lua_State *lua, lua_Unsigned steps);

/// The same, for work on behalf of a line that is not being run.
void sandbox_spend_at(lua_State *lua, uint32_t line, lua_Unsigned steps);

/// Whether the run is over, and only unwinding is left.
bool sandbox_is_stopped(lua_State *lua);

/// Reports a fault, unless that has been done in the same words for the same line.
void sandbox_fault(lua_State *lua, uint32_t line, fsm_status status, const char *format, ...)
    FSM_PRINTF(4, 5);

/// Ends the run with a fault that no pcall can catch. Line 0 means the line being run.
_Noreturn void sandbox_stop(lua_State *lua, uint32_t line, fsm_status status, const char *text);

/// Says that the code goes on with a wrong value, so that a later error may be a mere echo.
void sandbox_expect_echo(lua_State *lua);

/// The line being run in a frame from lua_getstack(), or 0 if that is in C.
uint32_t sandbox_frame_line(lua_State *lua, lua_Debug *frame);

/// The innermost line of Lua being run, or 0.
uint32_t sandbox_line(lua_State *lua);

/// Room beside every table for where it was written (line_origins.h), zeros at first. A weak table
/// could hold them too, but makes a large file much slower to read.
struct table_tag {
    uint32_t site, trace;
};

struct table_tag *sandbox_tag(lua_State *lua, int table);

/// An array whose memory counts against the limit. Its owner passes `items` to allocator_free().
struct vector {
    void *items;
    size_t count, room;
};

/// Adds `count` items of `size` bytes, not initialised, and returns the first.
void *sandbox_grow(lua_State *lua, struct vector *vector, size_t count, size_t size);

#endif
