#include "tests/support/csv.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Reads one line of CSV as a list of texts, and moves past it.
static json_t *read_cells(const char **at)
{
    json_t *cells = json_array();
    do {
        char text[512];
        size_t size = 0;
        for (bool is_quoted = false; is_quoted || !strchr(",\r", **at); ++*at) {
            ck_assert(**at && size < sizeof text);
            if (**at != '"' || (is_quoted && (*at)[1] == '"' && ++*at)) {
                text[size++] = **at;
            } else {
                is_quoted = !is_quoted;
            }
        }
        json_array_append_new(cells, json_stringn(text, size));
    } while (*(*at)++ == ',');
    ck_assert(*(*at)++ == '\n');
    return cells;
}

const json_t *csv_rows(struct process command)
{
    static json_t *kept;
    ck_assert_msg(command.status == 0, "%.1500s", command.err);
    const char *at = command.out;
    json_t *heading = read_cells(&at);
    json_t *rows = json_array();
    json_array_append_new(kept = kept ? kept : json_array(), rows);
    while (*at) {
        json_t *cells = read_cells(&at), *row = json_object();
        FOR_EACH_ITEM(cell, cells) {
            json_object_set(row, text_of(json_array_get(heading, cell_at)), cell);
        }
        ck_assert(json_array_size(cells) == json_array_size(heading));
        ck_assert(json_object_size(row) == json_array_size(heading));
        json_array_append_new(rows, row);
        json_decref(cells);
    }
    json_decref(heading);
    return rows;
}

double csv_number(const json_t *row, const char *column)
{
    return *field_text(row, column) ? strtod(field_text(row, column), NULL) : NAN;
}
