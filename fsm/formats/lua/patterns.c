// Counting the work of string patterns. Lua's matcher can backtrack for years without running an
// instruction, and cannot be interrupted. So each search is rehearsed here, where every step is
// counted, and Lua then does the real one. A malformed pattern is left for Lua to complain of.
#include "fsm/formats/lua/library.h"

#include <ctype.h>
#include <string.h>

#define MAX_CAPTURES 32 // Lua refuses more, and deeper recursion
#define MAX_RECURSION 200
#define STEPS_PER_BILL 4096

struct rehearsal {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern_end;
    size_t steps; ///< Not yet paid for.
    int depth;
    int capture_count;
    struct capture {
        const char *start, *end; ///< No end while it is open.
        bool is_position;
    } captures[MAX_CAPTURES];
};

static void take_steps(struct rehearsal *search, size_t steps)
{
    search->steps += 2 * steps; // once here and once in Lua
    if (search->steps >= STEPS_PER_BILL) {
        sandbox_spend(search->lua, search->steps);
        search->steps = 0;
    }
}

/// Whether `c` matches what follows a percent sign.
static bool is_in_class(unsigned char c, unsigned char class)
{
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *letter = class ? strchr(letters, tolower(class)) : NULL;
    if (tolower(class) == 'z') {
        return !c != !!isupper(class);
    }
    return letter ? !!tests[letter - letters](c) != !!isupper(class) : c == class;
}

/// Whether `c` is in the set that runs from the bracket at `set` to just before `end`.
static bool is_in_set(unsigned char c, const char *set, const char *end)
{
    const unsigned char *close = (const unsigned char *)end - 1;
    bool is_inverse = set[1] == '^';
    bool is_in = false;
    for (const unsigned char *at = (const unsigned char *)set + 1 + is_inverse;
         at < close && !is_in; at++) {
        if (*at == '%') {
            is_in = is_in_class(c, *++at);
        } else if (at[1] == '-' && at + 2 < close) {
            is_in = at[0] <= c && c <= at[2];
            at += 2;
        } else {
            is_in = *at == c;
        }
    }
    return is_in != is_inverse;
}

/// The end of the item for one character that starts at `item`, or NULL if it has none.
static const char *item_end(const struct rehearsal *search, const char *item)
{
    const char *end = search->pattern_end;
    if (*item != '[') {
        return *item != '%' ? item + 1 : item + 1 < end ? item + 2 : NULL;
    }
    const char *first = item + 1 + (item[1] == '^');
    for (const char *at = first; at < end; at += *at == '%' && at + 1 < end ? 2 : 1) {
        if (*at == ']' && at > first) {
            return at + 1;
        }
    }
    return NULL;
}

static bool accepts(struct rehearsal *search, const char *at, const char *item, const char *end)
{
    take_steps(search, (size_t)(end - item));
    if (at == search->subject_end) {
        return false;
    }
    return *item == '['   ? is_in_set((unsigned char)*at, item, end)
           : *item == '%' ? is_in_class((unsigned char)*at, (unsigned char)item[1])
                          : *item == '.' || *item == *at;
}

static const char *match(struct rehearsal *search, const char *at, const char *pattern);

/// Matches an item with the quantifier at `end`, and the rest of the pattern.
static const char *match_repeats(struct rehearsal *search, const char *at, const char *item,
                                 const char *end)
{
    const char *found = NULL;
    if (*end == '-') {
        while (!(found = match(search, at, end + 1)) && accepts(search, at, item, end)) {
            at++;
        }
        return found;
    }
    ptrdiff_t count = 0;
    while ((*end != '?' || count == 0) && accepts(search, at + count, item, end)) {
        count++;
    }
    for (; !found && count >= (*end == '+'); count--) {
        found = match(search, at + count, end + 1);
    }
    return found;
}

static const char *open_capture(struct rehearsal *search, const char *at, const char *pattern)
{
    if (search->capture_count == MAX_CAPTURES) {
        return NULL;
    }
    bool is_position = pattern[1] == ')';
    search->captures[search->capture_count++] =
        (struct capture){at, is_position ? at : NULL, is_position};
    const char *found = match(search, at, pattern + 1 + is_position);
    search->capture_count--;
    return found;
}

static const char *close_capture(struct rehearsal *search, const char *at, const char *pattern)
{
    for (int i = search->capture_count; i-- > 0;) {
        if (!search->captures[i].end) {
            search->captures[i].end = at;
            const char *found = match(search, at, pattern + 1);
            search->captures[i].end = NULL;
            return found;
        }
    }
    return NULL;
}

static const char *skip_capture(struct rehearsal *search, const char *at, int index)
{
    if (index < 0 || index >= search->capture_count || !search->captures[index].end ||
        search->captures[index].is_position) {
        return NULL;
    }
    struct capture capture = search->captures[index];
    size_t size = (size_t)(capture.end - capture.start);
    take_steps(search, size / 16);
    bool fits = size <= (size_t)(search->subject_end - at);
    return fits && memcmp(at, capture.start, size) == 0 ? at + size : NULL;
}

