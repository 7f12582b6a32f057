#include "fsm/formats/gem/reader.h"

#include "fsm/formats/allocator.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CHUNK_SIZE ((size_t)64 * 1024)
#define INNER_CAUSES 4 // Told of a long chain, besides the outermost.

struct gem_chunk {
    struct gem_chunk *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

void gem_reader_close(struct gem_reader *reader)
{
    while (reader->chunks) {
        struct gem_chunk *chunk = reader->chunks;
        reader->chunks = chunk->next;
        allocator_free(reader->allocator, chunk);
    }
}

void *gem_take(struct gem_reader *reader, size_t size)
{
    size += -size % alignof(void *);
    struct gem_chunk *chunk = reader->chunks;
    if (!chunk || chunk->size - chunk->used < size) {
        size_t room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        chunk = allocator_resize(reader->allocator, NULL, sizeof *chunk + room);
        if (!chunk) {
            gem_stop(reader, (struct gem_place){0}, FSM_ERROR_MEMORY, "out of memory");
            return NULL;
        }
        *chunk = (struct gem_chunk){.next = reader->chunks, .size = room};
        reader->chunks = chunk;
    }
    chunk->used += size;
    return memset(chunk->bytes + chunk->used - size, 0, size);
}

char *gem_copy(struct gem_reader *reader, struct gem_text text)
{
    char *copy = gem_take(reader, text.size + 1);
    return copy ? memcpy(copy, text.start, text.size) : NULL;
}

bool gem_spend(struct gem_reader *reader, struct gem_place place, size_t bytes)
{
    if (bytes > (size_t)FSM_MAX_SOURCE - reader->spent) {
        return gem_stop(reader, place, FSM_ERROR_LIMIT,
                        "the text comes to more than 64 MiB once it is expanded");
    }
    reader->spent += bytes;
    return true;
}

static void tell_causes(const struct gem_origin *origin, char *text, size_t size)
{
    size_t used = 0;
    for (int n = 0; origin && origin->cause.origin && used < size; n++) {
        struct gem_place cause = origin->cause;
        bool is_outermost = !cause.origin->cause.origin;
        if (n < INNER_CAUSES || is_outermost) {
            const char *lead = n == 0 ? "" : n > INNER_CAUSES ? ", ..., " : ", ";
            const char *file = cause.origin->file->name;
            used +=
                (size_t)(origin->macro ? snprintf(text + used, size - used,
                                                  "%sin macro \"%.80s\" called at %s:%u", lead,
                                                  origin->macro, file, cause.line)
                                       : snprintf(text + used, size - used, "%sincluded from %s:%u",
                                                  lead, file, cause.line));
        }
        origin = cause.origin;
    }
}

fsm_place gem_builder_place(struct gem_reader *reader, struct gem_place place)
{
    *reader->causes = '\0';
    tell_causes(place.origin, reader->causes, sizeof reader->causes);
    return (fsm_place){place.origin->file->name, place.line, reader->causes};
}

static void add_fault(struct gem_reader *reader, struct gem_place place, fsm_status status,
                      const char *format, va_list args)
{
    bool is_warning = status >= FSM_WARNING_UNREACHABLE;
    uint32_t *count = is_warning ? &reader->warnings : &reader->errors;
    uint32_t most = is_warning ? GEM_MAX_WARNINGS : GEM_MAX_ERRORS;
    if (reader->stopped || *count > most) {
        return;
    }
    fsm_place at = place.origin ? gem_builder_place(reader, place) : (fsm_place){reader->name, 0};
    if (++*count > most) {
        fsm_builder_add_fault(reader->builder, at, status, "there are more %s than the %u listed",
                              is_warning ? "warnings" : "errors", most);
        reader->stopped = !is_warning;
        return;
    }
    char text[1024];
    vsnprintf(text, sizeof text, format, args);
    fsm_builder_add_fault(reader->builder, at, status, "%s", text);
}

void gem_fault(struct gem_reader *reader, struct gem_place place, fsm_status status,
               const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_fault(reader, place, status, format, args);
    va_end(args);
}

bool gem_stop(struct gem_reader *reader, struct gem_place place, fsm_status status,
              const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_fault(reader, place, status, format, args);
    va_end(args);
    reader->stopped = true;
    return false;
}

bool gem_same(const char *a, const char *b)
{
    while (*a && gem_fold(*a) == gem_fold(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

bool gem_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && gem_same(dot, extension);
}
