// Taking a .fsm file's Lua values apart into names, choices, numbers, records and lists.
#include "fsm/formats/lua/values.h"

#include "base/array.h"
#include "base/utf8.h"
#include "fsm/formats/lua/library.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void reader_keep(const struct reader *reader)
{
    lua_pushvalue(reader->lua, -1);
    luaL_ref(reader->lua, LUA_REGISTRYINDEX);
}

void value_refuse(const struct reader *reader, struct value value, const char *expected)
{
    lua_State *lua = reader->lua;
    if (library_undefined_name(lua, value.index)) {
        return;
    }
    char found[80];
    if (value.type == LUA_TSTRING) {
        snprintf(found, sizeof found, "the string \"%.60s\"", lua_tostring(lua, value.index));
    } else if (value.type == LUA_TNUMBER && isnan(lua_tonumber(lua, value.index))) {
        snprintf(found, sizeof found, "NaN");
    } else if (value.type == LUA_TNUMBER) {
        snprintf(found, sizeof found, "the number %.14g", lua_tonumber(lua, value.index));
    } else if (value.type == LUA_TBOOLEAN) {
        snprintf(found, sizeof found, "%s", lua_toboolean(lua, value.index) ? "true" : "false");
    } else {
        snprintf(found, sizeof found, value_is_given(value) ? "a %s" : "%s",
                 lua_typename(lua, value.type));
    }
    sandbox_fault(lua, value.line, FSM_ERROR_TYPE, "%s must be %s, not %s", value.key, expected,
                  found);
}

static const char *flaw_of_name(const char *name, size_t size)
{
    if (size == 0 || size > FSM_MAX_NAME) {
        return size ? "is longer than 255 bytes" : "is empty";
    }
    for (const char *at = name, *end = name + size; at < end; at += size) {
        if ((unsigned char)*at < ' ' || *at == 0x7f) {
            return "holds a control character";
        }
        size = utf8_decode(at, NULL);
        if (size == 0) {
            return "is not UTF-8; save the file in that encoding";
        }
    }
    return NULL;
}

const char *value_name(const struct reader *reader, struct value value)
{
    if (value.type != LUA_TSTRING) {
        if (value_is_given(value)) {
            value_refuse(reader, value, "a string");
        }
        return NULL;
    }
    size_t size;
    const char *name = lua_tolstring(reader->lua, value.index, &size);
    const char *flaw = flaw_of_name(name, size);
    if (flaw) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_NAME, "%s %s", value.key, flaw);
    }
    return flaw ? NULL : name;
}

const char *value_text(const struct reader *reader, struct value value)
{
    bool is_empty = value.type == LUA_TSTRING && lua_rawlen(reader->lua, value.index) == 0;
    return is_empty ? "" : value_name(reader, value);
}

/// What was probably meant by a word that is not among the choices, or NULL.
static const char *suggest_choice(const char *word, const char *const *choices, size_t count)
{
    static const char *const habits[][2] = {
        {"!=", "~="},     {"<>", "~="},         {"/=", "~="},        {"=", "=="},
        {"===", "=="},    {"=<", "<="},         {"=>", ">="},        {"boolean", "bool"},
        {"int", "float"}, {"integer", "float"}, {"number", "float"}, {"double", "float"},
    };
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (strcmp(word, habits[i][0]) == 0) {
            return fsm_suggest(habits[i][1], choices, count);
        }
    }
    return fsm_suggest(word, choices, count);
}

static void refuse_choice(const struct reader *reader, struct value value,
                          const char *const *choices)
{
    char all[160] = "";
    size_t count = 0;
    for (; choices[count]; count++) {
        const char *gap = count == 0 ? "" : choices[count + 1] ? ", " : " or ";
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s\"%s\"", gap, choices[count]);
    }
    if (value.type != LUA_TSTRING) {
        value_refuse(reader, value, all);
        return;
    }
    const char *word = lua_tostring(reader->lua, value.index);
    const char *meant = suggest_choice(word, choices, count);
    sandbox_fault(reader->lua, value.line, FSM_ERROR_UNKNOWN,
                  meant ? "unknown %s \"%.60s\"; did you mean \"%s\"?"
                        : "unknown %s \"%.60s\"; it must be %s",
                  value.key, word, meant ? meant : all);
}

