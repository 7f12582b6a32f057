// From a state's `data` to the values of its fields, which are named as in C: "route[0].x".
#include "fsm/formats/lua/state_data.h"

#include "fsm/formats/lua/declarations.h"
#include "fsm/formats/lua/library.h"

#include <math.h>
#include <string.h>

/// Pushes the name of the field for the key at a stack index. NULL if that is no proper key.
static const char *push_field_name(const struct reader *reader, const char *within, int key,
                                   uint32_t line)
{
    lua_State *lua = reader->lua;
    if (*within && lua_isinteger(lua, key) && lua_tointeger(lua, key) > 0) {
        return lua_pushfstring(lua, "%s[%I]", within, lua_tointeger(lua, key) - 1);
    }
    const char *name =
        value_name(reader, (struct value){key, lua_type(lua, key), line, "a key in data"});
    return name ? lua_pushfstring(lua, "%s%s%s", within, *within ? "." : "", name) : NULL;
}

/// `value.key` is the field's name. Gives one without a field if the value is wrong.
static fsm_value_def read_value(const struct reader *reader, struct value value)
{
    if (value.type == LUA_TBOOLEAN) {
        return (fsm_value_def){value.key, FSM_VALUE_BOOL, value_flag(reader, value)};
    }
    if (value.type == LUA_TNUMBER && isfinite(lua_tonumber(reader->lua, value.index))) {
        return (fsm_value_def){value.key, FSM_VALUE_NUMBER, lua_tonumber(reader->lua, value.index)};
    }
    if (value.type != LUA_TSTRING) {
        value_refuse(reader, value, "a finite number, true, false, a string or a table");
        return (fsm_value_def){0};
    }
    const char *text = value_text(reader, value);
    bool is_constant = text && is_constant_in_reach(reader, text);
    bool is_doubtful = !text || (!is_constant && reader->lost_constants);
    return (fsm_value_def){is_doubtful ? NULL : value.key,
                           is_constant ? FSM_VALUE_CONSTANT : FSM_VALUE_TEXT, .text = text};
}

static void add_value(struct reader *reader, struct value value, size_t *count)
{
    if (*count == FSM_MAX_VALUES) {
        sandbox_stop(reader->lua, value.line, FSM_ERROR_LIMIT,
                     "a state's data passes the limit of 1000 values");
    }
    reader->values[*count] = read_value(reader, value);
    *count += reader->values[*count].field != NULL;
}

/// Adds to the `count` values so far, in the order of the keys.
static void read_table(struct reader *reader, struct value table, const char *within, size_t *count)
{
    lua_State *lua = reader->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (luaL_getmetafield(lua, table.index, "__index") != LUA_TNIL) {
        sandbox_fault(lua, table.line, FSM_ERROR_STRUCTURE,
                      "%s cannot inherit through __index; copy the values into it", table.key);
    }
    struct origin origin = origins_find(lua, &reader->origins, table.index, table.line);
    library_push_keys(lua, table.index);
    int keys = lua_gettop(lua), key = keys + 1;
    for (lua_Integer i = 1; lua_rawgeti(lua, keys, i) != LUA_TNIL; i++, lua_settop(lua, keys)) {
        lua_pushvalue(lua, key);
        int type = lua_rawget(lua, table.index);
        struct value value = {key + 1, type, origins_line(lua, &origin, key)};
        // The builder compares each field with those before it.
        sandbox_spend_at(lua, value.line, STEPS_PER_RECORD + *count);
        value.key = push_field_name(reader, within, key, value.line);
        if (value.key && strlen(value.key) > FSM_MAX_NAME) {
            sandbox_stop(
                lua, value.line, FSM_ERROR_LIMIT,
                "a field's whole name is longer than 255 bytes; does data contain itself?");
        }
        if (value.key && type == LUA_TTABLE) {
            read_table(reader, value, value.key, count);
        } else if (value.key) {
            add_value(reader, value, count);
        }
    }
}

const fsm_value_def *read_data(struct reader *reader, struct value data)
{
    if (data.type != LUA_TTABLE) {
        if (value_is_given(data)) {
            value_refuse(reader, data, "a table such as { speed = 0.5 }");
        }
        return NULL;
    }
    size_t count = 0;
    read_table(reader, data, "", &count);
    reader->values[count] = (fsm_value_def){0};
    return reader->values;
}
