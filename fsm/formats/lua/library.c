// The sandbox's versions of Lua's standard functions. String patterns are in patterns.c.
#include "fsm/formats/lua/library.h"

#include "base/array.h"

#include <lualib.h>

#include <limits.h>
#include <string.h>

// Table functions whose work is counted element by element, and whose order is the same in every
// run. Lua's own hash strings with a random seed, and pick the pivots of a long sort by the clock.

#define STEPS_PER_ELEMENT 4

/// Whether the value at one index goes before that at another.
typedef bool ordering(lua_State *lua, int a, int b);

/// Merges two neighbouring runs of the list at `from` into the list above it.
static void merge(lua_State *lua, int from, lua_Integer first, lua_Integer middle, lua_Integer end,
                  ordering *is_before)
{
    lua_Integer left = first;
    lua_Integer right = middle;
    for (lua_Integer to = first; to < end; to++) {
        sandbox_spend(lua, STEPS_PER_ELEMENT);
        lua_rawgeti(lua, from, left);
        lua_rawgeti(lua, from, right);
        if (left == middle || (right < end && is_before(lua, from + 3, from + 2))) {
            right++;
        } else {
            lua_pushvalue(lua, from + 2);
            left++;
        }
        lua_rawseti(lua, from + 1, to);
        lua_settop(lua, from + 1);
    }
}

/// Replaces the list on top of the stack with a sorted one, in which equals keep their order.
static void merge_sort(lua_State *lua, lua_Integer count, ordering *is_before)
{
    int list = lua_gettop(lua);
    lua_Integer end = count + 1;
    lua_newtable(lua);
    for (lua_Integer run = 1; run < count; run *= 2) {
        for (lua_Integer first = 1; first < end; first += 2 * run) {
            merge(lua, list, first, first + run < end ? first + run : end,
                  first + 2 * run < end ? first + 2 * run : end, is_before);
        }
        lua_insert(lua, list);
    }
    lua_pop(lua, 1);
}

static int rank_of_key(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return 0;
    case LUA_TSTRING:
        return 1;
    case LUA_TBOOLEAN:
        return 2 + lua_toboolean(lua, index);
    default:
        return 4;
    }
}

static bool is_key_before(lua_State *lua, int a, int b)
{
    int rank = rank_of_key(lua, a);
    if (rank != rank_of_key(lua, b) || lua_rawequal(lua, a, b)) {
        return rank < rank_of_key(lua, b);
    }
    if (rank > 1) {
        luaL_error(lua, "keys that are tables or functions have no fixed order; use a list");
    }
    return lua_compare(lua, a, b, LUA_OPLT);
}

void library_push_keys(lua_State *lua, int table)
{
    lua_Integer count = 0;
    bool is_sorted = true;
    luaL_checkstack(lua, 8, NULL);
    lua_newtable(lua);
    int keys = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, keys + 1)) {
        sandbox_spend(lua, STEPS_PER_ELEMENT);
        count++;
        is_sorted = is_sorted && lua_isinteger(lua, -2) && lua_tointeger(lua, -2) == count;
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, keys, count);
    }
    if (!is_sorted) {
        merge_sort(lua, count, is_key_before);
    }
}

static int next_in_order(lua_State *lua)
{
    enum {
        TABLE = 1,
        AFTER,
        BEST,
        KEY
    };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_settop(lua, KEY)) {
        sandbox_spend(lua, STEPS_PER_ELEMENT);
        if ((lua_isnil(lua, AFTER) || is_key_before(lua, AFTER, KEY)) &&
            (lua_isnil(lua, BEST) || is_key_before(lua, KEY, BEST))) {
            lua_copy(lua, KEY, BEST);
        }
    }
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return lua_isnil(lua, BEST) ? 1 : 2;
}

