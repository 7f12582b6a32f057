// Table functions that are metered element by element, and whose order is the same in every run.
// Lua's own hash strings with a random seed, and pick the pivots of a long sort by the clock.
#include "fsm/formats/lua/library.h"

#include <limits.h>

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
