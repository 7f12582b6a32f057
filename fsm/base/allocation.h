// Allocation through an fsm_allocator, and arrays that grow.
#ifndef FSM_BASE_ALLOCATION_H
#define FSM_BASE_ALLOCATION_H

#include <botwright/fsm/base.h>

/// An allocator that remembers having failed, so that a long job can check once, at its end.
struct heap {
    fsm_allocator allocator;
    bool exhausted;
};

/// Zeroed memory for `count` things, or NULL. A count of 0 still gives a block.
void *heap_take(struct heap *heap, size_t count, size_t size);
void heap_free(const struct heap *heap, void *block);

#define ARRAY_OF(type)            \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/// Adds `n` zeroed items to an ARRAY_OF and gives the first, or NULL. Earlier items may move.
#define ARRAY_GROW(heap, array, n)                                                            \
    ((array)->items = heap_grow(heap, (array)->items, &(array)->count, &(array)->capacity, n, \
                                sizeof *(array)->items),                                      \
     (heap)->exhausted ? NULL : &(array)->items[(array)->count - (n)])

void *heap_grow(struct heap *heap, void *items, uint32_t *count, uint32_t *capacity, size_t more,
                size_t size);

static inline size_t align_up(size_t offset, size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

#endif