static const char *skip_balanced(struct rehearsal *search, const char *at, char open, char close)
{
    if (at == search->subject_end || *at != open) {
        return NULL;
    }
    for (int depth = 1; ++at < search->subject_end;) {
        take_steps(search, 1);
        depth += *at == close ? -1 : *at == open;
        if (depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

/// Matches %b, %f or a back reference, and moves `*pattern` past it.
static const char *skip_special(struct rehearsal *search, const char *at, const char **pattern)
{
    const char *rest = *pattern + 2;
    if (rest[-1] == 'b' && search->pattern_end - rest >= 2) {
        *pattern = rest + 2;
        return skip_balanced(search, at, rest[0], rest[1]);
    }
    if (rest[-1] == 'f' && *rest == '[' && (*pattern = item_end(search, rest))) {
        take_steps(search, (size_t)(*pattern - rest));
        unsigned char before = at > search->subject ? (unsigned char)at[-1] : 0;
        bool is_edge =
            !is_in_set(before, rest, *pattern) && is_in_set((unsigned char)*at, rest, *pattern);
        return is_edge ? at : NULL;
    }
    *pattern = rest;
    return skip_capture(search, at, rest[-1] - '1');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *match_items(struct rehearsal *search, const char *at, const char *pattern)
{
    while (at && pattern < search->pattern_end) {
        take_steps(search, 1);
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(search, at, pattern);
        }
        if (*pattern == '$' && pattern + 1 == search->pattern_end) {
            return at == search->subject_end ? at : NULL;
        }
        if (*pattern == '%' && is_one_of(pattern[1], "bf0123456789")) {
            at = skip_special(search, at, &pattern);
            continue;
        }
        const char *end = item_end(search, pattern);
        if (!end) {
            take_steps(search, (size_t)(search->pattern_end - pattern));
            return NULL;
        }
        if (!is_one_of(*end, "?*+-")) {
            at = accepts(search, at, pattern, end) ? at + 1 : NULL;
            pattern = end;
        } else if (*end == '+' || accepts(search, at, pattern, end)) {
            return match_repeats(search, at, pattern, end);
        } else {
            pattern = end + 1;
        }
    }
    return at;
}

/// Returns where a match of the pattern's rest ends, or NULL.
static const char *match(struct rehearsal *search, const char *at, const char *pattern)
{
    take_steps(search, 1);
    if (++search->depth > MAX_RECURSION) {
        luaL_error(search->lua, "pattern too complex");
    }
    const char *found = match_items(search, at, pattern);
    search->depth--;
    return found;
}

/// Pays for finding up to `most` matches of the second argument in the first, from position
/// `start`. Returns how many there are.
static lua_Integer rehearse(lua_State *lua, lua_Integer start, lua_Integer most, bool may_anchor)
{
    size_t size;
    size_t pattern_size;
    const char *subject = luaL_checklstring(lua, 1, &size);
    const char *pattern = luaL_checklstring(lua, 2, &pattern_size);
    struct rehearsal search = {lua, subject, subject + size, pattern + pattern_size};
    bool is_anchored = may_anchor && *pattern == '^';
    lua_Integer length = (lua_Integer)size;
    lua_Integer at = start > 0 ? start - 1 : start == 0 || start < -length ? 0 : length + start;
    lua_Integer count = 0;
    const char *last = NULL;
    while (at <= length && count < most) {
        const char *found = match(&search, subject + at, pattern + is_anchored);
        if (found && found != last) {
            last = found;
            at = found - subject;
            count++;
        } else {
            at++;
        }
        if (is_anchored) {
            break;
        }
    }
    sandbox_spend(lua, search.steps);
    return count;
}

static int counted_match(lua_State *lua)
{
    rehearse(lua, luaL_optinteger(lua, 3, 1), 1, true);
    return library_call_original(lua);
}

/// A plain search is quick enough, as strings are short.
static int counted_find(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    luaL_checkstring(lua, 2);
    return lua_toboolean(lua, 4) ? library_call_original(lua) : counted_match(lua);
}

static int counted_gmatch(lua_State *lua)
{
    rehearse(lua, luaL_optinteger(lua, 3, 1), LUA_MAXINTEGER, false);
    return library_call_original(lua);
}

static int counted_gsub(lua_State *lua)
{
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                     "string/function/table");
    lua_Integer count = rehearse(lua, 1, luaL_optinteger(lua, 4, LUA_MAXINTEGER), true);
    // A look-up may pass through a chain of up to 2000 metatables.
    lua_Unsigned each = lua_isstring(lua, 3) ? lua_rawlen(lua, 3) : 1;
    if (lua_istable(lua, 3) && lua_getmetatable(lua, 3)) {
        lua_pop(lua, 1);
        each = 2000;
    }
    sandbox_spend(lua, (lua_Unsigned)count * each);
    return library_call_original(lua);
}

const luaL_Reg library_patterns[] = {
    {"find", counted_find},
    {"gmatch", counted_gmatch},
    {"gsub", counted_gsub},
    {"match", counted_match},
    {0},
};
