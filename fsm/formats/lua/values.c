// Names, choices and numbers.
#include "fsm/formats/lua/values.h"

#include "fsm/formats/lua/library.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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

/// The size of the UTF-8 character that starts a terminated string, or 0 if none does.
static size_t character_size(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80) {
        return 1;
    }
    size_t size = *text >= 0xf8 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 0;
    uint32_t code = *text & 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if (text[i] >> 6 != 2) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fU);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0x1b ? size : 0;
}

static const char *flaw_of_name(const char *name, size_t size)
{
    if (size == 0 || size > FSM_MAX_NAME) {
        return size ? "is longer than 255 bytes" : "is empty";
    }
    const unsigned char *end = (const unsigned char *)name + size;
    for (const unsigned char *at = (const unsigned char *)name; at < end; at += size) {
        if (*at < ' ' || *at == 0x7f) {
            return "holds a control character";
        }
        size = character_size(at);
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