/// Its upvalues are a table, the list of its keys, and how many of those have been given.
static int next_pair(lua_State *lua)
{
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL) {
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

static int pairs_in_order(lua_State *lua)
{
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        return library_call_original(lua);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushvalue(lua, 1);
    library_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    lua_insert(lua, 1);
    lua_pushnil(lua);
    return 3;
}

const luaL_Reg library_traversals[] = {{"next", next_in_order}, {"pairs", pairs_in_order}, {0}};

static void push_element(lua_State *lua, int list, lua_Integer index)
{
    sandbox_spend(lua, STEPS_PER_ELEMENT);
    lua_geti(lua, list, index);
}

/// Copies `count` elements, between ranges that may overlap.
static void copy_range(lua_State *lua, int source, lua_Integer from, int target, lua_Integer to,
                       lua_Integer count)
{
    bool backwards = to > from && lua_rawequal(lua, source, target);
    for (lua_Integer i = 0; i < count; i++) {
        lua_Integer offset = backwards ? count - 1 - i : i;
        push_element(lua, source, from + offset);
        lua_seti(lua, target, to + offset);
    }
}

/// The length of the first argument.
static lua_Integer list_length(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of bounds");
    return length;
}

static int insert_element(lua_State *lua)
{
    lua_Integer end = list_length(lua) + 1;
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    lua_Integer at = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, at >= 1 && at <= end, 2, "position out of bounds");
    copy_range(lua, 1, at, 1, at + (at < end), end - at);
    lua_seti(lua, 1, at);
    return 0;
}

static int remove_element(lua_State *lua)
{
    lua_Integer last = list_length(lua);
    lua_Integer at = luaL_optinteger(lua, 2, last);
    luaL_argcheck(lua, at == last || (at >= 1 && at <= last + 1), 2, "position out of bounds");
    lua_geti(lua, 1, at);
    copy_range(lua, 1, at + (at < last), 1, at, last - at);
    lua_pushnil(lua);
    lua_seti(lua, 1, at > last ? at : last);
    return 1;
}

/// How many elements lie from `first` to `last`.
static lua_Integer range_size(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (last < first) {
        return 0;
    }
    if ((lua_Unsigned)last - (lua_Unsigned)first >= INT_MAX) {
        sandbox_spend(lua, INT_MAX);
    }
    return last - first + 1;
}

static int move_elements(lua_State *lua)
{
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checktype(lua, target, LUA_TTABLE);
    lua_Integer first = luaL_checkinteger(lua, 2);
    lua_Integer count = range_size(lua, first, luaL_checkinteger(lua, 3));
    lua_Integer to = luaL_checkinteger(lua, 4);
    luaL_argcheck(lua, count == 0 || to <= LUA_MAXINTEGER - (count - 1), 4,
                  "destination wrap around");
    copy_range(lua, 1, first, target, to, count);
    lua_pushvalue(lua, target);
    return 1;
}

static int unpack_elements(lua_State *lua)
{
    lua_Integer first = luaL_optinteger(lua, 2, 1);
    lua_Integer count =
        range_size(lua, first, luaL_opt(lua, luaL_checkinteger, 3, list_length(lua)));
    luaL_checkstack(lua, (int)count, "too many results to unpack");
    for (lua_Integer i = 0; i < count; i++) {
        push_element(lua, 1, first + i);
    }
    return (int)count;
}

static int join_elements(lua_State *lua)
{
    size_t gap_size;
    lua_Integer length = list_length(lua);
    const char *gap = luaL_optlstring(lua, 2, "", &gap_size);
    lua_Integer first = luaL_optinteger(lua, 3, 1);
    lua_Integer count = range_size(lua, first, luaL_optinteger(lua, 4, length));
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer i = 0; i < count; i++) {
        luaL_addlstring(&text, gap, i ? gap_size : 0);
        push_element(lua, 1, first + i);
        if (!lua_isstring(lua, -1)) {
            return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(lua, -1), first + i);
        }
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    return 1;
}

