// On which line each table, and each value in it, was written.
//
// Lua forgets this, so the text is rewritten (add_line_numbers.c) to announce each table that it
// makes and each field that it assigns, and the announcements are kept (line_origins.c).
#ifndef FSM_FORMATS_LUA_LINE_ORIGINS_H
#define FSM_FORMATS_LUA_LINE_ORIGINS_H

#include "fsm/formats/lua/sandbox.h"

/// A field as it stands in the text.
struct field {
    const char *name; ///< In the text, so not terminated. NULL in a list.
    uint32_t size;    ///< Of the name; or else the position in the list.
    uint32_t line;
    bool is_computed; ///< Its value may have been written elsewhere.
    bool wants_value; ///< It ends in `.name`, or is a call in a list: nil is likely a slip.
};

/// A table constructor or an assignment. Its fields are in the order of origins_compare_fields().
struct site {
    uint32_t line;
    uint32_t first_field, field_count;
    bool has_computed;
};

/// A line for one field of one table, in place of the line in the table's site.
struct trace {
    uint32_t field;
    uint32_t line;
    uint32_t earlier; ///< The same table's previous trace.
};

/// A table's tag has its site and its latest trace. Both count from 1.
struct origins {
    struct vector sites, fields, traces;
    struct vector code, open_fields; ///< Used while rewriting.
    /// Refers to a table in the registry. By the line of a call, by value: where a literal stands
    /// in its arguments.
    int arguments;
};

/// Compiles the text and pushes it as a function that keeps `origins`, which starts as all zeros,
/// up to date. The text must outlast that. `offset` is 0, or from sandbox_add_file().
void origins_load(lua_State *lua, struct origins *origins, const char *text, size_t size,
                  uint32_t offset);

void origins_free(struct origins *origins, fsm_allocator allocator);

/// What is known of one table.
struct origin {
    const struct origins *origins;
    struct table_tag tag;
    uint32_t line;
};

/// Looks up the table at an index, taking `line` if no constructor made it.
struct origin origins_find(lua_State *lua, const struct origins *origins, int table, uint32_t line);

/// The line of the table's value for the key at a stack index.
uint32_t origins_line(lua_State *lua, const struct origin *origin, int key);

// For the rewriter:

/// Pushes the two hooks: `made(table, site)`, which returns the table, and
/// `assigned`, to be used as `assigned[site] = table`.
void origins_open(lua_State *lua, struct origins *origins);

/// Pops a literal that stands `depth` brackets deep in the arguments of a call.
void origins_add_argument(lua_State *lua, const struct origins *origins, uint32_t call_line,
                          uint32_t line, uint32_t depth);

int origins_compare_fields(const void *left, const void *right);

#endif
