#include "lab/base/number.h"

#include <stdlib.h>

bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end;
}
