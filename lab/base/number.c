#include "lab/base/number.h"

#include "fsm/base/c_locale.h"

#include <stdlib.h>

bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end;
}

double shortest_decimal(float number)
{
    return strtod(c_numeral(number).text, NULL);
}
