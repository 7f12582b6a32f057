#include "fsm/base/text.h"

#include "base/numeral.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

struct text text_begin(char *start, size_t size)
{
    if (size) {
        *start = '\0';
    }
    return (struct text){.start = start, .size = size};
}

void text_add(struct text *text, const char *format, ...)
{
    size_t room = text->length < text->size ? text->size - text->length : 0;
    va_list args;
    va_start(args, format);
    int length = vsnprintf(room ? text->start + text->length : NULL, room, format, args);
    va_end(args);
    text->length += length > 0 ? (size_t)length : 0;
}

void text_add_time(struct text *text, fsm_time time)
{
    fsm_time fraction = time % 1000000;
    int digits = 6;
    for (; fraction && fraction % 10 == 0; fraction /= 10) {
        digits--;
    }
    text_add(text, "%" PRId64, time / 1000000);
    if (fraction) {
        text_add(text, ".%0*" PRId64, digits, fraction);
    }
    text_add(text, " s");
}

void text_add_float(struct text *text, float number)
{
    // Processors differ in the sign that they give a NaN, and C libraries in how they spell one.
    text_add(text, "%s", isnan(number) ? "nan" : c_numeral(number).text);
}

fsm_status fsm_fail(fsm_error *error, fsm_status status, const char *format, ...)
{
    if (error) {
        va_list args;
        va_start(args, format);
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, args);
        va_end(args);
    }
    return status;
}
