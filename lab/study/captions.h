// A bot's changes of state as lines of text, for a demo. They are read from its recording's lines,
// which a confined bot has too.
#ifndef LAB_STUDY_CAPTIONS_H
#define LAB_STUDY_CAPTIONS_H

#include "lab/study/tick_cursor.h"

/// Starts as zeros.
struct captions {
    struct tick_cursor cursor;
    bool had_states;
    char lines[1024]; ///< Those of the latest tick.
};

/// A recorder's `line`, with the captions as `user`.
void captions_take_line(const bot_line *line, void *user);

/// A join's `caption`, likewise.
const char *captions_lines(void *user);

void captions_free(struct captions *captions);

#endif
