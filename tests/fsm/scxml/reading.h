// Reading a chart from text, and seeing what came of it.
#ifndef TESTS_FSM_SCXML_READING_H
#define TESTS_FSM_SCXML_READING_H

#include "tests/support/process.h"

#include <botwright/fsm/rig.h>

#include <string.h>

/// A chart whose body begins on line 1.
#define CHART_WITH(attributes, body) \
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0' " attributes ">" body "</scxml>"
#define CHART(body) CHART_WITH("", body)

struct reading {
    fsm_status status;
    char faults[4096];  ///< "3: error: text\n" for each.
    char outline[1024]; ///< "a(b c*) d": the states, with a star on each that its parent starts in.
};

/// The chart is saved as a file and read with any C that it names left unbound.
struct reading read_bytes(const void *bytes, size_t size);
struct reading read_text(const char *text);

/// Fails the test unless the chart loads. The caller releases the machine.
fsm_machine *machine_of(const char *text);

/// The active states after these events, which spaces separate. It lasts until the next call.
const char *states_after(const char *text, const char *events);

#define ASSERT_FAULTS(text, expected)                \
    do {                                             \
        struct reading reading_ = read_text(text);   \
        ck_assert_str_eq(reading_.faults, expected); \
    } while (0)

#endif
