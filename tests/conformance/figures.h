// The expected figures, read from the corpus's README, and the count of those that differ.
#ifndef TESTS_CONFORMANCE_FIGURES_H
#define TESTS_CONFORMANCE_FIGURES_H

#include <botwright/fsm/base.h>

#define MAX_CELLS 8
#define MAX_PHRASE 1024

struct figures {
    char text[1 << 16]; ///< Without code marks, or commas within numbers.
    int matched, differed;
};

struct row {
    char cells[MAX_CELLS][MAX_PHRASE];
    const char *next;
};

/// Prints the message, and ends the program.
_Noreturn void die(const char *format, ...) FSM_PRINTF(1, 2);

/// False if there is no such file.
bool figures_read(struct figures *figures, const char *path);

/// The heading row of the first table that follows `phrase`, which must be there.
struct row figures_table(const struct figures *figures, const char *phrase);

/// Moves on to the table's next row. False after the last.
bool row_next(struct row *row);

/// Prints what was found, and whether it is `expected`.
void expect_text(struct figures *figures, const char *label, const char *expected,
                 const char *format, ...) FSM_PRINTF(4, 5);

/// Prints what was found, and whether `text` has those very words.
void expect_within(struct figures *figures, const char *text, const char *format, ...)
    FSM_PRINTF(3, 4);

/// Names, for a phrase.
struct names {
    char items[64][256];
    size_t count;
    char phrase[MAX_PHRASE];
};

/// Unless it is there already.
void names_note(struct names *names, const char *name);
void names_sort(struct names *names);

/// "a, b or c" if `last` is " or ", and "none" for none.
const char *names_phrase(struct names *names, const char *last);

#endif
