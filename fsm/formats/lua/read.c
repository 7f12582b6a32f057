// Reading a .fsm file: run it in a sandbox, then describe what it returns to the builder.
#include "base/utf8.h"
#include "fsm/formats/lua/library.h"
#include "fsm/formats/lua/to_builder.h"
#include "fsm/formats/readers.h"

#include <botwright/fsm/formats.h>

#include <string.h>

struct job {
    fsm_builder *builder;
    const char *file;
    const char *text;
    size_t size;
    struct origins origins;
};

static bool starts_with(const struct job *job, const char *prefix)
{
    return job->size >= strlen(prefix) && memcmp(job->text, prefix, strlen(prefix)) == 0;
}

static void skip(struct job *job, size_t size)
{
    job->text += size;
    job->size -= size;
}

/// Passes a byte order mark and a #! line, as Lua does in a file, but keeps the line break.
static void skip_preamble(struct job *job)
{
    skip(job, utf8_mark_length(job->text, job->size));
    if (starts_with(job, "#")) {
        while (job->size && *job->text != '\n' && *job->text != '\r') {
            skip(job, 1);
        }
    }
}

static void check_encoding(lua_State *lua, const struct job *job)
{
    if (looks_like_utf16(job->text, job->size)) {
        sandbox_stop(lua, 1, FSM_ERROR_SOURCE, "the file is in UTF-16 or UTF-32; save it as UTF-8");
    }
    if (starts_with(job, LUA_SIGNATURE)) {
        sandbox_stop(lua, 1, FSM_ERROR_SOURCE, "the file is Lua bytecode; only text is read");
    }
}

static int run(lua_State *lua)
{
    struct job *job = lua_touserdata(lua, 1);
    if (job->size > FSM_MAX_SOURCE) {
        sandbox_stop(lua, 0, FSM_ERROR_LIMIT, "the file has more than 64 MiB");
    }
    skip_preamble(job);
    check_encoding(lua, job);
    library_open(lua);
    origins_load(lua, &job->origins, job->text, job->size);
    sandbox_start_budget(lua);
    lua_call(lua, 0, 1);
    sandbox_extend_time(lua);
    reader_describe_machine(&(struct reader){lua, &job->origins, job->builder, job->file});
    return 0;
}

void read_lua(fsm_builder *builder, fsm_allocator allocator, const char *file, const char *text,
              size_t size)
{
    if (builder) {
        struct job job = {builder, file, size ? text : "", size};
        sandbox_run(builder, allocator, file, size, run, &job);
        origins_free(&job.origins, allocator);
    }
}

void fsm_builder_read_lua(fsm_builder *builder, const char *file, const char *text, size_t size)
{
    read_lua(builder, (fsm_allocator){0}, file, text, size);
}