int value_choice(const struct reader *reader, struct value value, const char *const *choices)
{
    size_t size = 0;
    const char *word =
        value.type == LUA_TSTRING ? lua_tolstring(reader->lua, value.index, &size) : "";
    for (int i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0 && size == strlen(word)) {
            return i;
        }
    }
    if (value_is_given(value)) {
        refuse_choice(reader, value, choices);
    }
    return -1;
}

bool value_flag(const struct reader *reader, struct value value)
{
    if (value_is_given(value) && value.type != LUA_TBOOLEAN) {
        value_refuse(reader, value, "true or false");
    }
    return value.type == LUA_TBOOLEAN && lua_toboolean(reader->lua, value.index);
}

/// NaN for anything but a number.
static double number_of(const struct reader *reader, struct value value)
{
    return value.type == LUA_TNUMBER ? lua_tonumber(reader->lua, value.index) : NAN;
}

bool value_float(const struct reader *reader, struct value value, float *number)
{
    double given = number_of(reader, value);
    // What is less than half a unit past the largest float still rounds to it.
    if (fabs(given) < FLT_MAX + 0x1p103 || isinf(given)) {
        *number = (float)given;
        return true;
    }
    if (value_is_given(value)) {
        value_refuse(reader, value, isnan(given) ? "a number" : "within a float's range of 3.4e38");
    }
    return false;
}

fsm_time value_time(const struct reader *reader, struct value value)
{
    double seconds = number_of(reader, value);
    if (seconds >= 0 && seconds <= fsm_time_seconds(FSM_MAX_TIME)) {
        return FSM_SECONDS(seconds);
    }
    if (seconds < 0) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_GUARD, "%s is negative: %.14g seconds",
                      value.key, seconds);
    } else if (value_is_given(value)) {
        value_refuse(reader, value,
                     isnan(seconds) ? "a number of seconds" : "at most 1000000000 seconds");
    }
    return 0;
}

// Tables as records and as lists.

#define STACK_PER_TABLE (MAX_KEYS + 2 * LUA_MINSTACK)

static int key_count(const struct shape *shape)
{
    int count = 0;
    while (shape->keys[count]) {
        count++;
    }
    return count;
}

/// Which of a shape's fields the key at a stack index stands for, or -1.
static int find_field(lua_State *lua, const struct shape *shape, int key)
{
    if (lua_type(lua, key) != LUA_TSTRING) {
        lua_Integer position = lua_tointeger(lua, key);
        return position >= 1 && position <= shape->positions ? (int)position - 1 : -1;
    }
    size_t size;
    const char *name = lua_tolstring(lua, key, &size);
    for (int i = shape->positions; shape->keys[i]; i++) {
        if (strcmp(name, shape->keys[i]) == 0 && size == strlen(name)) {
            return i;
        }
    }
    return -1;
}

/// Pops the value of a field.
static void set_field(lua_State *lua, struct value *field, uint32_t line)
{
    field->type = lua_type(lua, -1);
    field->line = line;
    lua_replace(lua, field->index);
}

