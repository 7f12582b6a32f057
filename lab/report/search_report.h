// What a search came to: one JSON document, and the ways to show it. docs/tune.md has the keys.
#ifndef LAB_REPORT_SEARCH_REPORT_H
#define LAB_REPORT_SEARCH_REPORT_H

#include "lab/report/table.h"
#include "lab/tune/tune.h"

/// Reads one moment of a search that may be unfinished. The caller releases the document, which is
/// NULL after a failure.
bot_status search_report_read(const struct store *store, json_t **report, bot_error *error);

// search_text.c

/// A new array of strings: the result, and what is known of the parameters.
json_t *search_conclusion(const json_t *report);

/// The command line that plays the winner.
json_t *search_command(const struct experiment *experiment);

/// The rows of the tables that the text and the page both show. The caller releases them.
extern const struct column search_parameter_columns[], search_figure_columns[];
json_t *search_parameter_rows(const json_t *report);
json_t *search_figure_rows(const json_t *report);

void search_report_print(const json_t *report, FILE *out);

/// The candidates.
void search_report_print_csv(const json_t *report, FILE *out);

// search_html.c

void search_report_print_html(const json_t *report, FILE *out);

#endif
