// Text that is the same whatever locale the program has set: a number has a decimal point, and
// only ASCII has case.
#ifndef BASE_C_LOCALE_H
#define BASE_C_LOCALE_H

#include "base/compiler.h"
#include "base/numeral.h"

#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// Puts this thread alone in the C locale, and returns what to give c_locale_leave(). glibc and
/// musl keep that locale ready, so this neither allocates nor fails.
static inline locale_t c_locale_enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void c_locale_leave(locale_t callers)
{
    locale_t plain = uselocale(callers);
    if (plain != callers) {
        freelocale(plain);
    }
}

PRINTF_LIKE(3, 0)
static inline int c_vsnprintf(char *text, size_t size, const char *format, va_list args)
{
    locale_t callers = c_locale_enter();
    int length = vsnprintf(text, size, format, args);
    c_locale_leave(callers);
    return length;
}

static inline double c_strtod(const char *text, char **end)
{
    locale_t callers = c_locale_enter();
    double number = strtod(text, end);
    c_locale_leave(callers);
    return number;
}

/// False unless the whole text is a number. Infinities and NaN count.
static inline bool parse_number(const char *text, double *number)
{
    char *end;
    *number = c_strtod(text, &end);
    return end != text && !*end;
}

/// In a Turkish locale, the C library's own does not take "I" to "i".
static inline int c_tolower(unsigned char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline int c_strncasecmp(const char *a, const char *b, size_t most)
{
    int difference = 0;
    for (size_t i = 0; !difference && i < most; i++) {
        difference = c_tolower((unsigned char)a[i]) - c_tolower((unsigned char)b[i]);
        if (!a[i]) {
            break;
        }
    }
    return difference;
}

static inline int c_strcasecmp(const char *a, const char *b)
{
    return c_strncasecmp(a, b, SIZE_MAX);
}

#endif
