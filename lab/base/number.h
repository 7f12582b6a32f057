// Numbers as users type them.
#ifndef LAB_BASE_NUMBER_H
#define LAB_BASE_NUMBER_H

#include <stdbool.h>

/// False unless the whole text is a number. Infinities and NaN count.
bool parse_number(const char *text, double *number);

/// The shortest decimal that reads back as this float, as a double.
double shortest_decimal(float number);

#endif