/// Reports a key that does not belong, and returns the field that it was meant to be, or -1.
static int refuse_key(lua_State *lua, const struct shape *shape, int key, uint32_t line)
{
    bool is_name = lua_type(lua, key) == LUA_TSTRING;
    if (!is_name || !shape->keys[shape->positions]) {
        sandbox_fault(lua, line, FSM_ERROR_STRUCTURE, "%s has %s; write it as %s", shape->noun,
                      is_name            ? "a key"
                      : shape->positions ? "too many values"
                                         : "a value without a key",
                      shape->example);
        return -1;
    }
    const char *name = lua_tostring(lua, key);
    const char *const *keys = shape->keys + shape->positions;
    size_t count = (size_t)(key_count(shape) - shape->positions);
    const char *meant = fsm_suggest(name, keys, count);
    char all[200] = "";
    for (size_t i = 0; i < count; i++) {
        if (keys[i] == meant) {
            sandbox_fault(lua, line, FSM_ERROR_UNKNOWN,
                          "unknown key \"%.60s\" in %s; did you mean \"%s\"?", name, shape->noun,
                          meant);
            return shape->positions + (int)i;
        }
        snprintf(all + strlen(all), sizeof all - strlen(all), i ? ", %s" : "%s", keys[i]);
    }
    sandbox_fault(lua, line, FSM_ERROR_UNKNOWN, "unknown key \"%.60s\" in %s, which takes %s", name,
                  shape->noun, all);
    return -1;
}

/// Goes through the keys again, in a fixed order, so that the faults come in one too.
static void read_strays(lua_State *lua, int table, const struct origin *origin,
                        const struct shape *shape, struct record *record)
{
    library_push_keys(lua, table);
    int key = lua_gettop(lua) + 1;
    bool had_value = false;
    for (lua_Integer i = 1; lua_rawgeti(lua, key - 1, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
        bool is_value = lua_type(lua, key) != LUA_TSTRING;
        if (find_field(lua, shape, key) >= 0 || (is_value && had_value)) {
            continue;
        }
        had_value |= is_value;
        sandbox_spend(lua, 10 * (lua_Unsigned)STEPS_PER_RECORD);
        uint32_t line = origins_line(lua, origin, key);
        int meant = refuse_key(lua, shape, key, line);
        if (meant < 0) {
            record->has_strays = true;
        } else if (!value_is_given(record->fields[meant])) {
            lua_pushvalue(lua, key);
            lua_rawget(lua, table);
            set_field(lua, &record->fields[meant], line);
        }
    }
    lua_pop(lua, 2);
}

/// For a key that is not inherited, though the table at `base` may have been meant to give it.
static void warn_if_in_base(lua_State *lua, int base, const struct origin *origin, const char *key)
{
    lua_pushstring(lua, key);
    uint32_t line = origins_line(lua, origin, lua_gettop(lua));
    if (lua_istable(lua, base) && lua_rawget(lua, base) != LUA_TNIL && !lua_isfunction(lua, -1)) {
        sandbox_fault(lua, line, FSM_WARNING_SOURCE,
                      "%s is not inherited through __index; write it in each table", key);
    }
    lua_pop(lua, 1);
}

/// Fills in what a table lacks from its metatable's __index.
static void read_inherited(const struct reader *reader, int table, const struct shape *shape,
                           struct record *record)
{
    lua_State *lua = reader->lua;
    int top = lua_gettop(lua);
    if (luaL_getmetafield(lua, table, "__index") == LUA_TNIL) {
        return;
    }
    struct origin base = origins_find(lua, &reader->origins, top + 1, record->line);
    for (int i = 0; shape->keys[i]; i++) {
        if (value_is_given(record->fields[i])) {
            continue;
        }
        if (shape->inherited && i >= shape->inherited) {
            warn_if_in_base(lua, top + 1, &base, shape->keys[i]);
        } else {
            if (i < shape->positions) {
                lua_pushinteger(lua, i + 1);
            } else {
                lua_pushstring(lua, shape->keys[i]);
            }
            uint32_t line = origins_line(lua, &base, lua_gettop(lua));
            lua_gettable(lua, table);
            set_field(lua, &record->fields[i], line);
        }
    }
    lua_settop(lua, top);
}

bool value_record(const struct reader *reader, struct value value, const struct shape *shape,
                  struct record *record)
{
    lua_State *lua = reader->lua;
    if (value.type != LUA_TTABLE) {
        value_refuse(reader, value, lua_pushfstring(lua, "a table such as %s", shape->example));
        return false;
    }
    luaL_checkstack(lua, STACK_PER_TABLE, NULL);
    struct origin origin = origins_find(lua, &reader->origins, value.index, value.line);
    sandbox_spend_at(lua, origin.line, STEPS_PER_RECORD);
    *record = (struct record){.line = origin.line};
    int key = lua_gettop(lua) + 1;
    for (int i = 0; shape->keys[i]; i++) {
        lua_pushnil(lua);
        record->fields[i] = (struct value){key++, LUA_TNIL, origin.line, shape->keys[i]};
    }
    bool has_strays = false;
    for (lua_pushnil(lua); lua_next(lua, value.index); lua_settop(lua, key)) {
        int field = find_field(lua, shape, key);
        if (field >= 0) {
            set_field(lua, &record->fields[field], origins_line(lua, &origin, key));
        }
        has_strays |= field < 0;
    }
    if (has_strays) {
        read_strays(lua, value.index, &origin, shape, record);
    }
    read_inherited(reader, value.index, shape, record);
    if (value.label && !value_is_given(record->fields[0])) {
        lua_pushstring(lua, value.label);
        set_field(lua, &record->fields[0], value.line);
    }
    return true;
}

bool record_require(const struct reader *reader, const struct record *record,
                    const struct shape *shape, int field)
{
    bool is_given = value_is_given(record->fields[field]);
    if (!is_given && !record->has_strays) {
        sandbox_fault(reader->lua, record->line, FSM_ERROR_STRUCTURE,
                      "%s is missing \"%s\"; write it as %s", shape->noun, shape->keys[field],
                      shape->example);
    }
    return is_given;
}

const char *record_name(const struct reader *reader, const struct record *record,
                        const struct shape *shape)
{
    record_require(reader, record, shape, 0);
    const char *name = value_name(reader, record->fields[0]);
    return name ? name : library_undefined_name(reader->lua, record->fields[0].index);
}

/// Counts a table's keys, and says whether they are just 1 to that count.
static bool is_sequence(lua_State *lua, int table, lua_Integer *count)
{
    lua_Integer highest = 0;
    *count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        highest = key < 1 ? LUA_MAXINTEGER : key > highest ? key : highest;
        ++*count;
    }
    return highest == *count;
}

