// Reading a number that a user typed.
#ifndef LAB_BASE_NUMBER_H
#define LAB_BASE_NUMBER_H

#include <stdbool.h>

/// False unless the whole text is a number. Infinities and NaN count.
bool parse_number(const char *text, double *number);

#endif
