// Running Lua within limits on memory, work and time, and turning its errors into faults.
#include "fsm/formats/lua/sandbox.h"

#include "base/c_locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

_Static_assert(LUA_VERSION_NUM == 504, "the tags and the rewriter rely on how Lua 5.4 works");

#define MAX_MEMORY ((size_t)256 << 20)
#define MEMORY_PER_SOURCE_BYTE 16
#define MAX_STEPS 60000000
#define MAX_FAULTS 1000
#define MOST_LINES(size) ((size) + 2) // the rewriter adds one

// Short strings keep every instruction short, even one that compares or joins them.
#define MAX_STRING ((size_t)64 << 10)
#define STRING_HEADER 64

// The backstop, for steps that take far longer than most.
#define MAX_SECONDS 1.3
#define EXTRA_SECONDS 0.4

#define STEPS_PER_HOOK 100
#define STEPS_PER_CALL 8
#define STEPS_PER_BLOCK 8
#define BYTES_PER_STEP 128

// The name that code is loaded under, by which its line is found in Lua's frames and messages. A
// further file's goes on with its offset: "fsm+120".
#define CHUNK "fsm"

struct further_file {
    const char *name, *via;
    uint32_t offset;
};

struct sandbox {
    fsm_builder *builder;
    fsm_allocator allocator;
    const char *file;
    struct vector further_files;
    size_t line_count; ///< The files so far have no more.
    size_t memory_left;
    size_t table_size; ///< Of the block that Lua asks for, which the tag follows.
    lua_Unsigned steps_left;
    double deadline;   ///< In this thread's processor time.
    double next_check; ///< By the wall clock, which is much cheaper to read.
    unsigned fault_count;
    bool expects_echo;
    /// Why the run must end. Once it is set, every call and every hook raises an error.
    struct stop {
        const char *text;
        fsm_status status;
        uint32_t line;
    } stop;
};

