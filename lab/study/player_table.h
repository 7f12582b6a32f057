// Recorded players side by side, by the measures of their bodies.
#ifndef LAB_STUDY_PLAYER_TABLE_H
#define LAB_STUDY_PLAYER_TABLE_H

#include "lab/study/tick_cursor.h"

#include <stdio.h>

/// Plays a newly opened cursor to the end, and gives a new object: `player`, `file` and the body's
/// measures. NULL if the recording is not of a body.
json_t *player_table_entry(struct tick_cursor *cursor);

/// Prints an array of those, with a column for each. `player` and `file` may be missing.
void player_table_print(const json_t *players, FILE *out);

/// With a row for each.
void player_table_print_csv(const json_t *players, FILE *out);

#endif
