// The memory, work budget, faults and tables of names that all passes over a Gem file use.
#include "fsm/formats/gem/context.h"

#include "base/hash.h"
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

// Tables of names.

/// The bucket that has the name, or the empty one where it belongs.
static uint32_t *find_bucket(const struct gem_table *table, const char *name)
{
    uint64_t hash = HASH_START;
    for (const char *c = name; *c; c++) {
        hash = hash_byte(hash, table->exact ? (unsigned char)*c : gem_fold(*c));
    }
    for (hash ^= hash >> 32;; hash++) {
        uint32_t *bucket = &table->buckets[hash & (2 * table->capacity - 1)];
        const char *known = *bucket ? table->names[*bucket - 1] : NULL;
        if (!known || (table->exact ? strcmp(known, name) == 0 : gem_same(known, name))) {
            return bucket;
        }
    }
}

static void put(struct gem_table *table, const char *name, void *record)
{
    table->names[table->count] = name;
    table->records[table->count] = record;
    *find_bucket(table, name) = ++table->count;
}

static bool grow(struct gem_reader *reader, struct gem_table *table)
{
    struct gem_table grown = {table->exact, .capacity = table->capacity ? 2 * table->capacity : 8};
    grown.names = gem_take(reader, sizeof *grown.names * grown.capacity);
    grown.records = gem_take(reader, sizeof *grown.records * grown.capacity);
    grown.buckets = gem_take(reader, sizeof *grown.buckets * grown.capacity * 2);
    if (!grown.names || !grown.records || !grown.buckets) {
        return false;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        put(&grown, table->names[i], table->records[i]);
    }
    *table = grown;
    return true;
}

void *gem_table_find(const struct gem_table *table, const char *name)
{
    uint32_t bucket = table->count ? *find_bucket(table, name) : 0;
    return bucket ? table->records[bucket - 1] : NULL;
}

void *gem_table_add(struct gem_reader *reader, struct gem_table *table, const char *name,
                    size_t size)
{
    void *record = gem_table_find(table, name);
    if (record || (table->count == table->capacity && !grow(reader, table))) {
        return record;
    }
    record = gem_take(reader, size);
    if (record) {
        put(table, name, record);
    }
    return record;
}