static struct sandbox *sandbox_of(lua_State *lua)
{
    void *sandbox;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

static void *refuse_memory(struct sandbox *sandbox, fsm_status status, const char *text)
{
    if (!sandbox->stop.text) {
        sandbox->stop = (struct stop){text, status};
    }
    return NULL;
}

/// A refusal is final. Were Lua to collect and carry on, a file could spend its time doing that.
static void *allocate(void *user, void *block, size_t old_size, size_t size)
{
    struct sandbox *sandbox = user;
    size_t held = block ? old_size : 0; // for a new block, old_size is the type of the object
    if (size == 0) {
        sandbox->memory_left += held;
        allocator_free(sandbox->allocator, block);
        return NULL;
    }
    if (!block && old_size == LUA_TSTRING && size > MAX_STRING + STRING_HEADER) {
        return refuse_memory(sandbox, FSM_ERROR_LIMIT,
                             "a string passes the limit of 64 KiB of memory");
    }
    if (size > held && (sandbox->stop.text || size - held > sandbox->memory_left)) {
        return refuse_memory(sandbox, FSM_ERROR_LIMIT,
                             "the file passes the limit of 256 MiB of memory");
    }
    bool is_table = !block && old_size == LUA_TTABLE;
    char *resized = allocator_resize(sandbox->allocator, block,
                                     size + (is_table ? sizeof(struct table_tag) : 0));
    if (!resized) {
        return refuse_memory(sandbox, FSM_ERROR_MEMORY, "out of memory");
    }
    if (is_table) {
        sandbox->table_size = size;
        memset(resized + size, 0, sizeof(struct table_tag));
    }
    sandbox->memory_left = sandbox->memory_left + held - size;
    // No error can be raised here, so a debt is only noticed at the next hook.
    size_t steps = STEPS_PER_BLOCK + size / BYTES_PER_STEP;
    sandbox->steps_left -= steps < sandbox->steps_left ? steps : sandbox->steps_left;
    return resized;
}

/// In Lua 5.4 a table's pointer is that of its block, which is never resized.
struct table_tag *sandbox_tag(lua_State *lua, int table)
{
    return (struct table_tag *)((char *)lua_topointer(lua, table) + sandbox_of(lua)->table_size);
}

void *sandbox_grow(lua_State *lua, struct vector *vector, size_t count, size_t size)
{
    if (!vector->items || count > vector->room - vector->count) {
        size_t room = vector->room + vector->room / 2 + count + 64;
        void *items = allocate(sandbox_of(lua), vector->items, vector->room * size, room * size);
        if (!items) {
            sandbox_stop(lua, 0, FSM_ERROR_MEMORY, "out of memory");
        }
        vector->items = items;
        vector->room = room;
    }
    vector->count += count;
    return (char *)vector->items + (vector->count - count) * size;
}

uint32_t sandbox_add_file(lua_State *lua, const char *file, const char *via, size_t size)
{
    struct sandbox *sandbox = sandbox_of(lua);
    struct further_file *added = sandbox_grow(lua, &sandbox->further_files, 1, sizeof *added);
    *added = (struct further_file){file, via, (uint32_t)sandbox->line_count};
    sandbox->line_count += MOST_LINES(size);
    return added->offset;
}

static fsm_place place_of(const struct sandbox *sandbox, uint32_t line)
{
    const struct further_file *files = sandbox->further_files.items;
    fsm_place place = {sandbox->file, line};
    for (size_t low = 0, high = sandbox->further_files.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (files[middle].offset < line) {
            place = (fsm_place){files[middle].name, line - files[middle].offset, files[middle].via};
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return place;
}

fsm_place sandbox_place(lua_State *lua, uint32_t line)
{
    return place_of(sandbox_of(lua), line);
}

int sandbox_compile(lua_State *lua, const char *text, size_t size, uint32_t offset)
{
    char name[32];
    snprintf(name, sizeof name, offset ? "=" CHUNK "+%u" : "=" CHUNK, offset);
    return luaL_loadbufferx(lua, text, size, name, "t");
}

uint32_t sandbox_frame_line(lua_State *lua, lua_Debug *frame)
{
    bool has_offsets = sandbox_of(lua)->further_files.count;
    if (!lua_getinfo(lua, has_offsets ? "Sl" : "l", frame) || frame->currentline <= 0) {
        return 0;
    }
    unsigned long offset = has_offsets ? strtoul(frame->short_src + strlen(CHUNK), NULL, 10) : 0;
    return (uint32_t)offset + (uint32_t)frame->currentline;
}

uint32_t sandbox_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        uint32_t line = sandbox_frame_line(lua, &frame);
        if (line) {
            return line;
        }
    }
    return 0;
}

void sandbox_stop(lua_State *lua, uint32_t line, fsm_status status, const char *text)
{
    struct stop *stop = &sandbox_of(lua)->stop;
    if (!stop->text) {
        *stop = (struct stop){text, status, line};
    }
    if (!stop->line) {
        stop->line = sandbox_line(lua);
    }
    lua_pushnil(lua);
    lua_error(lua);
    abort(); // lua_error() does not return, but is not declared so
}

bool sandbox_is_stopped(lua_State *lua)
{
    return sandbox_of(lua)->stop.text != NULL;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_overdue(struct sandbox *sandbox)
{
    double now = seconds_on(CLOCK_MONOTONIC);
    if (now < sandbox->next_check) {
        return false;
    }
    double left = sandbox->deadline - seconds_on(CLOCK_THREAD_CPUTIME_ID);
    sandbox->next_check = now + left;
    return left <= 0;
}

void sandbox_spend_at(lua_State *lua, uint32_t line, lua_Unsigned steps)
{
    struct sandbox *sandbox = sandbox_of(lua);
    if (sandbox->stop.text || steps > sandbox->steps_left) {
        sandbox_stop(lua, line, FSM_ERROR_LIMIT,
                     "the file passes the limit of 60 million instructions; does it never end?");
    }
    sandbox->steps_left -= steps;
    if (is_overdue(sandbox)) {
        sandbox_stop(lua, line, FSM_ERROR_LIMIT,
                     "the file passes the limit on processor time; does it never end?");
    }
}

void sandbox_spend(lua_State *lua, lua_Unsigned steps)
{
    sandbox_spend_at(lua, 0, steps);
}

static void count_steps(lua_State *lua, lua_Debug *event)
{
    sandbox_spend(lua, event->event == LUA_HOOKCOUNT ? STEPS_PER_HOOK : STEPS_PER_CALL);
}

void sandbox_start_budget(lua_State *lua)
{
    struct sandbox *sandbox = sandbox_of(lua);
    sandbox->steps_left = MAX_STEPS;
    sandbox->deadline = seconds_on(CLOCK_THREAD_CPUTIME_ID) + MAX_SECONDS;
    lua_sethook(lua, count_steps, LUA_MASKCOUNT | LUA_MASKCALL, STEPS_PER_HOOK);
}

void sandbox_extend_time(lua_State *lua)
{
    sandbox_of(lua)->deadline += EXTRA_SECONDS;
}

/// Whether this is the first time that the string on top of the stack, which it pops, is seen.
static bool is_news(lua_State *lua)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "faults");
    lua_pushvalue(lua, -2);
    bool is_new = lua_rawget(lua, -2) == LUA_TNIL;
    lua_pushvalue(lua, -3);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -4);
    lua_pop(lua, 3);
    return is_new;
}

