// Growing an array.
#ifndef BOT_RESERVE_H
#define BOT_RESERVE_H

#include <stdbool.h>
#include <stdlib.h>

/// Returns an array with room for `count` things. If that fails, returns it as it was and clears
/// `ok`.
static inline void *reserve(void *array, size_t *room, size_t count, size_t size, bool *ok)
{
    if (count <= *room) {
        return array;
    }
    void *grown = realloc(array, 2 * count * size);
    *room = grown ? 2 * count : *room;
    *ok = *ok && grown;
    return grown ? grown : array;
}

#endif
