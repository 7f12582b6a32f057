// Records by name, in a reader's memory.
#ifndef FSM_FORMATS_GEM_TABLE_H
#define FSM_FORMATS_GEM_TABLE_H

#include "fsm/formats/gem/reader.h"

/// All zeros is an empty one that ignores case.
struct gem_table {
    bool exact;
    uint32_t count, capacity;
    const char **names; ///< As they were first spelt, in the order of their coming.
    void **records;     ///< In the same order.
    uint32_t *slots;    ///< By hash: 1 + an index into those.
};

/// The record of that name, or NULL.
void *gem_table_find(const struct gem_table *table, const char *name);

/// The same, but makes a zeroed one of `size` bytes if there is none. The name is not copied. NULL
/// when out of memory.
void *gem_table_add(struct gem_reader *reader, struct gem_table *table, const char *name,
                    size_t size);

#endif