/// Whether a table that should be a list of records is itself one.
static bool is_lone_record(lua_State *lua, int table, const struct shape *shape)
{
    int top = lua_gettop(lua);
    int first = lua_rawgeti(lua, table, 1);
    bool is_lone = shape->positions && first == LUA_TSTRING;
    for (int i = shape->positions; first == LUA_TNIL && shape->keys[i]; i++) {
        lua_pushstring(lua, shape->keys[i]);
        int type = lua_rawget(lua, table);
        is_lone |= type != LUA_TNIL && !(shape->is_named && type == LUA_TTABLE);
    }
    lua_settop(lua, top);
    return is_lone;
}

/// Reports how the keys of a list, which are on the stack in order, depart from 1, 2, 3...
static void refuse_keys(lua_State *lua, struct value value, struct list *list)
{
    int key = lua_gettop(lua) + 1;
    lua_Integer expected = 1;
    bool is_keyed = false;
    for (lua_Integer i = 1; i <= list->count; i++, lua_pop(lua, 1)) {
        int type = lua_rawgeti(lua, list->keys, i);
        lua_Integer position = lua_isinteger(lua, key) ? lua_tointeger(lua, key) : 0;
        uint32_t line = origins_line(lua, &list->origin, key);
        if (position > expected) {
            lua_pushinteger(lua, expected);
            sandbox_fault(lua, origins_line(lua, &list->origin, key + 1), FSM_ERROR_STRUCTURE,
                          "%s has a hole: item %lld is nil", value.key, (long long)expected);
            lua_pop(lua, 1);
            list->is_partial = true;
        } else if (type == LUA_TSTRING && list->shape->is_named && expected == 1) {
            is_keyed = true;
        } else if (position < 1) {
            sandbox_fault(
                lua, line, FSM_ERROR_STRUCTURE,
                "%s must be a list, so the key \"%.60s\" does not belong in it", value.key,
                lua_isstring(lua, key) ? lua_tostring(lua, key) : luaL_typename(lua, key));
            list->is_partial = true;
        }
        expected = position >= 1 && position < LUA_MAXINTEGER ? position + 1 : expected;
    }
    if (is_keyed) {
        sandbox_fault(lua, value.line, FSM_ERROR_STRUCTURE,
                      "%s must be a list, not keyed by name; write %s = { %s, ... }", value.key,
                      value.key, list->shape->example);
    }
}

