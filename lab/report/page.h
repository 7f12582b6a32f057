// What the reports' HTML pages share: escaping, tables, axes and style.
#ifndef LAB_REPORT_PAGE_H
#define LAB_REPORT_PAGE_H

#include "lab/report/table.h"

/// Safe between tags and in a quoted attribute.
void html_escape(const char *text, FILE *out);

/// Escaped text, between markup that is not.
void html_between(const char *before, const char *text, const char *after, FILE *out);

/// The cells of one row of a table, without the row's own tags.
void html_headings(const struct column *columns, FILE *out);
void html_cells(const json_t *row, const struct column *columns, FILE *out);

void html_table(const json_t *rows, const struct column *columns, FILE *out);

struct axis {
    double low, step;
    int steps;
};

extern const struct axis percent_axis;

/// With ticks at round numbers.
struct axis axis_around(double low, double high);

double tick_of(struct axis axis, int index);

/// From 0 to 1.
double place_on(struct axis axis, double value);

/// A heading of a table, above the cells of plot_interval().
void plot_scale(struct axis axis, const char *unit, FILE *out);

/// `even` is the value at which nobody is ahead.
void plot_interval(struct axis axis, double even, struct estimate estimate, FILE *out);

/// The columns, and then a plot of each row's estimate under `key`, multiplied by `scale`. The axis
/// includes zero.
void plot_estimates(const json_t *rows, const struct column *columns, const char *key, double scale,
                    FILE *out);

/// The heading and note above one or more of plot_states().
void begin_states(const json_t *report, FILE *out);
void plot_states(const json_t *bot, FILE *out);

void begin_page(const char *title, FILE *out);

/// Both texts are markup.
void begin_section(const char *heading, const char *note, FILE *out);

/// `version` is that of the Botwright that played the games.
void end_page(const char *version, FILE *out);

#endif
