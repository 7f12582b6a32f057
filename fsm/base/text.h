// Writing messages into the caller's memory.
#ifndef FSM_BASE_TEXT_H
#define FSM_BASE_TEXT_H

#include "base/array.h"

#include <botwright/fsm/base.h>

/// A buffer that is written as snprintf() writes one: `length` also counts what did not fit.
struct text {
    char *start;
    size_t size;
    size_t length;
};

struct text text_begin(char *start, size_t size);
void text_add(struct text *text, const char *format, ...) FSM_PRINTF(2, 3);

/// Adds "1.5 s", exactly, and with a point in every locale.
void text_add_time(struct text *text, fsm_time time);

/// Adds as few digits as tell the number from its neighbours, with a point in every locale.
void text_add_float(struct text *text, float number);

/// Fills in `error`, if there is one, and returns `status`.
fsm_status fsm_fail(fsm_error *error, fsm_status status, const char *format, ...) FSM_PRINTF(3, 4);

#endif
