// Why a map or a game could not be set up.
#ifndef ARENA_ERROR_H
#define ARENA_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

enum arena_fault {
    ARENA_FAULT_MEMORY,
    ARENA_FAULT_NOT_FOUND, ///< There is no such map, or it cannot be read.
    ARENA_FAULT_MAP,       ///< The map is badly drawn.
    ARENA_FAULT_SETUP,     ///< The game that was asked for makes no sense.
};

struct arena_error {
    enum arena_fault fault;
    char message[512];
};

/// Fills in `error` and returns false.
__attribute__((format(printf, 3, 4))) static inline bool
arena_fail(struct arena_error *error, enum arena_fault fault, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    error->fault = fault;
    return false;
}

#endif
