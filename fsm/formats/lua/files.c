// Running the files of a machine. All share one Lua state, and so its limits.
#include "fsm/formats/lua/files.h"

#include "base/utf8.h"
#include "fsm/formats/lua/library.h"
#include "fsm/formats/path.h"

#include <botwright/fsm/formats.h>

#include <stdio.h>
#include <sys/stat.h>

#define MAX_USES 1000
#define MAX_USE_DEPTH 32
#define MAX_USED_SIZE ((size_t)8 << 20) // small, since no limit on time can cut compiling short

struct file_text {
    const char *start;
    size_t size;
};

static bool starts_with(struct file_text text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static struct file_text after(struct file_text text, size_t size)
{
    return (struct file_text){text.start + size, text.size - size};
}

/// Passes a byte order mark and a #! line, as Lua does in a file, but keeps the line break.
static struct file_text after_preamble(struct file_text text)
{
    text = after(text, utf8_mark_length(text.start, text.size));
    if (starts_with(text, "#")) {
        while (text.size && *text.start != '\n' && *text.start != '\r') {
            text = after(text, 1);
        }
    }
    return text;
}

/// Pushes a file as a function with globals of its own. `offset` is added to its lines.
static void compile(struct reader *reader, struct file_text text, uint32_t offset)
{
    lua_State *lua = reader->lua;
    text = after_preamble(text);
    if (looks_like_utf16(text.start, text.size)) {
        sandbox_stop(lua, offset + 1, FSM_ERROR_SOURCE,
                     "the file is in UTF-16 or UTF-32; save it as UTF-8");
    }
    if (starts_with(text, LUA_SIGNATURE)) {
        sandbox_stop(lua, offset + 1, FSM_ERROR_SOURCE,
                     "the file is Lua bytecode; only text is read");
    }
    library_open(lua);
    origins_load(lua, &reader->origins, text.start, text.size, offset);
}

static struct value call(lua_State *lua, int argument_count, uint32_t offset)
{
    lua_call(lua, argument_count, 1);
    // Until another file runs nothing is collected, so the strings that are read stay where they
    // are.
    lua_gc(lua, LUA_GCSTOP);
    if (lua_isnil(lua, -1)) {
        sandbox_stop(
            lua, offset + 1, FSM_ERROR_SOURCE,
            "the file returns no table; write return { initialState = ..., states = ... }");
    }
    return (struct value){lua_gettop(lua), lua_type(lua, -1), offset + 1, "what the file returns"};
}

struct value run_outermost(struct reader *reader, const char *text, size_t size)
{
    if (size > FSM_MAX_SOURCE) {
        sandbox_stop(reader->lua, 0, FSM_ERROR_LIMIT, "the file has more than 64 MiB");
    }
    compile(reader, (struct file_text){size ? text : "", size}, 0);
    sandbox_start_budget(reader->lua);
    struct value result = call(reader->lua, 0, 0);
    sandbox_extend_time(reader->lua);
    return result;
}

// Sub-machines

static _Noreturn void refuse(const struct reader *reader, struct value path, fsm_status status,
                             const char *cause)
{
    lua_State *lua = reader->lua;
    sandbox_stop(
        lua, path.line, status,
        lua_pushfstring(lua, "cannot use \"%s\": %s", lua_tostring(lua, path.index), cause));
}

/// Pushes the path by which to open the file. Only what is named as a machine is read, so that no
/// message can quote from any other file.
static const char *push_path(const struct reader *reader, struct value path)
{
    lua_State *lua = reader->lua;
    const char *user = reader->source->file;
    lua_pushlstring(lua, user, (size_t)folder_length(user));
    const char *written = luaL_gsub(lua, lua_tostring(lua, path.index), "\\", "/");
    if (*written == '/' || written[1] == ':') {
        refuse(reader, path, FSM_ERROR_FILE, "give its path from the folder of this file");
    }
    if (!has_extension(written, ".fsm")) {
        refuse(reader, path, FSM_ERROR_FILE, "a sub-machine's file must be named .fsm");
    }
    lua_concat(lua, 2);
    reader_keep(reader);
    return lua_tostring(lua, -1);
}

static void check_limits(struct reader *reader, struct value path, const struct stat *info)
{
    int depth = 0;
    for (const struct source *user = reader->source; user; user = user->user, depth++) {
        struct stat other;
        if (user->file && stat(user->file, &other) == 0 && other.st_dev == info->st_dev &&
            other.st_ino == info->st_ino) {
            refuse(reader, path, FSM_ERROR_STRUCTURE, "it would then contain itself");
        }
    }
    const char *limit =
        depth > MAX_USE_DEPTH                    ? "sub-machines are nested more than 32 deep"
        : ++reader->sub_machine_count > MAX_USES ? "a machine can use at most 1000 sub-machines"
        : (size_t)info->st_size > MAX_USED_SIZE - reader->sub_machine_size
            ? "the sub-machines' files, counted at each use, come to more than 8 MiB"
            : NULL;
    if (limit) {
        refuse(reader, path, FSM_ERROR_LIMIT, limit);
    }
    reader->sub_machine_size += (size_t)info->st_size;
}

/// Looks before it opens, since to open a pipe may wait. Lua raises no error while the file is
/// open.
static struct file_text push_text(struct reader *reader, struct value path, const char *file)
{
    struct stat info;
    if (stat(file, &info) != 0) {
        refuse(reader, path, file_status(errno), strerror(errno));
    }
    if (!S_ISREG(info.st_mode)) {
        refuse(reader, path, FSM_ERROR_FILE, "it is not a regular file");
    }
    check_limits(reader, path, &info);
    char *text = lua_newuserdatauv(reader->lua, (size_t)info.st_size, 0);
    reader_keep(reader);
    FILE *in = fopen(file, "rb");
    if (!in) {
        refuse(reader, path, file_status(errno), strerror(errno));
    }
    size_t size = fread(text, 1, (size_t)info.st_size, in);
    int cause = ferror(in) ? errno : 0;
    fclose(in);
    if (cause) {
        refuse(reader, path, file_status(cause), strerror(cause));
    }
    return (struct file_text){text, size};
}

static const char *push_via(const struct reader *reader, uint32_t line)
{
    fsm_place place = reader_place(reader, line);
    const char *via =
        lua_pushfstring(reader->lua, "used at %s:%I%s%s", place.file ? place.file : "",
                        (lua_Integer)place.line, place.via ? ", " : "", place.via ? place.via : "");
    reader_keep(reader);
    return via;
}

struct value run_sub_machine(struct reader *reader, struct value path, struct value arguments,
                             struct source *source)
{
    lua_State *lua = reader->lua;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    source->file = push_path(reader, path);
    if (reader->options->includes) {
        reader->options->includes(source->file, reader->options->user);
    }
    struct file_text text = push_text(reader, path, source->file);
    uint32_t offset = sandbox_add_file(lua, source->file, push_via(reader, path.line), text.size);
    compile(reader, text, offset);
    if (value_is_given(arguments)) {
        lua_pushvalue(lua, arguments.index);
    }
    return call(lua, value_is_given(arguments), offset);
}
