// Allocating through the caller's fsm_allocator, and reporting that memory ran out.
#ifndef FSM_FORMATS_ALLOCATOR_H
#define FSM_FORMATS_ALLOCATOR_H

#include <botwright/fsm/base.h>

#include <errno.h>
#include <stdlib.h>

/// As realloc(), for a size above 0.
static inline void *allocator_resize(fsm_allocator allocator, void *block, size_t size)
{
    return allocator.resize ? allocator.resize(block, size, allocator.user) : realloc(block, size);
}

static inline void allocator_free(fsm_allocator allocator, void *block)
{
    if (!allocator.resize) {
        free(block);
    } else if (block) {
        allocator.resize(block, 0, allocator.user);
    }
}

/// For a file that cannot be read, given `errno`. Even opening one takes memory.
static inline fsm_status file_status(int cause)
{
    return cause == ENOMEM ? FSM_ERROR_MEMORY : FSM_ERROR_FILE;
}

#endif
