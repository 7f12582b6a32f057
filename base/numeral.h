// Numbers as short text with a decimal point, whatever locale the program has set. Standard C.
#ifndef BASE_NUMERAL_H
#define BASE_NUMERAL_H

#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECIMAL_DIGITS "0123456789"

struct numeral {
    char text[32];
};

/// As the locale writes it, with as few digits as tell it from its neighbours.
static inline struct numeral local_numeral(double number, bool is_float)
{
    struct numeral numeral;
    for (int precision = is_float ? FLT_DIG : DBL_DIG;; precision++) {
        snprintf(numeral.text, sizeof numeral.text, "%.*g", precision, number);
        double read = is_float ? strtof(numeral.text, NULL) : strtod(numeral.text, NULL);
        if (read == number || precision >= DBL_DECIMAL_DIG) {
            return numeral;
        }
    }
}

static inline struct numeral with_point(struct numeral numeral)
{
    char *point = numeral.text + strspn(numeral.text, "-" DECIMAL_DIGITS);
    char *rest = point + strcspn(point, DECIMAL_DIGITS);
    if (*rest && *point != 'e') {
        *point = '.';
        memmove(point + 1, rest, strlen(rest) + 1);
    }
    return numeral;
}

static inline struct numeral c_numeral(float number)
{
    return with_point(local_numeral(number, true));
}

static inline struct numeral c_numeral_of_double(double number)
{
    return with_point(local_numeral(number, false));
}

/// The shortest decimal that reads back as this float, as a double.
static inline double shortest_decimal(float number)
{
    return strtod(local_numeral(number, true).text, NULL);
}

/// False unless the whole text is a numeral.
static inline bool numeral_read(const char *text, double *number)
{
    struct numeral half = local_numeral(0.5, true);
    int whole = (int)strcspn(text, "."), point = text[whole] ? (int)strlen(half.text) - 2 : 0;
    char local[2 * sizeof half.text], *end;
    int length = snprintf(local, sizeof local, "%.*s%.*s%s", whole, text, point, half.text + 1,
                          text + whole + (point > 0));
    *number = strtod(local, &end);
    return length > 0 && end == local + length;
}

#endif
