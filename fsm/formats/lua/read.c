// Reading a .fsm file: run it in a sandbox, then describe what it returns to the builder.
#include "fsm/formats/lua/files.h"
#include "fsm/formats/lua/to_builder.h"
#include "fsm/formats/readers.h"

struct job {
    struct reader reader;
    const char *file;
    const char *text;
    size_t size;
};

static int run(lua_State *lua)
{
    struct job *job = lua_touserdata(lua, 1);
    job->reader.lua = lua;
    reader_describe_machine(&job->reader, job->file,
                            run_outermost(&job->reader, job->text, job->size));
    return 0;
}

void read_lua(fsm_builder *builder, const fsm_load_options *options, const char *file,
              const char *text, size_t size)
{
    if (builder) {
        struct job job = {{.builder = builder, .options = options}, file, text, size};
        sandbox_run(builder, options->allocator, file, size, run, &job);
        origins_free(&job.reader.origins, options->allocator);
        allocator_free(options->allocator, job.reader.outlines.items);
    }
}

void fsm_builder_read_lua(fsm_builder *builder, const char *file, const char *text, size_t size)
{
    read_lua(builder, &(fsm_load_options){0}, file, text, size);
}
