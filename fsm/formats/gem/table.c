#include "fsm/formats/gem/table.h"

#include <string.h>

/// The slot that has the name, or the empty one where it belongs.
static uint32_t *find_slot(const struct gem_table *table, const char *name)
{
    uint32_t hash = 2166136261U; // FNV-1a
    for (const char *c = name; *c; c++) {
        hash = (hash ^ (table->exact ? (unsigned char)*c : gem_fold(*c))) * 16777619U;
    }
    for (hash ^= hash >> 16;; hash++) {
        uint32_t *slot = &table->slots[hash & (2 * table->capacity - 1)];
        const char *known = *slot ? table->names[*slot - 1] : NULL;
        if (!known || (table->exact ? strcmp(known, name) == 0 : gem_same(known, name))) {
            return slot;
        }
    }
}

static void put(struct gem_table *table, const char *name, void *record)
{
    table->names[table->count] = name;
    table->records[table->count] = record;
    *find_slot(table, name) = ++table->count;
}

static bool grow(struct gem_reader *reader, struct gem_table *table)
{
    struct gem_table grown = {table->exact, .capacity = table->capacity ? 2 * table->capacity : 8};
    grown.names = gem_take(reader, sizeof *grown.names * grown.capacity);
    grown.records = gem_take(reader, sizeof *grown.records * grown.capacity);
    grown.slots = gem_take(reader, sizeof *grown.slots * grown.capacity * 2);
    if (!grown.names || !grown.records || !grown.slots) {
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
    uint32_t slot = table->count ? *find_slot(table, name) : 0;
    return slot ? table->records[slot - 1] : NULL;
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