struct list value_list(const struct reader *reader, struct value value, const struct shape *shape)
{
    lua_State *lua = reader->lua;
    struct list list = {.items = value.index, .shape = shape};
    if (value.type == LUA_TTABLE) {
        luaL_checkstack(lua, STACK_PER_TABLE, NULL);
        list.origin = origins_find(lua, &reader->origins, value.index, value.line);
        bool is_regular = is_sequence(lua, value.index, &list.count);
        sandbox_spend_at(lua, list.origin.line, (lua_Unsigned)list.count);
        if (is_lone_record(lua, value.index, shape)) {
            sandbox_fault(lua, value.line, FSM_ERROR_STRUCTURE,
                          "%s must be a list, even of one; put another { } around it", value.key);
            list.keys = -1;
            list.count = 1;
        } else if (!is_regular) {
            library_push_keys(lua, value.index);
            list.keys = lua_gettop(lua);
            refuse_keys(lua, value, &list);
        }
    } else if (value_is_given(value)) {
        value_refuse(reader, value, lua_pushfstring(lua, "a list such as { %s }", shape->example));
        list.is_partial = true;
    }
    list.top = lua_gettop(lua);
    return list;
}

bool list_next(const struct reader *reader, struct list *list, struct value *item)
{
    lua_State *lua = reader->lua;
    int key = list->top + 1;
    while (list->visited < list->count) {
        lua_settop(lua, list->top);
        list->visited++;
        if (list->keys < 0) {
            *item = (struct value){list->items, LUA_TTABLE, list->origin.line, list->shape->noun};
            return true;
        }
        if (list->keys) {
            lua_rawgeti(lua, list->keys, list->visited);
        } else {
            lua_pushinteger(lua, list->visited);
        }
        lua_pushvalue(lua, key);
        int type = lua_rawget(lua, list->items);
        uint32_t line = origins_line(lua, &list->origin, key);
        *item = (struct value){key + 1, type, line, list->shape->noun};
        sandbox_spend_at(lua, line, type == LUA_TTABLE ? 1 : 10 * STEPS_PER_RECORD);
        if (lua_isinteger(lua, key)) {
            return true;
        }
        if (list->shape->is_named && lua_type(lua, key) == LUA_TSTRING && type == LUA_TTABLE) {
            item->label = lua_tostring(lua, key);
            return true;
        }
        list->is_partial = true;
    }
    return false;
}

const char **value_names(const struct reader *reader, struct value value)
{
    static const struct shape shape = {"a name", "\"Idle\""};
    if (!value_is_given(value)) {
        return NULL;
    }
    bool is_list = value.type == LUA_TTABLE;
    struct list list = is_list ? value_list(reader, value, &shape) : (struct list){0};
    const char **names =
        lua_newuserdatauv(reader->lua, (size_t)(list.count + 2) * sizeof *names, 0);
    list.top = lua_gettop(reader->lua);
    const char **next = names;
    for (struct value item = value; is_list ? list_next(reader, &list, &item) : next == names;) {
        if (!(*next++ = value_name(reader, item))) {
            return NULL;
        }
    }
    *next = NULL;
    return names;
}
