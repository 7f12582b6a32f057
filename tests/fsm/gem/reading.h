// Reading Gem text and files in a test.
#ifndef TESTS_FSM_GEM_READING_H
#define TESTS_FSM_GEM_READING_H

#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>
#include <botwright/fsm/requests.h>

#include <stdio.h>
#include <string.h>

/// A machine that starts in "a". Its body begins on line 2.
#define MACHINE(body) "{FSM \"test\" {Start \"a\"}\n" body "\n}"

/// A machine whose state "a" has these keys, from line 2, and leads to "dead".
#define STATE_A(keys) MACHINE("{State \"dead\"} {State \"a\" {to \"dead\"} " keys "}")

/// It lasts until the next.
struct reading {
    fsm_status status;
    fsm_machine *machine;
    char faults[4096]; ///< "file:line: error: text", one to a line, less the scratch folder.
};

/// As "test.def". `options` may be NULL.
const struct reading *read_bytes(const char *text, size_t size, const fsm_load_options *options);
const struct reading *read_text(const char *text);

/// `roots` are in the scratch folder; the list may be NULL.
const struct reading *read_file(const char *path, const char *const *roots);

/// Writes a file in the scratch folder, with the folders that it needs, and returns its path.
const char *put(const char *name, const char *text);

/// Asserts that there is no error.
const fsm_machine *machine_of(const struct reading *reading);

/// "x y". These last until the next call.
const char *tags_of(const struct reading *reading, const char *state);
const char *route_of(const struct reading *reading, const char *from, const char *request);

/// Every edge, by its source and then its target: "a>b b>>a", where >> is a transit.
const char *edges_of(const struct reading *reading);

/// Asserts the status, and that the faults hold `part`.
void expect(const struct reading *reading, fsm_status status, const char *part);

#endif