void sandbox_fault(lua_State *lua, uint32_t line, fsm_status status, const char *format, ...)
{
    struct sandbox *sandbox = sandbox_of(lua);
    char text[FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    luaL_checkstack(lua, 5, NULL);
    lua_pushfstring(lua, "%I %s", (lua_Integer)line, text);
    if (!is_news(lua)) {
        return;
    }
    if (++sandbox->fault_count > MAX_FAULTS) {
        sandbox_stop(lua, line, FSM_ERROR_LIMIT, "reading stops here, after 1000 errors");
    }
    fsm_builder_add_fault(sandbox->builder, place_of(sandbox, line), status, "%s", text);
}

void sandbox_expect_echo(lua_State *lua)
{
    sandbox_of(lua)->expects_echo = true;
}

/// Takes "fsm:12: " off the front of one of Lua's messages.
static const char *split_line(const char *message, uint32_t *line)
{
    while (strncmp(message, CHUNK, strlen(CHUNK)) == 0) {
        char *colon, *end;
        unsigned long offset = strtoul(message + strlen(CHUNK), &colon, 10);
        unsigned long number = strtoul(colon + (*colon == ':'), &end, 10);
        if (*colon != ':' || strncmp(end, ": ", 2) != 0) {
            break;
        }
        *line = (uint32_t)(offset + number);
        message = end + 2;
    }
    return message;
}

static void report_failure(const struct sandbox *sandbox, lua_State *lua)
{
    fsm_builder *builder = sandbox->builder;
    struct stop stop = sandbox->stop;
    uint32_t line = stop.line || !lua ? stop.line : sandbox_line(lua);
    fsm_place place = place_of(sandbox, line);
    if (stop.text || !lua) {
        fsm_builder_add_fault(builder, place, stop.text ? stop.status : FSM_ERROR_MEMORY, "%s",
                              stop.text ? stop.text : "out of memory");
    } else if (lua_type(lua, -1) != LUA_TSTRING) {
        fsm_builder_add_fault(builder, place, FSM_ERROR_SOURCE,
                              "the file raises an error with a %s value in place of a message",
                              luaL_typename(lua, -1));
    } else if (!sandbox->expects_echo) {
        const char *message = split_line(lua_tostring(lua, -1), &line);
        fsm_builder_add_fault(builder, place_of(sandbox, line), FSM_ERROR_SOURCE, "%s", message);
    }
    fsm_builder_give_up(builder);
}

static int push_thread(lua_State *lua)
{
    lua_newthread(lua);
    return 1;
}

/// The job gets a thread of its own because a thread that fails is not unwound. Its line can then
/// be read even after a memory error, which calls no message handler.
static void run_job(struct sandbox *sandbox, lua_State *lua, lua_CFunction job, void *user)
{
    lua_pushcfunction(lua, push_thread);
    if (lua_pcall(lua, 0, 1, 0) != LUA_OK) {
        report_failure(sandbox, NULL);
        return;
    }
    lua_State *thread = lua_tothread(lua, -1);
    int results;
    lua_pushcfunction(thread, job);
    lua_pushlightuserdata(thread, user);
    if (lua_resume(thread, lua, 1, &results) != LUA_OK || sandbox->stop.text) {
        report_failure(sandbox, thread);
    }
}

void sandbox_run(fsm_builder *builder, fsm_allocator allocator, const char *file,
                 size_t source_size, lua_CFunction job, void *user)
{
    struct sandbox sandbox = {
        .builder = builder,
        .allocator = allocator,
        .file = file,
        .line_count = MOST_LINES(source_size),
        .memory_left = MAX_MEMORY + MEMORY_PER_SOURCE_BYTE * source_size,
    };
    // Lua reads numbers, orders strings and classes letters by the locale.
    locale_t callers = c_locale_enter();
    lua_State *lua = lua_newstate(allocate, &sandbox);
    if (lua) {
        run_job(&sandbox, lua, job, user);
        lua_close(lua);
    } else {
        report_failure(&sandbox, NULL);
    }
    allocator_free(allocator, sandbox.further_files.items);
    c_locale_leave(callers);
}
