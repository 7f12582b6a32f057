#include "lab/standings/markup.h"

#include <string.h>

void markup_text(const char *text, FILE *out)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

void markup_between(const char *before, const char *text, const char *after, FILE *out)
{
    fputs(before, out);
    markup_text(text, out);
    fputs(after, out);
}

void markup_headings(const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        markup_between(is_textual(column) ? "<th class=name>" : "<th>", column->heading, "</th>",
                       out);
    }
}

void markup_cells(const json_t *row, const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        markup_between(is_textual(column) ? "<td class=name>" : "<td>", cell_text(row, column).text,
                       "</td>", out);
    }
}

void markup_table(const json_t *rows, const struct column *columns, FILE *out)
{
    fputs("<div class=scroll><table><tr>", out);
    markup_headings(columns, out);
    FOR_EACH_ITEM(row, rows) {
        fputs("</tr>\n<tr>", out);
        markup_cells(row, columns, out);
    }
    fputs("</tr></table></div>\n", out);
}