/// By the function that is the second argument, if there is one.
static bool is_element_before(lua_State *lua, int a, int b)
{
    if (lua_isnil(lua, 2)) {
        return lua_compare(lua, a, b, LUA_OPLT);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool is_before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return is_before;
}

static int sort_elements(lua_State *lua)
{
    lua_Integer count = list_length(lua);
    lua_settop(lua, 2);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    lua_newtable(lua);
    copy_range(lua, 1, 1, 3, 1, count);
    merge_sort(lua, count, is_element_before);
    copy_range(lua, 3, 1, 1, 1, count);
    return 0;
}

const luaL_Reg library_lists[] = {
    {"concat", join_elements},
    {"insert", insert_element},
    {"move", move_elements},
    {"remove", remove_element},
    {"sort", sort_elements},
    {"unpack", unpack_elements},
    {0},
};

// The other functions, and the globals.

#define UNDEFINED "undefined global"

static const char *const withheld[] = {
    "collectgarbage", "coroutine", "debug",   "dofile", "io",      "load",
    "loadfile",       "os",        "package", "print",  "require", "warn",
};

int library_call_original(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

const char *library_undefined_name(lua_State *lua, int index)
{
    return luaL_testudata(lua, index, UNDEFINED);
}

static void report_undefined(lua_State *lua, const char *name)
{
    static const char *const constants[] = {"true", "false", "nil"};
    const char *constant = fsm_suggest(name, constants, COUNT_OF(constants));
    uint32_t line = sandbox_line(lua);
    for (size_t i = 0; i < COUNT_OF(withheld); i++) {
        if (strcmp(name, withheld[i]) == 0) {
            sandbox_fault(lua, line, FSM_ERROR_SOURCE, "\"%s\" is not available in a .fsm file",
                          name);
            return;
        }
    }
    if (constant) {
        sandbox_fault(lua, line, FSM_ERROR_SOURCE, "undefined variable %s; did you mean %s?", name,
                      constant);
    } else {
        sandbox_fault(lua, line, FSM_ERROR_SOURCE,
                      "undefined variable %.100s; if it is a name, write \"%.100s\" in quotes",
                      name, name);
    }
}

/// The globals' __index. Its upvalue is the set of those that were ever assigned, if only nil.
static int get_global(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    if (lua_type(lua, 2) != LUA_TSTRING || lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
        return 0;
    }
    size_t size;
    const char *name = lua_tolstring(lua, 2, &size);
    sandbox_spend(lua, 100 + size);
    report_undefined(lua, name);
    sandbox_expect_echo(lua);
    memcpy(lua_newuserdatauv(lua, size + 1, 0), name, size + 1);
    luaL_setmetatable(lua, UNDEFINED);
    return 1;
}

static int set_global(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, lua_upvalueindex(1));
    lua_rawset(lua, 1);
    return 0;
}

static void guard_globals(lua_State *lua)
{
    static const luaL_Reg events[] = {{"__index", get_global}, {"__newindex", set_global}, {0}};
    luaL_newmetatable(lua, UNDEFINED);
    lua_pushglobaltable(lua);
    lua_newtable(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, events, 1);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 2);
}

/// Finalisers run with no steps counted, and weak tables show when the collector ran.
static int set_metatable(lua_State *lua)
{
    static const char *const refused[] = {"__gc", "__mode"};
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_istable(lua, 2) || lua_isnil(lua, 2), 2, "nil or table");
    for (size_t i = 0; lua_istable(lua, 2) && i < COUNT_OF(refused); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            return luaL_error(lua, "%s is not available in a .fsm file", refused[i]);
        }
        lua_pop(lua, 1);
    }
    return library_call_original(lua);
}

/// The handler of an error that the budget raised would run with no steps counted.
static int handle_unless_stopped(lua_State *lua)
{
    return sandbox_is_stopped(lua) ? 1 : library_call_original(lua);
}

static int call_with_handler(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_stopped, 1);
    lua_replace(lua, 2);
    return library_call_original(lua);
}

