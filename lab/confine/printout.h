// What a bot or its compiler has printed: the beginning and the end of it.
#ifndef LAB_CONFINE_PRINTOUT_H
#define LAB_CONFINE_PRINTOUT_H

#include <stddef.h>

#define PRINTOUT_END_SIZE 4096

/// Starts as zeros.
struct printout {
    char head[PRINTOUT_END_SIZE], tail[PRINTOUT_END_SIZE]; ///< The tail goes round.
    size_t size;                                           ///< Of all that was printed.
};

void printout_add(struct printout *printout, const char *bytes, size_t size);

/// Whole lines of UTF-8 with no other control characters, for the caller to free. NULL if nothing
/// was printed, or when out of memory.
char *printout_text(const struct printout *printout);

#endif
