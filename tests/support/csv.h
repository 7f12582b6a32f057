// What a command has printed as CSV. Any failure here fails the test.
#ifndef TESTS_SUPPORT_CSV_H
#define TESTS_SUPPORT_CSV_H

#include "lab/common/json_fields.h"
#include "tests/support/process.h"

/// Each row as an object of texts. They last as long as the test.
const json_t *csv_rows(struct process command);

/// NaN for an empty cell.
double csv_number(const json_t *row, const char *column);

#endif
