// What the passes over a Gem file share: memory, a budget of work, places, faults and tables of
// names.
#ifndef FSM_FORMATS_GEM_CONTEXT_H
#define FSM_FORMATS_GEM_CONTEXT_H

#include "base/c_locale.h"

#include <botwright/fsm/formats.h>

#define GEM_MAX_DEPTH 64 ///< Of includes, macro calls and other instructions within one another.
#define GEM_MAX_FILES 20000
#define GEM_MAX_CALLS 500000
#define GEM_MAX_ARGUMENTS 100
#define GEM_MAX_NODES 2000000
#define GEM_MAX_NESTING 200 ///< Of blocks.
#define GEM_MAX_EDGES 1000000
#define GEM_MAX_ERRORS 100
#define GEM_MAX_WARNINGS 1000

struct gem_text {
    const char *start;
    size_t size;
};

/// For "%.*s" in a message.
#define GEM_EXCERPT(text) (int)((text).size < 80 ? (text).size : 80), (text).start

struct gem_file {
    const char *name;     ///< For messages.
    const char *resource; ///< Its path from the roots.
    const char *identity; ///< Its path on disk, with no link in it.
    struct gem_text text;
};

struct gem_place {
    const struct gem_origin *origin;
    uint32_t line;
};

/// One insertion of a file, or of a macro's body.
struct gem_origin {
    const struct gem_file *file; ///< Where the text is written.
    const char *macro;           ///< NULL for a whole file.
    struct gem_place cause;      ///< The include or the call. It has no origin for the first file.
};

struct gem_reader {
    fsm_builder *builder;
    const char *name; ///< Of the first file.
    fsm_allocator allocator;
    struct gem_chunk *chunks;
    size_t spent;
    uint32_t files, definitions, calls, nodes;
    uint32_t errors, warnings;
    char causes[1024];
    bool stopped; ///< By a fault after which nothing more can be read or told.
};

/// Frees all that was taken from it.
void gem_reader_close(struct gem_reader *reader);

/// Zeroed memory that lasts as long as the reader. Without any, it stops the reader and gives NULL.
void *gem_take(struct gem_reader *reader, size_t size);

/// A copy with a terminator, in such memory.
char *gem_copy(struct gem_reader *reader, struct gem_text text);

/// Counts work as so many bytes of text. At FSM_MAX_SOURCE it stops the reader and gives false.
bool gem_spend(struct gem_reader *reader, struct gem_place place, size_t bytes);

/// Adds a fault, followed by the includes and calls that led to its place.
void gem_fault(struct gem_reader *reader, struct gem_place place, fsm_status status,
               const char *format, ...) FSM_PRINTF(4, 5);

/// The same, and stops the reader. Gives false.
bool gem_stop(struct gem_reader *reader, struct gem_place place, fsm_status status,
              const char *format, ...) FSM_PRINTF(4, 5);

/// Its `via` lasts until the next call, or the next fault.
fsm_place gem_builder_place(struct gem_reader *reader, struct gem_place place);

/// Only ASCII has case here, whatever the locale.
static inline unsigned char gem_fold(char c)
{
    return (unsigned char)c_tolower((unsigned char)c);
}

/// Whether they are the same but for case.
bool gem_same(const char *a, const char *b);

// Records by name, in a reader's memory.

/// All zeros is an empty one that ignores case.
struct gem_table {
    bool exact;
    uint32_t count, capacity;
    const char **names; ///< As they were first spelt, in the order of their coming.
    void **records;     ///< In the same order.
    uint32_t *buckets;  ///< By hash: 1 + an index into `names` and `records`, or 0.
};

/// The record of that name, or NULL.
void *gem_table_find(const struct gem_table *table, const char *name);

/// The same, but makes a zeroed one of `size` bytes if there is none. The name is not copied. NULL
/// when out of memory.
void *gem_table_add(struct gem_reader *reader, struct gem_table *table, const char *name,
                    size_t size);

#endif
