// Arrays: their length, and growing them.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// The word for a value of an enum, from an array of them.
#define NAME_OF(names, value) ((size_t)(value) < COUNT_OF(names) ? (names)[value] : "?")

/// Makes room for `count` items in `array`, a pointer from malloc() or NULL, whose room is counted
/// in the size_t `capacity`. False, with both as they were, when out of memory.
#define ARRAY_RESERVE(array, capacity, count) \
    array_reserve(&(array), &(capacity), count, sizeof *(array)) /* NOLINT(*-sizeof-expression) */

static inline bool array_reserve(void *array, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity) {
        return true;
    }
    void *items;
    memcpy(&items, array, sizeof items);
    if (count > SIZE_MAX / 2 / size || !(items = realloc(items, 2 * count * size))) {
        return false;
    }
    memcpy(array, &items, sizeof items);
    *capacity = 2 * count;
    return true;
}

#endif
