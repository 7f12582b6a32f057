// Long texts for tests at a limit. Each lasts as long as the test.
#ifndef TESTS_SUPPORT_TEXT_H
#define TESTS_SUPPORT_TEXT_H

#include <botwright/fsm/base.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

const char *text_format(const char *format, ...) FSM_PRINTF(1, 2);

/// `count` copies of `part`, in each of which "#" stands for its number, from 1.
const char *text_repeat(const char *part, size_t count);

/// `start`, and then `filler` up to `size` bytes.
const char *text_pad(const char *start, char filler, size_t size);

/// How often `part` occurs.
size_t text_count(const char *text, const char *part);

#endif