/// Replaces an argument that would be shown by its address with text that has a serial number.
static void hide_address(lua_State *lua, int index)
{
    if (lua_type(lua, index) <= LUA_TSTRING) {
        return;
    }
    int top = lua_gettop(lua);
    if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
        luaL_getsubtable(lua, LUA_REGISTRYINDEX, "serials");
        lua_pushvalue(lua, index);
        if (lua_rawget(lua, top + 1) == LUA_TNIL) {
            lua_rawgeti(lua, top + 1, 0);
            lua_Integer serial = lua_tointeger(lua, -1) + 1;
            lua_pushinteger(lua, serial);
            lua_rawseti(lua, top + 1, 0);
            lua_pushfstring(lua, "%s: %I", luaL_typename(lua, index), serial);
            lua_pushvalue(lua, index);
            lua_pushvalue(lua, -2);
            lua_rawset(lua, top + 1);
        }
    } else {
        luaL_tolstring(lua, index, NULL);
    }
    lua_replace(lua, index);
    lua_settop(lua, top);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    hide_address(lua, 1);
    luaL_tolstring(lua, 1, NULL);
    return 1;
}

/// Checks the argument of one of string.format's conversions.
static void check_conversion(lua_State *lua, char conversion, int index)
{
    if (conversion == 'p') {
        luaL_error(lua, "%%p is not available in a .fsm file");
    } else if (conversion == 's') {
        luaL_checkany(lua, index);
        hide_address(lua, index);
    } else if (conversion && strchr("cdiouxX", conversion)) {
        luaL_checkinteger(lua, index);
    } else if (conversion && strchr("aAeEfgG", conversion)) {
        luaL_checknumber(lua, index);
    }
    sandbox_spend(lua, 30 + (lua_type(lua, index) == LUA_TSTRING ? 4 * lua_rawlen(lua, index) : 0));
}

static int format_string(lua_State *lua)
{
    size_t size;
    const char *format = luaL_checklstring(lua, 1, &size);
    int index = 1;
    for (size_t i = 0; i < size; i++) {
        if (format[i] == '%' && format[++i] != '%') {
            i += strspn(format + i, "-+ #.0123456789");
            check_conversion(lua, format[i], ++index);
        }
    }
    return library_call_original(lua);
}

static int repeat_string(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    lua_Integer count = luaL_checkinteger(lua, 2);
    luaL_optstring(lua, 3, "");
    if (count > 0 && lua_rawlen(lua, 1) + lua_rawlen(lua, 3) == 0) {
        lua_settop(lua, 1);
        return 1;
    }
    // More than this passes the limit on a string all the same, only later.
    if (count > 1 << 17) {
        lua_pushinteger(lua, 1 << 17);
        lua_replace(lua, 2);
    }
    return library_call_original(lua);
}

static int seed_random(lua_State *lua)
{
    if (lua_isnone(lua, 1)) {
        lua_pushinteger(lua, 0);
    }
    luaL_checknumber(lua, 1);
    return library_call_original(lua);
}

/// In the library of this name, replaces each function, or removes it if there is no replacement.
static void amend(lua_State *lua, const char *library, const luaL_Reg *changes)
{
    lua_getglobal(lua, library);
    for (; changes->name; changes++) {
        if (changes->func) {
            lua_getfield(lua, -1, changes->name);
            lua_pushcclosure(lua, changes->func, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, changes->name);
    }
    lua_pop(lua, 1);
}

static void open_standard_libraries(lua_State *lua)
{
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},
        {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    for (size_t i = 0; i < COUNT_OF(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
}

void library_open(lua_State *lua)
{
    static const luaL_Reg base[] = {{"setmetatable", set_metatable},
                                    {"tostring", to_string},
                                    {"xpcall", call_with_handler},
                                    {0}};
    static const luaL_Reg strings[] = {{"format", format_string},
                                       {"rep", repeat_string},
                                       {"dump"},
                                       {"pack"},
                                       {"packsize"},
                                       {"unpack"},
                                       {0}};
    static const luaL_Reg maths[] = {{"randomseed", seed_random}, {0}};

    open_standard_libraries(lua);
    amend(lua, LUA_GNAME, base);
    amend(lua, LUA_GNAME, library_traversals);
    amend(lua, LUA_TABLIBNAME, library_lists);
    amend(lua, LUA_STRLIBNAME, strings);
    amend(lua, LUA_STRLIBNAME, library_patterns);
    amend(lua, LUA_MATHLIBNAME, maths);
    guard_globals(lua);

    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_call(lua, 0, 0);
    lua_pop(lua, 1);
}
