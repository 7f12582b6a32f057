// What a function of os/ returns when errno alone would not tell a user enough.
#ifndef OS_FAILURE_H
#define OS_FAILURE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/// All zeros is success.
struct os_failure {
    bool is_bad_argument; ///< Otherwise the system has refused.
    char message[1024];
};

#define OS_OK ((struct os_failure){0})

__attribute__((format(printf, 1, 2))) static inline struct os_failure os_fail(const char *format,
                                                                              ...)
{
    struct os_failure failure = {0};
    va_list args;
    va_start(args, format);
    vsnprintf(failure.message, sizeof failure.message, format, args);
    va_end(args);
    return failure;
}

#endif
