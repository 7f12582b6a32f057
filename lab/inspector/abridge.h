// Leaving out of a recording's line what the page never reads, without parsing it.
#ifndef LAB_INSPECTOR_ABRIDGE_H
#define LAB_INSPECTOR_ABRIDGE_H

#include <botwright/bot/recording.h>

/// Writes at most `line->size` bytes, with no terminator, and returns how many.
size_t abridge(const bot_line *line, char *out);

#endif
