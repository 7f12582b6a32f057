#include "fsm/formats/lua/origins.h"

#include <stdlib.h>
#include <string.h>

#define MAX_CALLERS 8 // through which a value is followed

int origins_compare_fields(const void *left, const void *right)
{
    const struct field *a = left;
    const struct field *b = right;
    if (!a->name != !b->name) {
        return a->name ? 1 : -1;
    }
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return a->name ? memcmp(a->name, b->name, a->size) : 0;
}

/// Replaces the key on top of the stack with the table that it has in the referenced one, which is
/// made if need be.
static void open_entry(lua_State *lua, int reference)
{
    int key = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
    lua_pushvalue(lua, key);
    if (lua_rawget(lua, key + 1) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, key + 1);
    }
    lua_replace(lua, key);
    lua_settop(lua, key);
}

/// Of equal literals in one call, the least deep is kept: in `state("a", {to = "a"})`, the first.
void origins_add_argument(lua_State *lua, const struct origins *origins, uint32_t call_line,
                          uint32_t line, uint32_t depth)
{
    int value = lua_gettop(lua);
    lua_pushinteger(lua, call_line);
    open_entry(lua, origins->arguments);
    lua_pushvalue(lua, value);
    if (lua_rawget(lua, value + 1) == LUA_TNIL || lua_tointeger(lua, -1) >> 32 >= depth) {
        lua_pushvalue(lua, value);
        lua_pushinteger(lua, (lua_Integer)depth << 32 | line);
        lua_rawset(lua, value + 1);
    }
    lua_settop(lua, value - 1);
}

/// The line on which a value stands as a literal in a call's arguments, or 0.
static uint32_t find_argument(lua_State *lua, const struct origins *origins, int call_line,
                              int value)
{
    int top = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, origins->arguments);
    if (lua_rawgeti(lua, -1, call_line) == LUA_TTABLE) {
        lua_pushvalue(lua, value);
        lua_rawget(lua, -2);
    }
    uint32_t line = (uint32_t)lua_tointeger(lua, -1);
    lua_settop(lua, top);
    return line;
}

static bool is_parameter(lua_State *lua, lua_Debug *frame, int value)
{
    bool found = false;
    lua_getinfo(lua, "u", frame);
    for (int i = 1; !found && i <= frame->nparams && lua_getlocal(lua, frame, i); i++) {
        found = lua_rawequal(lua, -1, value);
        lua_pop(lua, 1);
    }
    return found;
}

/// Follows a value, which the running function used on `line`, out through the calls under way: to
/// one that has it as a literal, or else as far as it was handed down as an argument.
static uint32_t trace(lua_State *lua, const struct origins *origins, int value, uint32_t line)
{
    lua_Debug frame;
    lua_Debug caller;
    bool was_passed = true;
    for (int level = 1; level <= MAX_CALLERS && lua_getstack(lua, level + 1, &caller); level++) {
        lua_getinfo(lua, "l", &caller);
        if (caller.currentline <= 0) {
            break;
        }
        uint32_t written = find_argument(lua, origins, caller.currentline, value);
        if (written) {
            return written;
        }
        was_passed =
            was_passed && lua_getstack(lua, level, &frame) && is_parameter(lua, &frame, value);
        line = was_passed ? (uint32_t)caller.currentline : line;
    }
    return line;
}

/// Notes where a field's value came from, unless that is the field itself and `always` is false.
static void trace_field(lua_State *lua, const struct origins *origins, int table,
                        const struct field *field, bool always)
{
    int key = lua_gettop(lua) + 1;
    if (field->name) {
        lua_pushlstring(lua, field->name, field->size);
    } else {
        lua_pushinteger(lua, field->size);
    }
    lua_pushvalue(lua, key);
    int type = lua_rawget(lua, table);
    bool is_traced = field->is_computed && type != LUA_TTABLE && type != LUA_TNIL;
    uint32_t line = is_traced ? trace(lua, origins, key + 1, field->line) : field->line;
    if (always || line != field->line) {
        lua_pushvalue(lua, table);
        open_entry(lua, origins->traced);
        lua_pushvalue(lua, key);
        lua_pushinteger(lua, line);
        lua_rawset(lua, -3);
    }
    lua_settop(lua, key - 1);
}

static const struct site *site_at(const struct origins *origins, lua_Integer index)
{
    return (const struct site *)origins->sites.items + index;
}

static const struct field *fields_of(const struct origins *origins, const struct site *site)
{
    return (const struct field *)origins->fields.items + site->first_field;
}

static int note_made(lua_State *lua)
{
    const struct origins *origins = lua_touserdata(lua, lua_upvalueindex(1));
    const struct site *site = site_at(origins, lua_tointeger(lua, 2));
    const struct field *fields = fields_of(origins, site);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, origins->made);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawset(lua, -3);
    for (uint32_t i = 0; site->has_computed && i < site->field_count; i++) {
        if (fields[i].is_computed) {
            trace_field(lua, origins, 1, &fields[i], false);
        }
    }
    lua_settop(lua, 1);
    return 1;
}

static int note_assigned(lua_State *lua)
{
    const struct origins *origins = lua_touserdata(lua, lua_upvalueindex(1));
    const struct site *site = site_at(origins, lua_tointeger(lua, 2));
    if (lua_istable(lua, 3)) {
        trace_field(lua, origins, 3, fields_of(origins, site), true);
    }
    return 0;
}

void origins_open(lua_State *lua, struct origins *origins)
{
    sandbox_push_weak_table(lua);
    origins->made = luaL_ref(lua, LUA_REGISTRYINDEX);
    sandbox_push_weak_table(lua);
    origins->traced = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_newtable(lua);
    origins->arguments = luaL_ref(lua, LUA_REGISTRYINDEX);

    lua_pushlightuserdata(lua, origins);
    lua_pushcclosure(lua, note_made, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, origins);
    lua_pushcclosure(lua, note_assigned, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

void origins_free(struct origins *origins)
{
    free(origins->sites.items);
    free(origins->fields.items);
    free(origins->code.items);
    free(origins->open_fields.items);
}

static int push_entry(lua_State *lua, int reference, int table)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
    lua_pushvalue(lua, table);
    int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return type;
}

struct origin origins_find(lua_State *lua, const struct origins *origins, int table, uint32_t line)
{
    struct origin origin = {.line = line};
    if (push_entry(lua, origins->made, table) != LUA_TNIL) {
        origin.site = site_at(origins, lua_tointeger(lua, -1));
        origin.fields = fields_of(origins, origin.site);
        origin.line = origin.site->line;
    }
    lua_pop(lua, 1);
    origin.traced = push_entry(lua, origins->traced, table) != LUA_TNIL ? lua_gettop(lua) : 0;
    return origin;
}

uint32_t origins_line(lua_State *lua, const struct origin *origin, int key)
{
    if (origin->traced) {
        lua_pushvalue(lua, key);
        lua_rawget(lua, origin->traced);
        uint32_t line = (uint32_t)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
        if (line) {
            return line;
        }
    }
    bool is_name = lua_type(lua, key) == LUA_TSTRING;
    struct field wanted = {
        .name = is_name ? lua_tostring(lua, key) : NULL,
        .size = is_name ? (uint32_t)lua_rawlen(lua, key) : (uint32_t)lua_tointeger(lua, key),
    };
    const struct field *field = origin->site
                                    ? bsearch(&wanted, origin->fields, origin->site->field_count,
                                              sizeof wanted, origins_compare_fields)
                                    : NULL;
    return field ? field->line : origin->line;
}
