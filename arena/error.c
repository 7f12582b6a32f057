#include "arena/error.h"

#include <stdarg.h>
#include <stdio.h>

bool arena_fail(struct arena_error *error, enum arena_fault fault, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    error->fault = fault;
    return false;
}
