// Recording, while a .fsm file runs, the line on which each table and value was written.
#include "fsm/formats/lua/line_origins.h"

#include <stdlib.h>
#include <string.h>

#define MAX_CALLERS 8 // through which a value is followed
#define MAX_REUSED 16 // how far back a trace is sought, to be overwritten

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

/// Of equal literals in one call, the least deep is kept: in `state("a", {to = "a"})`, the first.
void origins_add_argument(lua_State *lua, const struct origins *origins, uint32_t call_line,
                          uint32_t line, uint32_t depth)
{
    int value = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, origins->arguments);
    if (lua_rawgeti(lua, value + 1, call_line) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, value + 2);
        lua_rawseti(lua, value + 1, call_line);
    }
    lua_pushvalue(lua, value);
    if (lua_rawget(lua, value + 2) == LUA_TNIL || lua_tointeger(lua, -1) >> 32 >= depth) {
        lua_pushvalue(lua, value);
        lua_pushinteger(lua, (lua_Integer)depth << 32 | line);
        lua_rawset(lua, value + 2);
    }
    lua_settop(lua, value - 1);
}

/// The line on which a value stands as a literal in a call's arguments, or 0.
static uint32_t find_argument(lua_State *lua, const struct origins *origins, uint32_t call_line,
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
static uint32_t follow(lua_State *lua, const struct origins *origins, int value, uint32_t line)
{
    lua_Debug frame;
    lua_Debug caller;
    bool was_passed = true;
    for (int level = 1; level <= MAX_CALLERS && lua_getstack(lua, level + 1, &caller); level++) {
        uint32_t call_line = sandbox_frame_line(lua, &caller);
        if (!call_line) {
            break;
        }
        uint32_t written = find_argument(lua, origins, call_line, value);
        if (written) {
            return written;
        }
        was_passed =
            was_passed && lua_getstack(lua, level, &frame) && is_parameter(lua, &frame, value);
        line = was_passed ? call_line : line;
    }
    return line;
}

static const struct site *site_at(const struct origins *origins, lua_Integer number)
{
    return (const struct site *)origins->sites.items + number - 1;
}

static const struct field *field_at(const struct origins *origins, uint32_t index)
{
    return (const struct field *)origins->fields.items + index;
}

/// A table's latest trace for the key of `field`, among the last `most`; or NULL.
static struct trace *find_trace(const struct origins *origins, struct table_tag tag,
                                const struct field *field, size_t most)
{
    for (uint32_t number = tag.trace; number && most; most--) {
        struct trace *trace = (struct trace *)origins->traces.items + number - 1;
        if (origins_compare_fields(field_at(origins, trace->field), field) == 0) {
            return trace;
        }
        number = trace->earlier;
    }
    return NULL;
}

static void add_trace(lua_State *lua, struct origins *origins, int table, uint32_t field,
                      uint32_t line)
{
    struct table_tag *tag = sandbox_tag(lua, table);
    struct trace *trace = find_trace(origins, *tag, field_at(origins, field), MAX_REUSED);
    if (!trace) {
        trace = sandbox_grow(lua, &origins->traces, 1, sizeof *trace);
        *trace = (struct trace){.field = field, .earlier = tag->trace};
        tag->trace = (uint32_t)origins->traces.count;
    }
    trace->line = line;
}

/// A helper function passes on what it was not given all the time, so only the file's own code
/// counts.
static bool is_in_helper(lua_State *lua)
{
    lua_Debug caller;
    return lua_getstack(lua, 2, &caller) && lua_getinfo(lua, "l", &caller) &&
           caller.currentline > 0;
}

/// Where the value that a field has just been given was written. A table knows that for itself.
static uint32_t line_of_value(lua_State *lua, const struct origins *origins, int table,
                              const struct field *field)
{
    if (!field->is_computed) {
        return field->line;
    }
    if (field->name) {
        lua_pushlstring(lua, field->name, field->size);
    } else {
        lua_pushinteger(lua, field->size);
    }
    int type = lua_rawget(lua, table);
    if (type == LUA_TNIL && field->wants_value && !is_in_helper(lua)) {
        sandbox_fault(
            lua, field->line, FSM_WARNING_SOURCE,
            field->name
                ? "the value of %.*s is nil, so it is left out; if that is meant, add \"or nil\""
                : "%.*san item of this list is nil, so it is left out; is a name misspelt, or a "
                  "return missing?",
            field->name ? (int)field->size : 0, field->name ? field->name : "");
    }
    uint32_t line = type == LUA_TTABLE || type == LUA_TNIL
                        ? field->line
                        : follow(lua, origins, lua_gettop(lua), field->line);
    lua_pop(lua, 1);
    return line;
}

static int record_made(lua_State *lua)
{
    struct origins *origins = lua_touserdata(lua, lua_upvalueindex(1));
    lua_Integer number = lua_tointeger(lua, 2);
    const struct site *site = site_at(origins, number);
    sandbox_tag(lua, 1)->site = (uint32_t)number;
    for (uint32_t i = 0; site->has_computed && i < site->field_count; i++) {
        const struct field *field = field_at(origins, site->first_field + i);
        uint32_t line = line_of_value(lua, origins, 1, field);
        if (line != field->line) {
            add_trace(lua, origins, 1, site->first_field + i, line);
        }
    }
    lua_settop(lua, 1);
    return 1;
}

static int record_assigned(lua_State *lua)
{
    struct origins *origins = lua_touserdata(lua, lua_upvalueindex(1));
    uint32_t field = site_at(origins, lua_tointeger(lua, 2))->first_field;
    if (lua_istable(lua, 3)) {
        add_trace(lua, origins, 3, field, line_of_value(lua, origins, 3, field_at(origins, field)));
    }
    return 0;
}

void origins_open(lua_State *lua, struct origins *origins)
{
    if (!origins->arguments) {
        lua_newtable(lua);
        origins->arguments = luaL_ref(lua, LUA_REGISTRYINDEX);
    }

    lua_pushlightuserdata(lua, origins);
    lua_pushcclosure(lua, record_made, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, origins);
    lua_pushcclosure(lua, record_assigned, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

void origins_free(struct origins *origins, fsm_allocator allocator)
{
    allocator_free(allocator, origins->sites.items);
    allocator_free(allocator, origins->fields.items);
    allocator_free(allocator, origins->traces.items);
    allocator_free(allocator, origins->code.items);
    allocator_free(allocator, origins->open_fields.items);
}

struct origin origins_find(lua_State *lua, const struct origins *origins, int table, uint32_t line)
{
    struct table_tag tag =
        lua_istable(lua, table) ? *sandbox_tag(lua, table) : (struct table_tag){0};
    return (struct origin){origins, tag, tag.site ? site_at(origins, tag.site)->line : line};
}

uint32_t origins_line(lua_State *lua, const struct origin *origin, int key)
{
    const struct origins *origins = origin->origins;
    bool is_name = lua_type(lua, key) == LUA_TSTRING;
    struct field wanted = {
        .name = is_name ? lua_tostring(lua, key) : NULL,
        .size = is_name ? (uint32_t)lua_rawlen(lua, key) : (uint32_t)lua_tointeger(lua, key),
    };
    const struct trace *trace = find_trace(origins, origin->tag, &wanted, SIZE_MAX);
    if (trace || !origin->tag.site) {
        return trace ? trace->line : origin->line;
    }
    const struct site *site = site_at(origins, origin->tag.site);
    const struct field *field = bsearch(&wanted, field_at(origins, site->first_field),
                                        site->field_count, sizeof wanted, origins_compare_fields);
    return field ? field->line : origin->line;
}
