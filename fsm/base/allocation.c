#include "fsm/base/allocation.h"

#include <stdlib.h>
#include <string.h>

static void *resize(struct heap *heap, void *block, size_t count, size_t size)
{
    const fsm_allocator *allocator = &heap->allocator;
    void *resized = NULL;
    if (count <= SIZE_MAX / size) {
        resized = allocator->resize ? allocator->resize(block, count * size, allocator->user)
                                    : realloc(block, count * size);
    }
    heap->exhausted |= !resized;
    return resized;
}

void *heap_take(struct heap *heap, size_t count, size_t size)
{
    void *block = resize(heap, NULL, count ? count : 1, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void heap_free(const struct heap *heap, void *block)
{
    if (!heap->allocator.resize) {
        free(block);
    } else if (block) {
        heap->allocator.resize(block, 0, heap->allocator.user);
    }
}

void *heap_grow(struct heap *heap, void *items, uint32_t *count, uint32_t *capacity, size_t more,
                size_t size)
{
    heap->exhausted |= more > UINT32_MAX / 4 - *count;
    if (heap->exhausted) {
        return items;
    }
    uint32_t needed = *count + (uint32_t)more;
    if (needed > *capacity || !items) {
        uint32_t room = needed < 8 ? 16 : 2 * needed;
        void *grown = resize(heap, items, room, size);
        if (!grown) {
            return items;
        }
        items = grown;
        *capacity = room;
    }
    memset((char *)items + *count * size, 0, more * size);
    *count = needed;
    return items;
}
