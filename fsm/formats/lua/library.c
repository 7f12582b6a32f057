#include "fsm/formats/lua/library.h"

#include <lualib.h>
#include <string.h>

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

static void watch_globals(lua_State *lua)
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

/// Finalisers run with the meter off, and weak tables show when the collector ran.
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

/// The handler of an error that the meter raised would run with the meter off.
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
    watch_globals(lua);

    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_call(lua, 0, 0);
    lua_pop(lua, 1);
}
