// Writing users' text and tables into a page.
#ifndef LAB_STANDINGS_MARKUP_H
#define LAB_STANDINGS_MARKUP_H

#include "lab/standings/table.h"

/// Safe between tags and in a quoted attribute.
void markup_text(const char *text, FILE *out);

/// Escaped text, between markup that is not.
void markup_between(const char *before, const char *text, const char *after, FILE *out);

/// The cells of one row of a table, without the row's own tags.
void markup_headings(const struct column *columns, FILE *out);
void markup_cells(const json_t *row, const struct column *columns, FILE *out);

void markup_table(const json_t *rows, const struct column *columns, FILE *out);

#endif
