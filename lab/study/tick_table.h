// A recording as CSV, with a row for each tick: what the bot knew, and what it did.
#ifndef LAB_STUDY_TICK_TABLE_H
#define LAB_STUDY_TICK_TABLE_H

#include "lab/study/tick_cursor.h"

#include <stdio.h>

/// Plays a newly opened cursor to the end, or until `out` fails. Prints nothing if it has no tick.
void tick_table_print(struct tick_cursor *cursor, FILE *out);

#endif
