// On which line each table, and each value in it, was written.
//
// Lua forgets this, so the text is rewritten (rewrite.c) to announce each table that it makes and
// each field that it assigns, and the announcements are kept (origins.c).
#ifndef FSM_FORMATS_LUA_ORIGINS_H
#define FSM_FORMATS_LUA_ORIGINS_H

#include "fsm/formats/lua/sandbox.h"

/// A field as it stands in the text.
struct field {
    const char *name; ///< In the text, so not terminated. NULL in a list.
    uint32_t size;    ///< Of the name; or else the position in the list.
    uint32_t line;
    bool is_computed; ///< Its value may have been written elsewhere.
};

/// A table constructor or an assignment. Its fields are in the order of origins_compare_fields().
struct site {
    uint32_t line;
    uint32_t first_field, field_count;
    bool has_computed;
};

struct origins {
    struct vector sites, fields;
    struct vector code, open_fields; ///< Used while rewriting.
    // References into the registry:
    int made;      ///< By table: the index of its site.
    int traced;    ///< By table, by key: a line that is not that of the site's field.
    int arguments; ///< By the line of a call, by value: where a literal stands in its arguments.
};

/// Compiles the text and pushes it as a function that keeps `origins`, which starts as all zeros,
/// up to date. The text must outlast that.
void origins_load(lua_State *lua, struct origins *origins, const char *text, size_t size);

void origins_free(struct origins *origins);

/// What is known of one table.
struct origin {
    const struct site *site; ///< NULL if no constructor made it.
    const struct field *fields;
    uint32_t line;
    int traced; ///< A stack index.
};

/// Looks up the table at an index, taking `line` if it has none. Pushes one value, which must stay.
struct origin origins_find(lua_State *lua, const struct origins *origins, int table, uint32_t line);

/// The line of the table's value for the key at a stack index.
uint32_t origins_line(lua_State *lua, const struct origin *origin, int key);

// For the rewriter:

/// Makes the tables, and pushes the two hooks: `made(table, site)`, which returns the table, and
/// `assigned`, to be used as `assigned[site] = table`.
void origins_open(lua_State *lua, struct origins *origins);

/// Pops a literal that stands `depth` brackets deep in the arguments of a call.
void origins_add_argument(lua_State *lua, const struct origins *origins, uint32_t call_line,
                          uint32_t line, uint32_t depth);

int origins_compare_fields(const void *left, const void *right);

#endif
