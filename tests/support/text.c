#include "tests/support/text.h"

#include "tests/support/scratch.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_DIGITS 10

const char *text_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = scratch_memory(size);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

const char *text_repeat(const char *part, size_t count)
{
    char *text = scratch_memory(count * (strlen(part) + MAX_DIGITS * text_count(part, "#")) + 1);
    char *end = text;
    for (size_t number = 1; number <= count; number++) {
        for (const char *c = part; *c; c++) {
            if (*c == '#') {
                end += sprintf(end, "%zu", number);
            } else {
                *end++ = *c;
            }
        }
    }
    return text;
}

const char *text_pad(const char *start, char filler, size_t size)
{
    char *text = scratch_memory(size + 1);
    char *end = stpcpy(text, start);
    memset(end, filler, size - strlen(start));
    return text;
}

size_t text_count(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}
