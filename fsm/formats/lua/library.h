// The part of Lua's standard library that a file may use: nothing that reaches outside, escapes
// the budget of work, or differs from one run to the next.
#ifndef FSM_FORMATS_LUA_LIBRARY_H
#define FSM_FORMATS_LUA_LIBRARY_H

#include "fsm/formats/lua/sandbox.h"

/// Gives the code that is compiled from now on globals and libraries of its own.
void library_open(lua_State *lua);

/// Reading an undefined global is reported at once and gives a marker, so that the file's other
/// faults can still be found. Returns the global's name if the value is such a marker, or NULL.
const char *library_undefined_name(lua_State *lua, int index);

/// Pushes a list of a table's keys: numbers, strings and booleans, each kind in ascending order.
void library_push_keys(lua_State *lua, int table);

// The replacements. Each is a closure over the function that it replaces.
extern const luaL_Reg library_traversals[];
extern const luaL_Reg library_lists[];
extern const luaL_Reg library_patterns[];

/// Hands the arguments on to the function that was replaced.
int library_call_original(lua_State *lua);

#endif
