#include "tests/support/meter.h"

#include <stdlib.h>

union header {
    size_t size;
    max_align_t alignment;
};

static void *resize(void *block, size_t size, void *user)
{
    struct meter *meter = user;
    union header *old = block ? (union header *)block - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    if (size == 0) {
        meter->in_use -= old_size;
        free(old);
        return NULL;
    }
    union header *header =
        ++meter->calls == meter->fail_at ? NULL : realloc(old, sizeof *old + size);
    if (!header) {
        return NULL;
    }
    meter->in_use += size - old_size;
    header->size = size;
    return header + 1;
}

fsm_allocator metered_by(struct meter *meter)
{
    return (fsm_allocator){resize, meter};
}
