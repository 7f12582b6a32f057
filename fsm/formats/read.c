// From a file of any format to a machine.
#include "fsm/formats/allocator.h"
#include "fsm/formats/path.h"
#include "fsm/formats/readers.h"
#include "fsm/formats/scxml/files.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct source {
    char *text;
    size_t size;
};

static fsm_status refuse(fsm_error *error, fsm_status status, const char *path, const char *cause)
{
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s: cannot read it: %s", path, cause);
    }
    return status;
}

/// Reads to the end, which for a pipe cannot be known beforehand. The caller frees the text.
static fsm_status read_source(const char *path, fsm_allocator allocator, struct source *source,
                              fsm_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refuse(error, file_status(errno), path, strerror(errno));
    }
    fsm_status status = FSM_OK;
    for (size_t room = 1 << 16; status == FSM_OK && !feof(file); room *= 2) {
        char *grown = allocator_resize(allocator, source->text, room + 1);
        if (!grown) {
            status = refuse(error, FSM_ERROR_MEMORY, path, "out of memory");
            break;
        }
        source->text = grown;
        source->size += fread(grown + source->size, 1, room + 1 - source->size, file);
        bool is_image = fsm_is_image(source->text, source->size);
        if (ferror(file)) {
            status = refuse(error, file_status(errno), path, strerror(errno));
        } else if (source->size > (is_image ? FSM_MAX_IMAGE : FSM_MAX_SOURCE)) {
            status = refuse(error, FSM_ERROR_LIMIT, path,
                            is_image ? "it has more than 256 MiB" : "it has more than 64 MiB");
        }
    }
    fclose(file);
    return status;
}

/// Lua cannot begin with "<". Before it may come a byte-order mark, and the zeros of UTF-16.
static bool is_chart(const char *path, struct source source)
{
    static const char lead[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF";
    size_t i = 0;
    while (i < source.size && memchr(lead, source.text[i], sizeof lead)) {
        i++;
    }
    return has_extension(path, ".scxml") || (i < source.size && source.text[i] == '<');
}

static fsm_status build(const char *path, struct source source, const fsm_load_options *options,
                        fsm_machine **machine, fsm_error *error)
{
    fsm_builder *builder = fsm_builder_create(&(fsm_builder_options){options->allocator});
    fsm_builder_bind(builder, options->bindings);
    if (gem_is_path(path)) {
        gem_read_file(builder, path, options);
    } else if (is_chart(path, source)) {
        struct files files = {.is_self_contained = options->self_contained};
        read_scxml(builder, &files, path, source.text, source.size);
    } else if (gem_is_text(source.text, source.size)) {
        fsm_builder_read_gem(builder, path, source.text, source.size, options);
    } else {
        read_lua(builder, options, path, source.text, source.size);
    }
    fsm_status status = fsm_builder_finish(builder, machine, error);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; options->fault && i < count; i++) {
        options->fault(&faults[i], options->user);
    }
    fsm_builder_destroy(builder);
    return status;
}

static fsm_status load(const char *path, struct source source, fsm_load_options options,
                       fsm_machine **machine, fsm_error *error)
{
    fsm_error failure;
    options.copy = true;
    fsm_status status = fsm_machine_load(source.text, source.size, &options, machine, &failure);
    if (status != FSM_OK && error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%.200s: %.300s", path, failure.message);
    }
    return status;
}

fsm_status fsm_machine_read(const char *path, const fsm_load_options *options,
                            fsm_machine **machine, fsm_error *error)
{
    fsm_load_options given = options ? *options : (fsm_load_options){0};
    fsm_bindings bindings = given.bindings ? *given.bindings : (fsm_bindings){0};
    bindings.language = bindings.language ? bindings.language : fsm_scxml_language();
    given.bindings = &bindings;
    struct source source = {0};
    *machine = NULL;
    // Which file a Gem path stands for depends on the roots, so that reader opens it.
    fsm_status status =
        gem_is_path(path) ? FSM_OK : read_source(path, given.allocator, &source, error);
    if (status == FSM_OK) {
        // By its name too, so that an image damaged at its start is not taken for bad Lua.
        bool is_image = fsm_is_image(source.text, source.size) || has_extension(path, ".fsmbin");
        status = is_image ? load(path, source, given, machine, error)
                          : build(path, source, &given, machine, error);
    }
    allocator_free(given.allocator, source.text);
    return status;
}

bool fsm_file_is_gem(const char *path)
{
    fsm_allocator allocator = {0};
    struct source source = {0};
    bool is_gem =
        gem_is_path(path) || (read_source(path, allocator, &source, NULL) == FSM_OK &&
                              !is_chart(path, source) && gem_is_text(source.text, source.size));
    allocator_free(allocator, source.text);
    return is_gem;
}
