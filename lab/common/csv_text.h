// Text in a cell of CSV, as RFC 4180 has it.
#ifndef LAB_COMMON_CSV_TEXT_H
#define LAB_COMMON_CSV_TEXT_H

#include <stdio.h>

/// Prints one cell, which a spreadsheet will take for text whatever it holds.
void csv_print_text(const char *text, FILE *out);

#endif
